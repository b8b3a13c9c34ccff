use super::codec::Codec;
use crate::kinds::network::KIND;
use crate::model::Capability;

pub const CODEC: Codec = Codec {
    capability: Capability { unique_names: true, ..Capability::of(KIND) },
    command: ["vpc", "network"],
    has_label_verbs: true,
    encode: |request, _| Ok(request),
    decode: |_, _| Ok(()),
    link: None,
};
