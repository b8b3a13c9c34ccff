use serde_json::json;

use super::{Kind, Names, VPC, WIDE_LABELS, route_table};
use crate::sim::cloud::{items, text};

pub const KIND: Kind = Kind {
    noun: "gateway",
    title: "Gateway",
    message: "Gateway",
    quota: "vpc.gateways.count",
    label_punctuation: WIDE_LABELS,
    names: Names::Free,
    create: |_, _, _| Ok(json!({ "shared_egress_gateway": {} })),
    obstacle: |_, cloud, gateway| {
        let mut routes = cloud.of_kind(&route_table::KIND).flat_map(|table| items(&table["static_routes"]));
        let is_routed = routes.any(|route| route["gateway_id"] == gateway["id"]);
        is_routed.then(|| format!("Gateway {} is in use", text(&gateway["id"])))
    },
    not_found: |id| format!("Gateway {id} not found"),
    ..VPC
};
