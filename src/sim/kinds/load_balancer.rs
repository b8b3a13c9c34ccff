use std::ops::RangeInclusive;

use serde_json::{Value as Json, json};

use super::{BALANCER, Kind, address, subnet, target_group};
use crate::sim::cloud::{Cloud, items, text};
use crate::sim::command_line::Properties;
use crate::sim::error::{Code, Error};
use crate::sim::session::Session;
use crate::sim::verbs::{TARGET_FLAGS, alter};

pub const KIND: Kind = Kind {
    noun: "network-load-balancer",
    title: "Network load balancer",
    message: "NetworkLoadBalancer",
    quota: "ylb.networkLoadBalancers.count",
    create_flags: &["--region-id", "--type", "--deletion-protection", "--listener", "--target-group"],
    update_flags: &["--listener", "--target-group"],
    verbs: &[("detach-target-group", detach_target_group)],
    create_seconds: 5.0,
    create_statuses: Some(("CREATING", "ACTIVE")),
    create,
    update,
    obstacle: |_, _, it| (it["deletion_protection"] == true).then(|| "Deletion protection is enabled".to_owned()),
    take_along: |cloud, it| {
        items(&it["listeners"]).iter().for_each(|it| _ = address::take_back(cloud, text(&it["address"])))
    },
    not_found: |id| format!("Network load balancer {id} not found"),
    ..BALANCER
};

const LISTENER: &[&str] = &[
    "name",
    "port",
    "target-port",
    "protocol",
    "external-address",
    "external-ip-version",
    "internal-address",
    "internal-subnet-id",
    "internal-ip-version",
];
const ATTACHMENT: &[&str] = &[
    "target-group-id",
    "healthcheck-name",
    "healthcheck-interval",
    "healthcheck-timeout",
    "healthcheck-unhealthythreshold",
    "healthcheck-healthythreshold",
    "healthcheck-tcp-port",
    "healthcheck-http-port",
    "healthcheck-http-path",
];
const PORTS: RangeInclusive<u64> = 1..=65535;

pub fn listeners(cloud: &Cloud) -> impl Iterator<Item = &Json> {
    cloud.of_kind(&KIND).flat_map(|balancer| items(&balancer["listeners"]))
}

fn create(session: &Session<'_>, cloud: &mut Cloud, head: &Json) -> Result<Json, Error> {
    let mut balancer = json!({
        "folder_id": head["folder_id"],
        "region_id": "ru-central1",
        "status": "CREATING",
        "type": if session.line.text("--type") == Some("internal") { "INTERNAL" } else { "EXTERNAL" },
        "listeners": [],
        "attached_target_groups": [],
        "deletion_protection": session.line.switch("--deletion-protection"),
    });
    update(session, cloud, &mut balancer)?;
    Ok(balancer)
}

/// Each flag replaces its whole list.
fn update(session: &Session<'_>, cloud: &mut Cloud, balancer: &mut Json) -> Result<(), Error> {
    let groups = session.line.properties("--target-group", ATTACHMENT)?;
    if !groups.is_empty() {
        balancer["attached_target_groups"] = groups.iter().map(|it| attachment(cloud, it)).collect::<Result<_, _>>()?;
    }
    if session.line.text("--listener").is_some() {
        let new = new_listeners(session, cloud, balancer)?;
        let dropped =
            items(&balancer["listeners"]).iter().filter(|old| new.iter().all(|it| it["address"] != old["address"]));
        dropped.for_each(|old| _ = address::take_back(cloud, text(&old["address"])));
        balancer["listeners"] = new.into();
    }
    Ok(())
}

fn detach_target_group(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[TARGET_FLAGS, &["--target-group-id"]])?;
    let id = session.line.text("--target-group-id").unwrap_or_default();
    alter(session, kind, "DetachTargetGroup", 1.0, |_, balancer| {
        let mut groups = items(&balancer["attached_target_groups"]).to_vec();
        let position = groups.iter().position(|group| group["target_group_id"] == id);
        groups.remove(position.ok_or_else(|| Code::NotFound.says(format!("Target group {id} is not attached")))?);
        balancer["attached_target_groups"] = groups.into();
        Ok(())
    })
}

/// A listener keeps an address only if that is passed back.
fn new_listeners(session: &Session<'_>, cloud: &mut Cloud, balancer: &Json) -> Result<Vec<Json>, Error> {
    let is_internal = balancer["type"] == "INTERNAL";
    let is_its_own = |ip: &str| items(&balancer["listeners"]).iter().any(|old| old["address"] == ip);
    let mut listeners: Vec<Json> = Vec::new();
    for spec in session.line.properties("--listener", LISTENER)? {
        let subnet_id = spec.text("internal-subnet-id");
        let wanted = spec.text(if is_internal { "internal-address" } else { "external-address" });
        let ip = match (subnet_id, wanted.filter(|ip| !ip.is_empty())) {
            _ if is_internal != subnet_id.is_some() => {
                return Err(Code::InvalidArgument.says("Listener address does not match the load balancer's type"));
            }
            (_, Some(ip)) if is_its_own(ip) => ip.to_owned(),
            (Some(id), ip) => subnet::allocate(cloud, cloud.get_idle(&subnet::KIND, id)?, ip, &listeners)?.to_string(),
            (None, Some(ip)) => address::check_available(cloud, ip, None).map(|()| ip.to_owned())?,
            (None, None) => address::lend(cloud, &balancer["folder_id"], session.zone(None)?)?,
        };
        let name = read_name(&spec, "name")?;
        if listeners.iter().any(|other| other["name"] == name) {
            return Err(Error::invalid("ListenerSpecs", "names must be unique"));
        }
        let port = read_number(&spec, "port", PORTS, None)?;
        listeners.push(json!({
            "name": name,
            "address": ip,
            "port": port,
            "protocol": spec.text("protocol").unwrap_or("tcp").to_ascii_uppercase(),
            "target_port": read_number(&spec, "target-port", PORTS, Some(&port))?,
            "subnet_id": subnet_id,
            "ip_version": "IPV4",
        }));
    }
    Ok(listeners)
}

fn attachment(cloud: &Cloud, spec: &Properties) -> Result<Json, Error> {
    let group = cloud.get_idle(&target_group::KIND, spec.text("target-group-id").unwrap_or_default())?;
    let mut check = json!({
        "name": read_name(spec, "healthcheck-name")?,
        "interval": spec.text("healthcheck-interval").unwrap_or("2s"),
        "timeout": spec.text("healthcheck-timeout").unwrap_or("1s"),
        "unhealthy_threshold": read_number(spec, "healthcheck-unhealthythreshold", 2..=10, Some("2"))?,
        "healthy_threshold": read_number(spec, "healthcheck-healthythreshold", 2..=10, Some("2"))?,
    });
    if spec.text("healthcheck-tcp-port").is_some() {
        check["tcp_options"] = json!({ "port": read_number(spec, "healthcheck-tcp-port", PORTS, None)? });
    } else {
        let (port, path) =
            (read_number(spec, "healthcheck-http-port", PORTS, None)?, spec.text("healthcheck-http-path"));
        check["http_options"] = json!({ "port": port, "path": path.unwrap_or("/") });
    }
    Ok(json!({ "target_group_id": group["id"], "health_checks": [check] }))
}

fn read_name<'a>(spec: &'a Properties, key: &str) -> Result<&'a str, Error> {
    spec.text(key).filter(|name| (3..=63).contains(&name.len())).ok_or_else(|| Error::invalid(key, "invalid name"))
}

fn read_number(
    spec: &Properties,
    key: &str,
    range: RangeInclusive<u64>,
    default: Option<&str>,
) -> Result<String, Error> {
    let number = spec.text(key).or(default).and_then(|text| text.parse().ok()).filter(|it| range.contains(it));
    number.map(|number| number.to_string()).ok_or_else(|| Error::invalid(key, "is missing or out of range"))
}
