use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::{Codec, Request};
use super::reply;
use crate::driver::{CloudError, Creation};
use crate::kinds::route_table::{KIND, NextHop, RouteTable};
use crate::model::{Capability, Object};

pub const CODEC: Codec = Codec {
    capability: Capability {
        unique_names: true,
        replace_fields: &["network"],
        amendable_fields: &["routes"],
        ..Capability::of(KIND)
    },
    has_label_verbs: true,
    encode,
    decode,
    amend: Some(amend),
    ..Codec::of(KIND, ["vpc", "route-table"])
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let table: &RouteTable = creation.spec()?;
    Ok(request.flag("--network-id", creation.id(table.network.as_ref())?).flags("--route", routes(creation)?))
}

fn amend(table: &Object, wanted: &Creation<'_>) -> Result<Request, CloudError> {
    let (request, routes) = (Request::new(&CODEC, "update").flag("--id", &table.id), routes(wanted)?);
    Ok(request.switch("--clear-routes", routes.is_empty()).flags("--route", routes))
}

fn routes(creation: &Creation<'_>) -> Result<Vec<String>, CloudError> {
    let table: &RouteTable = creation.spec()?;
    let route = |(destination, hop): (&String, &NextHop)| {
        Ok(match hop {
            NextHop::Address(ip) => format!("destination={destination},next-hop={ip}"),
            NextHop::Gateway(gateway) => format!("destination={destination},gateway-id={}", creation.id(gateway)?),
        })
    };
    table.routes.iter().map(route).collect()
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wire {
    network_id: String,
    static_routes: Vec<Route>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Route {
    destination_prefix: String,
    next_hop_address: String,
    gateway_id: String,
}

fn decode(json: &Json, object: &mut Object) -> Result<(), CloudError> {
    let Wire { network_id, static_routes } = reply::read(json)?;
    object.uses = static_routes.iter().map(|route| &route.gateway_id).chain([&network_id]).cloned().collect();
    let route = |it: Route| {
        let hop = reply::link(&it.gateway_id).map_or(NextHop::Address(it.next_hop_address), NextHop::Gateway);
        (it.destination_prefix, hop)
    };
    let routes = static_routes.into_iter().map(route).collect();
    object.describe(&RouteTable { network: reply::link(&network_id), routes });
    Ok(())
}
