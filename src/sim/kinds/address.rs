use std::collections::HashSet;

use ipnet::Ipv4Net;
use serde_json::{Value as Json, json};

use super::{Kind, Names, VPC, interface, load_balancer};
use crate::sim::cloud::{Cloud, items, text};
use crate::sim::error::{Code, Error};
use crate::sim::reading::Reading;
use crate::sim::session::Session;

pub const KIND: Kind = Kind {
    noun: "address",
    title: "Address",
    message: "Address",
    id_prefix: "e9b",
    quota: "vpc.externalStaticAddresses.count",
    create_flags: &["--external-ipv4", "--deletion-protection"],
    update_flags: &["--reserved"],
    verbs: &[],
    create_seconds: 1.5,
    delete_seconds: 1.5,
    names: Names::UniqueUnless(Reading::AddressNamesakes),
    create,
    update: |session, _, address| {
        session.line.text("--reserved").inspect(|flag| address["reserved"] = json!(*flag == "true"));
        Ok(())
    },
    present: |cloud, address| address["used"] = json!(is_used(cloud, ip_of(address))),
    obstacle,
    not_found: |id| format!("Address {id} not found"),
    ..VPC
};

/// Ranges that are set aside for documentation and benchmarks, so that no real host is ever named.
const POOLS: [&str; 2] = ["198.51.100.0/24", "198.18.0.0/15"];

fn create(session: &Session<'_>, cloud: &mut Cloud, _: &Json) -> Result<Json, Error> {
    let specs = session.line.properties("--external-ipv4", &["zone"])?;
    let spec = specs.last().ok_or_else(|| Error::invalid("AddressSpec", "field is required"))?;
    let mut fields = allocate(cloud, session.zone(spec.text("zone"))?, true)?;
    fields["deletion_protection"] = json!(session.line.switch("--deletion-protection"));
    Ok(fields)
}

fn allocate(cloud: &Cloud, zone: &str, reserved: bool) -> Result<Json, Error> {
    let taken: HashSet<_> = cloud.of_kind(&KIND).map(ip_of).collect();
    let hosts = POOLS.iter().filter_map(|pool| pool.parse::<Ipv4Net>().ok()).flat_map(|pool| pool.hosts());
    let free = hosts.map(|host| host.to_string()).find(|ip| !taken.contains(ip.as_str()));
    let ip = free.ok_or_else(|| Code::ResourceExhausted.says("Not enough resources"))?;
    Ok(json!({
        "external_ipv4_address": { "address": ip, "zone_id": zone, "requirements": {} },
        "reserved": reserved,
        "type": "EXTERNAL",
        "ip_version": "IPV4",
    }))
}

fn ip_of(address: &Json) -> &str {
    text(&address["external_ipv4_address"]["address"])
}

fn is_used(cloud: &Cloud, ip: &str) -> bool {
    interface::all(cloud).any(|it| interface::public_ip(it) == ip)
        || load_balancer::listeners(cloud).any(|listener| listener["address"] == ip)
}

fn obstacle(_: &Session<'_>, cloud: &Cloud, address: &Json) -> Option<String> {
    let id = text(&address["id"]);
    if address["deletion_protection"] == true {
        return Some(format!("Address {id} has deletion protection enabled"));
    }
    is_used(cloud, ip_of(address)).then(|| format!("Address {id} is in use"))
}

/// Checks that a reserved address can be given to something in `zone`, or in any.
pub fn check_available(cloud: &Cloud, ip: &str, zone: Option<&str>) -> Result<(), Error> {
    let found = cloud.of_kind(&KIND).find(|address| ip_of(address) == ip && address["reserved"] == true);
    let address = found.ok_or_else(|| Code::NotFound.says(format!("Address {ip} not found")))?;
    cloud.get_idle(&KIND, text(&address["id"]))?;
    if let Some(zone) = zone.filter(|zone| address["external_ipv4_address"]["zone_id"] != *zone) {
        Err(Code::InvalidArgument.says(format!("Address {ip} is not in zone {zone}")))
    } else if is_used(cloud, ip) {
        Err(Code::FailedPrecondition.says(format!("Address {ip} is in use")))
    } else {
        Ok(())
    }
}

/// Makes the nameless address that the cloud lends to an instance or a listener. Returns its IP.
pub fn lend(cloud: &mut Cloud, folder: &Json, zone: &str) -> Result<String, Error> {
    let mut address = allocate(cloud, zone, false)?;
    address["id"] = json!(cloud.new_id(KIND.id_prefix));
    (address["folder_id"], address["created_at"]) = (folder.clone(), json!(format!("{:.0}", cloud.now)));
    let ip = ip_of(&address).to_owned();
    cloud.insert(&KIND, address);
    Ok(ip)
}

/// Returns whether the IP was a lent one.
pub fn take_back(cloud: &mut Cloud, ip: &str) -> bool {
    let before = cloud.objects.len();
    cloud.remove(|other| other["reserved"] == false && ip_of(other) == ip);
    cloud.objects.len() < before
}

/// After a change to `user` has been undone, it has the lent addresses that it had, and no others are left over.
pub fn mend_loans(cloud: &mut Cloud, user: &Json) {
    let lent = cloud.of_kind(&KIND).filter(|it| it["reserved"] == false && text(&it["name"]).is_empty());
    let idle: Vec<_> = lent.map(ip_of).filter(|ip| !is_used(cloud, ip)).map(str::to_owned).collect();
    idle.iter().for_each(|ip| _ = take_back(cloud, ip));
    let listeners =
        items(&user["listeners"]).iter().filter(|_| user["type"] == "EXTERNAL").map(|it| text(&it["address"]));
    for ip in items(&user["network_interfaces"]).iter().map(interface::public_ip).chain(listeners) {
        let is_missing = !ip.is_empty() && cloud.of_kind(&KIND).all(|address| ip_of(address) != ip);
        if is_missing
            && lend(cloud, &user["folder_id"], user["zone_id"].as_str().unwrap_or("ru-central1-a")).is_ok()
            && let Some(record) = cloud.objects.last_mut()
        {
            record.body["external_ipv4_address"]["address"] = json!(ip);
        }
    }
}
