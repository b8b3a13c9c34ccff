use std::collections::HashSet;
use std::net::Ipv4Addr;

use ipnet::Ipv4Net;
use serde_json::{Value as Json, json};

use super::{Kind, VPC, gateway, network, subnet};
use crate::sim::cloud::{Cloud, text};
use crate::sim::error::Error;
use crate::sim::session::Session;

pub const KIND: Kind = Kind {
    noun: "route-table",
    title: "Route table",
    message: "RouteTable",
    quota: "vpc.routeTables.count",
    create_flags: &["--network-id", "--network-name", "--route"],
    update_flags: &["--route", "--clear-routes"],
    create: |session, cloud, _| {
        Ok(json!({ "network_id": network::chosen(session, cloud)?, "static_routes": routes(session, cloud)? }))
    },
    update: |session, cloud, table| {
        if session.line.text("--route").is_some() || session.line.switch("--clear-routes") {
            table["static_routes"] = routes(session, cloud)?;
        }
        Ok(())
    },
    obstacle: |_, cloud, table| {
        let is_attached = cloud.of_kind(&subnet::KIND).any(|subnet| subnet["route_table_id"] == table["id"]);
        is_attached.then(|| format!("Route table {} is in use", text(&table["id"])))
    },
    not_found: |id| format!("Route table {id} not found"),
    ..VPC
};

fn routes(session: &Session<'_>, cloud: &Cloud) -> Result<Json, Error> {
    let (mut routes, mut destinations) = (Vec::new(), HashSet::new());
    for spec in session.line.properties("--route", &["destination", "next-hop", "gateway-id", "gateway-name"])? {
        let range = spec.text("destination").and_then(|text| text.parse::<Ipv4Net>().ok());
        let range = range.filter(|range| *range == range.trunc() && destinations.insert(*range));
        let range = range.ok_or_else(|| Error::invalid("DestinationPrefix", "must be a CIDR that is there once"))?;
        let mut route = json!({ "destination_prefix": range.to_string() });
        match (spec.text("next-hop"), spec.text("gateway-id"), spec.text("gateway-name")) {
            (Some(ip), None, None) if ip.parse::<Ipv4Addr>().is_ok() => route["next_hop_address"] = json!(ip),
            (Some(_), ..) | (None, None, None) => return Err(Error::invalid("NextHop", "exactly one is required")),
            (None, id, name) => {
                let id = session.resolve(cloud, &gateway::KIND, id, name)?;
                route["gateway_id"] = cloud.get_idle(&gateway::KIND, &id)?["id"].clone();
            }
        }
        routes.push(route);
    }
    Ok(routes.into())
}
