use std::collections::HashMap;
use std::ops::RangeInclusive;

use serde_json::{Value as Json, json};

use super::api::Api;
use super::codec::{Codec, capability, in_use};
use super::collection::NETWORKS;
use super::wire::Fields as _;
use crate::driver::{CloudError, Creation, Reason};
use crate::kinds::network::{KIND, Network, PHYSICAL_NETWORK, VLAN_ID, Vlan};
use crate::model::{Capability, Fields, Object, Spec};

pub const CODEC: Codec = Codec {
    capability: Capability { replace_fields: &[PHYSICAL_NETWORK, VLAN_ID], ..capability(KIND) },
    decode,
    create,
    delete: Some(delete),
    ..Codec::of(KIND, NETWORKS)
};

const TYPE: &str = "provider:network_type";
const WIRE: &str = "provider:physical_network";
const SEGMENT: &str = "provider:segmentation_id";

fn decode(_: &Api<'_>, json: &Json, object: &mut Object) -> Result<(), CloudError> {
    match json.optional(TYPE) {
        // Only an administrator is told.
        None => object.fields = Network { vlan: None }.fields(),
        Some("vlan") => {
            let vlan = Vlan { physical_network: json.text(WIRE).to_owned(), id: json[SEGMENT].as_u64() };
            object.describe(&Network { vlan: Some(vlan) });
        }
        Some(_) => object.fields = Fields::default(),
    }
    Ok(())
}

fn create(api: &Api<'_>, creation: &Creation<'_>) -> Result<String, CloudError> {
    let Some(Vlan { physical_network, id }) = &creation.spec::<Network>()?.vlan else {
        return CODEC.post(api, creation, json!({}));
    };
    let post = |id: u64| CODEC.post(api, creation, json!({ TYPE: "vlan", WIRE: physical_network, SEGMENT: id }));
    if let Some(id) = id {
        // Waiting does not free it.
        return post(*id).map_err(|it| {
            if it.reason == Reason::AlreadyExists { CloudError { reason: Reason::Precondition, ..it } } else { it }
        });
    }
    let taken = taken_ids(api, physical_network)?;
    for id in
        ranges(api, physical_network).iter().cloned().flatten().map(u64::from).filter(|id| !taken.contains_key(id))
    {
        match post(id) {
            // Someone else has it, perhaps since a moment ago. The refusal has changed nothing.
            Err(error) if error.reason == Reason::AlreadyExists => {}
            result => return result,
        }
    }
    let error = CloudError::new(
        Reason::Quota,
        format!("every VLAN id of the provider's ranges on {physical_network} is taken"),
    );
    Err(error.with_remedy("widen `vlan_ranges`, or destroy a network that is no longer needed"))
}

pub fn ranges<'a>(api: &Api<'a>, physical_network: &str) -> &'a [RangeInclusive<u16>] {
    api.cloud.session.settings.vlan_ranges.get(physical_network).map_or(&[], Vec::as_slice)
}

/// With the network that has each. In every project, as far as the login can see.
pub fn taken_ids(api: &Api<'_>, physical_network: &str) -> Result<HashMap<u64, String>, CloudError> {
    let mut taken = HashMap::new();
    for network in api.list(NETWORKS, &[])? {
        let segments = network["segments"].members().chain([&network]);
        let vlans = segments.filter(|it| it[TYPE] == "vlan" && it[WIRE] == physical_network);
        taken.extend(vlans.map(|it| (it.number(SEGMENT), network.text("id").to_owned())));
    }
    Ok(taken)
}

fn delete(api: &Api<'_>, json: &Json) -> Result<(), CloudError> {
    match json.words("subnets").first() {
        Some(subnet) => Err(in_use(format!("Neutron would delete the subnet {subnet} with it"))),
        None => api.send(&NETWORKS.delete(json.text("id")).unless_changed_since(json)).map(drop),
    }
}

/// Of a network or a subnet.
pub fn is_shared(api: &Api<'_>, json: &Json) -> Result<bool, CloudError> {
    let network = json.optional("network_id").map(|id| api.find(NETWORKS, id)).transpose()?;
    Ok(network.as_ref().map_or(Some(json), Option::as_ref).is_some_and(|it| it["shared"] == true))
}

/// The id of the network that routers and public addresses attach to.
pub fn external(api: &Api<'_>) -> Result<String, CloudError> {
    let all = api
        .cloud
        .remember("external networks", || api.list(NETWORKS, &[("router:external", "true")]).map(Json::from))?;
    let (all, named) =
        (all.members().filter(|it| it["router:external"] == true), &api.cloud.session.settings.external_network);
    let is_meant = |it: &&Json| named.as_ref().is_none_or(|name| it["name"] == *name || it["id"] == *name);
    let message = match (&all.clone().filter(is_meant).collect::<Vec<_>>()[..], named) {
        ([only], _) => return Ok(only.text("id").to_owned()),
        ([], Some(name)) => format!("the cloud has no external network \"{name}\""),
        ([], None) => "the project can reach no external network".to_owned(),
        _ => "there are several external networks, and earmark never guesses one".to_owned(),
    };
    let remedy = match all.map(|it| format!("{} ({})", it.text("name"), it.text("id"))).collect::<Vec<_>>().join(", ") {
        names if names.is_empty() => {
            "do without public addresses and routers, or ask the cloud's operator for one".to_owned()
        }
        names => format!("set the provider's `external_network` to one of: {names}"),
    };
    Err(CloudError::new(Reason::Invalid, message).with_remedy(remedy))
}
