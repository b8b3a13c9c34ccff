use std::net::Ipv4Addr;

use ipnet::Ipv4Net;
use serde_json::{Value as Json, json};

use super::{Kind, VPC, interface, load_balancer, network, route_table, target_group};
use crate::sim::cloud::{Cloud, items, text};
use crate::sim::error::{Code, Error};
use crate::sim::session::Session;
use crate::sim::verbs::{ADD_LABELS, REMOVE_LABELS, TARGET_FLAGS, alter};

pub const KIND: Kind = Kind {
    noun: "subnet",
    title: "Subnet",
    message: "Subnet",
    id_prefix: "e9b",
    quota: "vpc.subnets.count",
    create_flags: &["--zone", "--network-id", "--network-name", "--range", "--route-table-id"],
    update_flags: &["--route-table-id", "--disassociate-route-table"],
    verbs: &[ADD_LABELS, REMOVE_LABELS, ("add-range", add_range), ("remove-range", remove_range)],
    create_seconds: 1.5,
    delete_seconds: 1.5,
    create,
    update: |session, cloud, subnet| {
        if session.line.text("--route-table-id").is_some() || session.line.switch("--disassociate-route-table") {
            subnet["route_table_id"] = route_table(session, cloud, &subnet["network_id"])?;
        }
        Ok(())
    },
    obstacle,
    not_found: |id| format!("Subnet {id} not found"),
    ..VPC
};

fn create(session: &Session<'_>, cloud: &mut Cloud, _: &Json) -> Result<Json, Error> {
    let network_id = json!(network::chosen(session, cloud)?);
    Ok(json!({
        "network_id": network_id,
        "zone_id": session.zone(session.line.text("--zone"))?,
        "v4_cidr_blocks": new_ranges(session, cloud, &network_id)?,
        "route_table_id": route_table(session, cloud, &network_id)?,
    }))
}

fn add_range(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[TARGET_FLAGS, &["--range"]])?;
    alter(session, kind, "AddCidrBlocks", 1.0, |cloud, subnet| {
        let added = new_ranges(session, cloud, &subnet["network_id"])?;
        subnet["v4_cidr_blocks"] = [items(&subnet["v4_cidr_blocks"]), items(&added)].concat().into();
        Ok(())
    })
}

fn remove_range(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[TARGET_FLAGS, &["--range"]])?;
    alter(session, kind, "RemoveCidrBlocks", 1.0, |cloud, subnet| {
        let removed = session.line.list("--range");
        let kept = items(&subnet["v4_cidr_blocks"]).iter().filter(|block| !removed.contains(&text(block)));
        subnet["v4_cidr_blocks"] = kept.cloned().collect();
        if ranges(subnet).next().is_none() {
            Err(Code::FailedPrecondition.says("Subnet must keep a CIDR block"))
        } else if taken(cloud, subnet, &[]).iter().any(|address| !holds(subnet, &address.to_string())) {
            Err(Code::FailedPrecondition.says("CIDR block has allocated addresses"))
        } else {
            Ok(())
        }
    })
}

fn new_ranges(session: &Session<'_>, cloud: &Cloud, network_id: &Json) -> Result<Json, Error> {
    let blocks = session.line.list("--range");
    if blocks.is_empty() {
        return Err(Error::invalid("V4CidrBlocks", "field is required"));
    }
    let neighbours = cloud.of_kind(&KIND).filter(|subnet| subnet["network_id"] == *network_id);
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
    Ok(json!(blocks))
}

fn route_table(session: &Session<'_>, cloud: &Cloud, network_id: &Json) -> Result<Json, Error> {
    let table = session.line.text("--route-table-id").map(|id| cloud.get_idle_if_known(&route_table::KIND, id));
    if table.transpose()?.flatten().is_some_and(|table| table["network_id"] != *network_id) {
        return Err(Code::InvalidArgument.says("Route table is not in the network of the subnet"));
    }
    Ok(json!(session.line.text("--route-table-id")))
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
    let taken = taken(cloud, subnet, unstored);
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

fn taken(cloud: &Cloud, subnet: &Json, unstored: &[Json]) -> Vec<Ipv4Addr> {
    let residents = interface::all(cloud).chain(load_balancer::listeners(cloud)).chain(unstored);
    let residents = residents.filter(|it| it["subnet_id"] == subnet["id"]);
    residents.filter_map(|it| text(&it.get("primary_v4_address").unwrap_or(it)["address"]).parse().ok()).collect()
}
