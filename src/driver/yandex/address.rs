use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::Codec;
use super::reply;
use crate::driver::CloudError;
use crate::kinds::address::{Address, KIND};
use crate::model::{Capability, Object, PUBLIC_IP, Spec, ZONE};

/// The documentation promises unique names, but no refusal of a namesake has been seen.
pub const CODEC: Codec = Codec {
    capability: Capability { replace_fields: &[ZONE], ..Capability::of(KIND) },
    command: ["vpc", "address"],
    has_label_verbs: false,
    encode: |request, creation| Ok(request.flag("--external-ipv4", format!("zone={}", creation.zone()?))),
    decode,
    link: None,
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wire {
    external_ipv4_address: External,
    internal_ipv4_address: Internal,
    reserved: bool,
    used: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct External {
    address: Option<String>,
    zone_id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Internal {
    subnet_id: Option<String>,
}

fn decode(json: &Json, object: &mut Object) -> Result<(), CloudError> {
    let wire: Wire = reply::read(json)?;
    object.fields = Address { reserved: wire.reserved }.fields();
    object.zone = wire.external_ipv4_address.zone_id;
    object.facts.extend(wire.external_ipv4_address.address.map(|ip| (PUBLIC_IP, ip)));
    object.uses.extend(wire.internal_ipv4_address.subnet_id);
    object.in_use = wire.used;
    // A dynamic address, which comes and goes with an instance.
    object.cloud_made = !wire.reserved && object.name.is_empty();
    Ok(())
}
