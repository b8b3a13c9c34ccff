//! An instance's network interfaces.

use std::net::Ipv4Addr;

use serde_json::{Value as Json, json};

use super::{address, instance, security_group, subnet};
use crate::sim::cloud::{Cloud, items, text};
use crate::sim::command_line::Properties;
use crate::sim::error::{Code, Error};
use crate::sim::session::Session;

const PROPERTIES: &[&str] =
    &["subnet-id", "subnet-name", "address", "ipv4-address", "nat-ip-version", "nat-address", "security-group-ids"];
const NAT_ADDRESS: &str = "/primary_v4_address/one_to_one_nat/address";

pub fn all(cloud: &Cloud) -> impl Iterator<Item = &Json> {
    cloud.of_kind(&instance::KIND).flat_map(|instance| items(&instance["network_interfaces"]))
}

pub fn public_ip(interface: &Json) -> &str {
    interface.pointer(NAT_ADDRESS).map_or("", text)
}

pub fn each_of(instance: &mut Json) -> impl Iterator<Item = &mut Json> {
    instance["network_interfaces"].as_array_mut().into_iter().flatten()
}

/// Of the interfaces that have one, or had one before a stop.
pub fn public_ips(instance: &mut Json) -> impl Iterator<Item = &mut Json> {
    each_of(instance).filter_map(|interface| interface.pointer_mut(NAT_ADDRESS))
}

pub fn create_all(session: &Session<'_>, cloud: &mut Cloud, instance: &Json) -> Result<Vec<Json>, Error> {
    let specs = session.line.properties("--network-interface", PROPERTIES)?;
    if !(1..=8).contains(&specs.len()) {
        return Err(Error::run("the simulator needs one to eight of --network-interface"));
    }
    let mut interfaces = Vec::new();
    for spec in &specs {
        interfaces.push(create(session, cloud, spec, instance, &interfaces)?);
    }
    Ok(interfaces)
}

fn create(
    session: &Session<'_>,
    cloud: &mut Cloud,
    spec: &Properties,
    instance: &Json,
    earlier: &[Json],
) -> Result<Json, Error> {
    let subnet_id = session.resolve(cloud, &subnet::KIND, spec.text("subnet-id"), spec.text("subnet-name"))?;
    let groups = json!(spec.list("security-group-ids"));
    let subnet = check_place(cloud, instance, &subnet_id, &groups)?;
    let shares_network = |other: &Json| {
        let other = cloud.get(&subnet::KIND, text(&other["network_interfaces"][0]["subnet_id"]));
        other.is_ok_and(|other| other["network_id"] == subnet["network_id"])
    };
    if cloud.of_kind(&instance::KIND).any(|other| other["fqdn"] == instance["fqdn"] && shares_network(other)) {
        let hostname = session.line.text("--hostname").unwrap_or_default();
        return Err(
            Code::AlreadyExists.says(format!("Instance with hostname {hostname} already connected to this network"))
        );
    }

    let private = subnet::allocate(cloud, subnet, spec.text("ipv4-address").or(spec.text("address")), earlier)?;
    let mut interface = new(earlier.len().to_string(), &subnet_id, private, groups);
    if spec.text("nat-address").or(spec.text("nat-ip-version")).is_some() {
        interface["primary_v4_address"]["one_to_one_nat"] = nat(cloud, instance, spec.text("nat-address"))?;
    }
    Ok(interface)
}

/// Gives the subnet, if the instance can be in it with these groups.
pub fn check_place<'c>(cloud: &'c Cloud, instance: &Json, subnet_id: &str, groups: &Json) -> Result<&'c Json, Error> {
    let (subnet, zone) = (cloud.get_idle(&subnet::KIND, subnet_id)?, text(&instance["zone_id"]));
    if subnet["zone_id"] != zone {
        return Err(Code::InvalidArgument.says(format!("Subnet {subnet_id} is not in zone {zone}")));
    }
    for id in items(groups).iter().map(text) {
        if cloud.get_idle(&security_group::KIND, id)?["network_id"] != subnet["network_id"] {
            return Err(Code::InvalidArgument.says(format!("Security group {id} is not in the network of the subnet")));
        }
    }
    Ok(subnet)
}

pub fn new(index: String, subnet_id: &str, private: Ipv4Addr, groups: Json) -> Json {
    let [_, b, c, d] = private.octets();
    json!({
        "index": index,
        "mac_address": format!("d0:0d:00:{b:02x}:{c:02x}:{d:02x}"),
        "subnet_id": subnet_id,
        "primary_v4_address": { "address": private.to_string(), "one_to_one_nat": null },
        "security_group_ids": groups,
    })
}

/// With a reserved address, or else a dynamic one, which a stopped instance gets when it starts.
pub fn nat(cloud: &mut Cloud, instance: &Json, reserved: Option<&str>) -> Result<Json, Error> {
    let zone = text(&instance["zone_id"]);
    let ip = match reserved {
        Some(ip) => Some(address::check_available(cloud, ip, Some(zone)).map(|()| ip.to_owned())?),
        None if instance["status"] == "STOPPED" => None,
        None => Some(address::lend(cloud, &instance["folder_id"], zone)?),
    };
    Ok(json!({ "address": ip, "ip_version": "IPV4" }))
}
