use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::{Codec, Request, part};
use super::reply;
use crate::driver::{Amendment, CloudError, Creation};
use crate::kinds::route_table::{KIND, NextHop, RouteTable};
use crate::model::{Capability, Fields, Object, Value};

pub const CODEC: Codec = Codec {
    capability: Capability {
        unique_names: true,
        replace_fields: &["network"],
        detachable_fields: &["routes"],
        ..Capability::of(KIND)
    },
    has_label_verbs: true,
    encode,
    decode,
    amend,
    ..Codec::of(KIND, ["vpc", "route-table"])
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let table: &RouteTable = creation.spec()?;
    Ok(request.flag("--network-id", creation.id(table.network.as_ref())?).flags("--route", routes(&creation.fields())?))
}

fn amend(table: &Object, amendment: &Amendment<'_>) -> Result<Option<Request>, CloudError> {
    let (request, routes) = (Request::about(&CODEC, "update", table), routes(&table.fields.after(amendment.changes))?);
    Ok(Some(request.switch("--clear-routes", routes.is_empty()).flags("--route", routes)))
}

fn routes(table: &Fields) -> Result<Vec<String>, CloudError> {
    let route = |route: &Fields| {
        let hop = match route.word("next_hop") {
            Some(ip) => format!("next-hop={ip}"),
            None => format!("gateway-id={}", part(route, "nat_gateway")?),
        };
        Ok(format!("destination={},{hop}", part(route, "destination")?))
    };
    table.members("routes").filter_map(Value::record).map(route).collect()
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
