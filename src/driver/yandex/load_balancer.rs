use serde::Deserialize;
use serde_json::Value as Json;

use super::address::Held;
use super::codec::{self, Codec, Request, part};
use super::reply::{self, Int};
use crate::driver::{Amendment, CloudError, Creation};
use crate::kinds::address;
use crate::kinds::load_balancer::{ADDRESS, HealthCheck, IP, KIND, Listener, LoadBalancer};
use crate::model::{Capability, Fields, Link, Object, Value};

const GROUPS: &str = "target_groups";

/// The documentation promises unique names, but no refusal of a namesake has been seen.
pub const CODEC: Codec = Codec {
    capability: Capability {
        shows_progress: true,
        typical_seconds: 10,
        replace_fields: &["subnet"],
        detachable_fields: &[ADDRESS, GROUPS],
        ..Capability::of(KIND)
    },
    encode,
    decode,
    amend,
    link: Some(link_addresses),
    ..Codec::of(KIND, ["load-balancer", "network-load-balancer"])
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let (balancer, fields): (&LoadBalancer, _) = (creation.spec()?, &creation.fields());
    let reserved = balancer.address.as_ref().map(|address| creation.public_ip(address)).transpose()?;
    Ok(request
        .flag("--type", if balancer.subnet.is_some() { "internal" } else { "external" })
        .flags("--listener", listeners(fields, |_| reserved.map(|ip| ip.to_string()))?)
        .flags("--target-group", attachments(fields)?))
}

fn amend(balancer: &Object, amendment: &Amendment<'_>) -> Result<Option<Request>, CloudError> {
    let (request, wanted) = (|verb| Request::about(&CODEC, verb, balancer), &balancer.fields.after(amendment.changes));
    if amendment.of("listeners").or(amendment.of(ADDRESS)).is_some() {
        let reserved = wanted.word(ADDRESS).map(|id| codec::public_ip(amendment.object(id)?)).transpose()?;
        // A listener whose address is not passed back is given another.
        let kept = |name: &str| {
            balancer.facts.get(&format!("listeners.{name}.{IP}")).filter(|_| amendment.of(ADDRESS).is_none())
        };
        let ip_of = |name: &str| reserved.map(|ip| ip.to_string()).or_else(|| kept(name).cloned());
        return Ok(Some(request("update").flags("--listener", listeners(wanted, ip_of)?)));
    }
    // An update without a group would change nothing.
    Ok(Some(match amendment.of(GROUPS).filter(|it| it.added().next().is_none()).and_then(|it| it.removed().next()) {
        Some(group) => request("detach-target-group").flag_some("--target-group-id", group.word()),
        None => request("update").flags("--target-group", attachments(wanted)?),
    }))
}

fn listeners(balancer: &Fields, ip_of: impl Fn(&str) -> Option<String>) -> Result<Vec<String>, CloudError> {
    let listener = |listener: &Fields| {
        let [name, port, target_port, protocol] =
            ["name", "port", "target_port", "protocol"].map(|it| part(listener, it));
        let (name, subnet) = (name?, balancer.word("subnet"));
        let side = if subnet.is_some() { "internal" } else { "external" };
        let mut parts = vec![format!("name={name},port={},target-port={},protocol={}", port?, target_port?, protocol?)];
        parts.extend(subnet.map(|id| format!("internal-subnet-id={id}")));
        parts.push(format!("{side}-ip-version=ipv4"));
        parts.extend(ip_of(&name).map(|ip| format!("{side}-address={ip}")));
        Ok(codec::join(parts))
    };
    balancer.members("listeners").filter_map(Value::record).map(listener).collect()
}

fn attachments(balancer: &Fields) -> Result<Vec<String>, CloudError> {
    let check = |name: &str| part(balancer, &format!("health_check.{name}"));
    let attachment = |group| {
        Ok(codec::join([
            format!("target-group-id={group},healthcheck-name=ready"),
            format!("healthcheck-interval={},healthcheck-timeout={}", check("interval")?, check("timeout")?),
            format!("healthcheck-healthythreshold={}", check("healthy_threshold")?),
            format!("healthcheck-unhealthythreshold={}", check("unhealthy_threshold")?),
            match check("path") {
                Ok(path) => format!("healthcheck-http-port={},healthcheck-http-path={path}", check("port")?),
                Err(_) => format!("healthcheck-tcp-port={}", check("port")?),
            },
        ]))
    };
    codec::words(balancer.members(GROUPS)).into_iter().map(attachment).collect()
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wire {
    listeners: Vec<WireListener>,
    attached_target_groups: Vec<Attachment>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireListener {
    name: String,
    address: Option<String>,
    port: Int,
    target_port: Int,
    protocol: String,
    subnet_id: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attachment {
    target_group_id: String,
    health_checks: Vec<WireCheck>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireCheck {
    interval: String,
    timeout: String,
    healthy_threshold: Int,
    unhealthy_threshold: Int,
    tcp_options: Options,
    http_options: Option<Options>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    port: Int,
    path: Option<String>,
}

fn decode(json: &Json, object: &mut Object) -> Result<(), CloudError> {
    let Wire { listeners, attached_target_groups: groups } = reply::read(json)?;
    codec::require_status(json, object);
    let subnets = listeners.iter().map(|listener| &listener.subnet_id);
    object.uses = subnets.clone().chain(groups.iter().map(|group| &group.target_group_id)).cloned().collect();
    let subnet = subnets.max().and_then(|id| reply::link(id)).filter(|_| json["type"] == "INTERNAL");
    object.may_take_along = subnet.is_none().then_some(address::KIND);
    let listener = |WireListener { name, address: ip, port, target_port, protocol, .. }| {
        let target_port = Some(target_port.unsigned()).filter(|port| *port > 0).unwrap_or(port.unsigned());
        (name, Listener { protocol: protocol.to_ascii_lowercase(), port: port.unsigned(), target_port, ip })
    };
    let group = |it: Attachment| {
        (Link::Id(it.target_group_id), decode_check(it.health_checks.into_iter().next().unwrap_or_default()))
    };
    object.describe(&LoadBalancer {
        subnet,
        address: None,
        listeners: listeners.into_iter().map(listener).collect(),
        target_groups: groups.into_iter().map(group).collect(),
    });
    Ok(())
}

fn decode_check(wire: WireCheck) -> HealthCheck {
    let default = HealthCheck::on(wire.http_options.as_ref().unwrap_or(&wire.tcp_options).port.unsigned());
    let seconds = |text: &str| text.trim_end_matches('s').parse::<f64>().ok().map(|seconds| seconds.round() as u64);
    let number = |it: Int| Some(it.unsigned()).filter(|number| *number > 0);
    HealthCheck {
        path: wire.http_options.map(|options| options.path.unwrap_or_else(|| "/".to_owned())),
        interval: seconds(&wire.interval).unwrap_or(default.interval),
        timeout: seconds(&wire.timeout).unwrap_or(default.timeout),
        healthy_threshold: number(wire.healthy_threshold).unwrap_or(default.healthy_threshold),
        unhealthy_threshold: number(wire.unhealthy_threshold).unwrap_or(default.unhealthy_threshold),
        ..default
    }
}

fn link_addresses(objects: &mut [Object]) {
    let held = Held::among(objects);
    for balancer in objects.iter_mut().filter(|it| it.kind == KIND && it.may_take_along.is_some()) {
        let mut ips: Vec<_> =
            balancer.facts.iter().filter(|(name, _)| name.ends_with(IP)).map(|it| it.1.clone()).collect();
        ips.sort();
        ips.dedup();
        if let Some(address) = ips.iter().filter_map(|ip| held.link(balancer, ip)).max() {
            balancer.fields.set(ADDRESS, address.into());
            balancer.usage = crate::kinds::load_balancer::usage(&balancer.fields);
        }
    }
}
