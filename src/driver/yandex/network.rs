use super::codec::Codec;
use crate::kinds::network::KIND;
use crate::model::Capability;

pub const CODEC: Codec = Codec {
    capability: Capability { unique_names: true, ..Capability::of(KIND) },
    has_label_verbs: true,
    ..Codec::of(KIND, ["vpc", "network"])
};
