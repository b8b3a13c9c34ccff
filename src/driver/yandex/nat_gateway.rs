use super::codec::Codec;
use crate::kinds::nat_gateway::{KIND, NatGateway};

/// The cloud has been seen to make two of one name.
pub const CODEC: Codec = Codec {
    has_label_verbs: true,
    decode: |_, object| {
        object.describe(&NatGateway);
        Ok(())
    },
    ..Codec::of(KIND, ["vpc", "gateway"])
};
