use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::{Codec, Request, join, words};
use super::reply;
use crate::driver::{CloudError, Creation};
use crate::kinds::dns_record;
use crate::kinds::dns_zone::{DOMAIN, DnsZone, IS_THE_CLOUDS, KIND};
use crate::model::{Capability, Link, Object, Value};

/// The documentation promises unique names, but no refusal of a namesake has been seen.
pub const CODEC: Codec = Codec {
    capability: Capability {
        replace_fields: &[DOMAIN, "public"],
        detachable_fields: &["networks"],
        ..Capability::of(KIND)
    },
    id_field: Some("dns_zone_id"),
    encode,
    decode,
    amend: |zone, amendment| {
        let request = Request::about(&CODEC, "update", zone);
        Ok(amendment.of("networks").map(|change| match &change.new {
            None => request.switch("--clear-network-ids", true),
            networks => request.flag("--network-ids", join(words(Value::members(networks.as_ref())))),
        }))
    },
    ..Codec::of(KIND, ["dns", "zone"])
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let zone: &DnsZone = creation.spec()?;
    let networks = creation.ids(&zone.networks)?;
    Ok(request
        .flag("--zone", zone.domain.as_ref().ok_or_else(|| creation.lacks(DOMAIN))?)
        .switch("--public-visibility", zone.public)
        .switch("--private-visibility", !networks.is_empty())
        .flag_some("--network-ids", (!networks.is_empty()).then(|| join(networks))))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wire {
    zone: String,
    private_visibility: Private,
    public_visibility: Option<Json>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Private {
    network_ids: Vec<String>,
}

fn decode(json: &Json, object: &mut Object) -> Result<(), CloudError> {
    let wire: Wire = reply::read(json)?;
    object.uses = wire.private_visibility.network_ids;
    object.describe(&DnsZone {
        domain: Some(wire.zone.to_ascii_lowercase()),
        public: wire.public_visibility.is_some(),
        networks: object.uses.iter().cloned().map(Link::Id).collect(),
    });
    // No user can give a zone a name with `_` in it.
    object.cloud_made = object.name.starts_with("auto-") && object.name.contains('_');
    object.fields = std::mem::take(&mut object.fields).with_some(IS_THE_CLOUDS, object.cloud_made.then_some(true));
    object.may_take_along = Some(dns_record::KIND);
    Ok(())
}
