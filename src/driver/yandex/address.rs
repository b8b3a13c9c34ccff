use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::{Codec, Request};
use super::reply;
use crate::driver::CloudError;
use crate::kinds::address::{Address, KIND, RESERVED, is_reserved};
use crate::model::{Capability, Link, Object, PUBLIC_IP, Usage, ZONE};

/// The documentation promises unique names, but no refusal of a namesake has been seen.
pub const CODEC: Codec = Codec {
    capability: Capability { replace_fields: &[ZONE], ..Capability::of(KIND) },
    encode: |request, creation| Ok(request.flag("--external-ipv4", format!("zone={}", creation.zone()?))),
    decode,
    amend: |address, amendment| {
        Ok(amendment.of(RESERVED).map(|_| Request::about(&CODEC, "update", address).switch("--reserved=true", true)))
    },
    ..Codec::of(KIND, ["vpc", "address"])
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
    object.describe(&Address { reserved: wire.reserved });
    object.zone = wire.external_ipv4_address.zone_id;
    object.facts.extend(wire.external_ipv4_address.address.map(|ip| (PUBLIC_IP.to_owned(), ip)));
    object.uses.extend(wire.internal_ipv4_address.subnet_id);
    object.in_use = wire.used;
    // A dynamic address, which comes and goes with an instance.
    object.cloud_made = !wire.reserved && object.name.is_empty();
    // An internal one is free.
    if !object.facts.contains_key(PUBLIC_IP) {
        object.usage = Usage::default();
    }
    Ok(())
}

/// Every address by its IP, with the id of one that someone holds and whether it is reserved. Users tell only the IP.
pub struct Held(HashMap<String, Option<(String, bool)>>);

impl Held {
    pub fn among(objects: &[Object]) -> Self {
        let holding = |it: &Object| (!it.cloud_made).then(|| (it.id.clone(), is_reserved(&it.fields)));
        let addresses = objects.iter().filter(|object| object.kind == KIND);
        Self(addresses.filter_map(|it| Some((it.facts.get(PUBLIC_IP)?.clone(), holding(it)))).collect())
    }

    /// Records that `user` has this IP, if someone holds it.
    pub fn link(&self, user: &mut Object, ip: &str) -> Option<Link> {
        user.holds_unlisted |= !self.0.contains_key(ip);
        let (id, is_reserved) = self.0.get(ip)?.as_ref()?;
        if !user.uses.contains(id) {
            user.uses.push(id.clone());
            // Someone has made it dynamic, so the cloud will release it with its user.
            user.takes_along.extend((!is_reserved).then(|| (KIND, id.clone())));
        }
        Some(Link::Id(id.clone()))
    }
}
