use super::codec::Codec;
use crate::kinds::role_binding;
use crate::kinds::service_account::KIND;
use crate::model::Capability;

/// Its names are unique in the whole cloud. Some versions print no status for it.
pub const CODEC: Codec = Codec {
    capability: Capability { unique_names: true, ..Capability::of(KIND) },
    decode: |_, object| {
        object.may_take_along = Some(role_binding::KIND);
        Ok(())
    },
    ..Codec::of(KIND, ["iam", "service-account"])
};
