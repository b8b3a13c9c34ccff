use std::net::Ipv4Addr;

use ipnet::Ipv4Net;
use serde_json::{Value as Json, json};

use super::{Kind, VPC, interface, load_balancer, network, route_table, target_group};
use crate::sim::cloud::{Cloud, items, text};
use crate::sim::error::{Code, Error};
use crate::sim::session::Session;

pub const KIND: Kind = Kind {
    noun: "subnet",
    title: "Subnet",
    message: "Subnet",
    id_prefix: "e9b",
    quota: "vpc.subnets.count",
    create_flags: &["--zone", "--network-id", "--network-name", "--range", "--route-table-id"],
    create_seconds: 1.5,
    delete_seconds: 1.5,
    create,
    obstacle,
    not_found: |id| format!("Subnet {id} not found"),
    ..VPC
};

fn create(session: &Session<'_>, cloud: &mut Cloud, _: &Json) -> Result<Json, Error> {
    let network_id = network::chosen(session, cloud)?;
    let blocks = session.line.list("--range");
    if blocks.is_empty() {
        return Err(Error::invalid("V4CidrBlocks", "field is required"));
    }
    let neighbours = cloud.of_kind(&KIND).filter(|subnet| subnet["network_id"] == network_id);
    let mut taken: Vec<_> = neighbours.flat_map(ranges).collect();
    for block in &blocks {
        let is_allowed = |range: &Ipv4Net| {
            *range == range.trunc() && (16..=28).contains(&range.prefix_len()) && range.addr().is_private()
        };
        let range = block.parse().ok().filter(is_allowed);
        let range = range.ok_or_else(|| Error::invalid("V4CidrBlocks", format!("invalid CIDR \"{block}\"")))?;
        if taken.iter().any(|other| other.contains(&range) || range.contains(other)) {
            return Err(Code::FailedPrecondition.says("Subnet CIDRs can not overlap"));
        }
        taken.push(range);
    }
    let table = session.line.text("--route-table-id").map(|id| cloud.get_idle_if_known(&route_table::KIND, id));
    if table.transpose()?.flatten().is_some_and(|table| table["network_id"] != network_id) {
        return Err(Code::InvalidArgument.says("Route table is not in the network of the subnet"));
    }
    Ok(json!({
        "network_id": network_id,
        "zone_id": session.zone(session.line.text("--zone"))?,
        "v4_cidr_blocks": blocks,
        "route_table_id": session.line.text("--route-table-id"),
    }))
}

fn ranges(subnet: &Json) -> impl Iterator<Item = Ipv4Net> {
    items(&subnet["v4_cidr_blocks"]).iter().filter_map(|block| text(block).parse().ok())
}

pub fn holds(subnet: &Json, address: &str) -> bool {
    address.parse::<Ipv4Addr>().is_ok_and(|address| ranges(subnet).any(|range| range.contains(&address)))
}

fn obstacle(_: &Session<'_>, cloud: &Cloud, subnet: &Json) -> Option<String> {
    let is_within = |it: &Json| it["subnet_id"] == subnet["id"];
    if interface::all(cloud).any(is_within) {
        return Some("Subnet has allocated instances".to_owned());
    }
    let mut others = load_balancer::listeners(cloud).chain(target_group::targets(cloud));
    others.any(is_within).then(|| "Subnet has allocated internal addresses".to_owned())
}

/// The wanted address, or the lowest free one. The first two hosts are the gateway and the DNS server.
///
/// `unstored` holds the interfaces or listeners that the same request has made so far.
pub fn allocate(cloud: &Cloud, subnet: &Json, wanted: Option<&str>, unstored: &[Json]) -> Result<Ipv4Addr, Error> {
    let residents = interface::all(cloud).chain(load_balancer::listeners(cloud)).chain(unstored);
    let residents = residents.filter(|it| it["subnet_id"] == subnet["id"]);
    let addresses = residents.map(|it| text(&it.get("primary_v4_address").unwrap_or(it)["address"]));
    let taken: Vec<Ipv4Addr> = addresses.filter_map(|address| address.parse().ok()).collect();
    let mut free = ranges(subnet).flat_map(|range| range.hosts().skip(2)).filter(|host| !taken.contains(host));
    match wanted.filter(|wanted| *wanted != "auto") {
        None => free.next().ok_or_else(|| Code::ResourceExhausted.says("Subnet has no free addresses")),
        Some(wanted) => {
            let found = free.find(|host| wanted.parse() == Ok(*host));
            found.ok_or_else(|| {
                Code::FailedPrecondition.says(format!("Address {wanted} is not available in the subnet"))
            })
        }
    }
}
