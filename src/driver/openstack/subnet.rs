use serde_json::{Value as Json, json};

use super::api::Api;
use super::codec::{Codec, capability};
use super::collection::SUBNETS;
use super::wire::Fields as _;
use crate::driver::{CloudError, Creation};
use crate::kinds::subnet::{KIND, Subnet, ranges};
use crate::model::{Capability, Object};

pub const CODEC: Codec = Codec {
    capability: Capability { replace_fields: &["network", "cidrs"], ..capability(KIND) },
    decode,
    create,
    ..Codec::of(KIND, SUBNETS)
};

fn decode(_: &Api<'_>, json: &Json, object: &mut Object) -> Result<(), CloudError> {
    let cidrs = json.text("cidr").parse().into_iter().collect();
    object.describe(&Subnet { network: json.link("network_id"), cidrs, ..Subnet::default() });
    object.uses.push(json.text("network_id").to_owned());
    Ok(())
}

fn create(api: &Api<'_>, creation: &Creation<'_>) -> Result<String, CloudError> {
    let fields = creation.fields();
    let range = ranges(&fields).first().ok_or_else(|| creation.lacks("range"))?.to_string();
    CODEC.post(api, creation, json!({ "network_id": fields.word("network"), "ip_version": 4, "cidr": range }))
}
