//! A floating IP. It has no name, and the port that it serves holds the reference.

use serde_json::{Value as Json, json};

use super::api::Api;
use super::codec::{Codec, in_use};
use super::collection::FLOATING_IPS;
use super::network;
use super::wire::Fields as _;
use crate::driver::{CloudError, Reason};
use crate::kinds::address::{Address, KIND};
use crate::model::{Object, PUBLIC_IP};

pub const CODEC: Codec = Codec {
    decode,
    create: |api, creation| {
        CODEC.post(api, creation, json!({ "name": null, "floating_network_id": network::external(api)? }))
    },
    delete: Some(delete),
    ..Codec::of(KIND, FLOATING_IPS)
};

pub const IP: &str = "floating_ip_address";

fn decode(_: &Api<'_>, json: &Json, object: &mut Object) -> Result<(), CloudError> {
    object.describe(&Address { reserved: true });
    object.facts.extend(json.optional(IP).map(|ip| (PUBLIC_IP.to_owned(), ip.to_owned())));
    object.in_use = user(json).is_some();
    Ok(())
}

fn user(json: &Json) -> Option<String> {
    let forwarding = json["port_forwardings"].members().next().map(|_| "a port forwarding".to_owned());
    json.optional("port_id").map(|id| format!("the port {id}")).or(forwarding)
}

/// Neutron would take it from its user without a word, for a delete as for a new port.
fn check_free(json: &Json) -> Result<(), CloudError> {
    user(json).map_or(Ok(()), |user| Err(in_use(format!("the address {} serves {user}", json.text(IP)))))
}

fn delete(api: &Api<'_>, json: &Json) -> Result<(), CloudError> {
    check_free(json)?;
    api.send(&FLOATING_IPS.delete(json.text("id")).unless_changed_since(json)).map(drop)
}

pub fn attach(api: &Api<'_>, id: &str, port: &str) -> Result<(), CloudError> {
    let json = api.require(FLOATING_IPS, id)?;
    check_free(&json)?;
    match api.send(&FLOATING_IPS.put(id, json!({ "port_id": port })).unless_changed_since(&json)) {
        // Another run may still be attaching the router.
        Err(error) if error.message.contains("ExternalGatewayForFloatingIPNotFound") => {
            let remedy = "the subnet needs a router with a gateway on that external network";
            Err(CloudError { reason: Reason::InUse, ..error }.with_remedy(remedy))
        }
        result => result.map(drop),
    }
}

pub fn detach(api: &Api<'_>, id: &str, port: &str) -> Result<(), CloudError> {
    let json = api.require(FLOATING_IPS, id)?;
    if json["port_id"] != port {
        return Err(in_use(format!("the address {} has just left this port", json.text(IP))));
    }
    api.send(&FLOATING_IPS.put(id, json!({ "port_id": null })).unless_changed_since(&json)).map(drop)
}
