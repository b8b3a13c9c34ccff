use std::collections::BTreeMap;
use std::sync::Arc;

use super::grammar::Names;
use super::{Definition, Draft, grammar, nat_gateway, network};
use crate::model::{Fields, Kind, Link, Spec, Value};
use crate::source::{Item, Table};

pub const KIND: Kind = Kind::new("route_table", "network");
pub const DEFINITION: Definition = Definition { names: Names::WIDE, ..Definition::of(KIND, read) };

const MOST_ROUTES: usize = 1000;

#[derive(Debug)]
pub struct RouteTable {
    pub network: Option<Link>,
    /// By destination.
    pub routes: BTreeMap<String, NextHop>,
}

#[derive(Debug)]
pub enum NextHop {
    Address(String),
    Gateway(Link),
}

impl Spec for RouteTable {
    fn fields(&self) -> Fields {
        let route = |(destination, hop): (&String, &NextHop)| {
            let fields = Fields::default().with("destination", destination.as_str());
            Value::Record(match hop {
                NextHop::Address(ip) => fields.with("next_hop", ip.as_str()),
                NextHop::Gateway(gateway) => fields.with("nat_gateway", gateway.clone()),
            })
        };
        Fields::default()
            .with_some("network", self.network.clone())
            .with_some("routes", Value::set(self.routes.iter().map(route)))
    }
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
    let network = table.require("network", "\"main\"").and_then(|item| draft.refer(item, network::KIND));
    table.suggest_for("routes", &["static_route", "static_routes"]);
    let items = table.get("routes").and_then(|item| item.list()).unwrap_or_default();
    if items.len() > MOST_ROUTES {
        let message = format!("{} has more than {MOST_ROUTES} routes", draft.key);
        table.diagnostics.error(table.span_of("routes"), message, "join them into wider ranges");
    }
    let mut routes = BTreeMap::new();
    for item in items.into_iter().take(MOST_ROUTES) {
        if let Some((destination, hop)) = read_route(item, draft)
            && routes.insert(destination.clone(), hop).is_some()
        {
            item.error(format!("there is a route to {destination} already"), "keep one of the two");
        }
    }
    Arc::new(RouteTable { network: network.map(Link::Resource), routes })
}

fn read_route(item: Item<'_>, draft: &mut Draft<'_>) -> Option<(String, NextHop)> {
    let mut table = item.table()?;
    let destination = table.require("destination", "\"0.0.0.0/0\"").and_then(grammar::cidr);
    let hop = match table.either(&["next_hop", "nat_gateway"]) {
        Some(item) if item.key == "next_hop" => grammar::ipv4(item).map(|ip| NextHop::Address(ip.to_string())),
        Some(item) => draft.refer(item, nat_gateway::KIND).map(|key| NextHop::Gateway(Link::Resource(key))),
        None => {
            table.report_missing("next_hop", "add `next_hop = \"10.0.0.5\"`, or `nat_gateway = \"NAME\"`");
            None
        }
    };
    table.expect_repetition();
    table.suggest_for("nat_gateway", &["gateway", "gateway_id"]);
    table.suggest_for("destination", &["cidr", "prefix", "to"]);
    table.finish("the route");
    Some((destination?.to_string(), hop?))
}
