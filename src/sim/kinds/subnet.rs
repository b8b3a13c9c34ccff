use std::net::Ipv4Addr;

use ipnet::Ipv4Net;
use serde_json::{Value as Json, json};

use super::{Kind, VPC, instance, network};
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
    obstacle: |_, cloud, subnet| residents(cloud, subnet).next().map(|_| "Subnet has allocated instances".to_owned()),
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

fn residents<'a>(cloud: &'a Cloud, subnet: &'a Json) -> impl Iterator<Item = &'a Json> {
    instance::interfaces(cloud).filter(|interface| interface["subnet_id"] == subnet["id"])
}

/// The wanted address, or the lowest free one. The first two hosts are the gateway and the DNS server.
pub fn allocate(cloud: &Cloud, subnet: &Json, wanted: Option<&str>) -> Result<Ipv4Addr, Error> {
    let addresses = residents(cloud, subnet).map(|interface| text(&interface["primary_v4_address"]["address"]));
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
