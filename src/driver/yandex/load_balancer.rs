use serde::Deserialize;
use serde_json::Value as Json;

use super::address::Held;
use super::codec::{self, Codec, Request};
use super::reply::{self, Int};
use crate::driver::{CloudError, Creation};
use crate::kinds::address;
use crate::kinds::load_balancer::{ADDRESS, HealthCheck, IP, KIND, Listener, LoadBalancer};
use crate::model::{Capability, Link, Object};

/// The documentation promises unique names, but no refusal of a namesake has been seen.
pub const CODEC: Codec = Codec {
    capability: Capability { shows_progress: true, replace_fields: &["subnet"], ..Capability::of(KIND) },
    encode,
    decode,
    link: Some(link_addresses),
    ..Codec::of(KIND, ["load-balancer", "network-load-balancer"])
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let balancer: &LoadBalancer = creation.spec()?;
    let place = match (&balancer.subnet, &balancer.address) {
        (Some(subnet), _) => format!("internal-subnet-id={},internal-ip-version=ipv4", creation.id(subnet)?),
        (None, Some(address)) => format!("external-ip-version=ipv4,external-address={}", creation.public_ip(address)?),
        (None, None) => "external-ip-version=ipv4".to_owned(),
    };
    let listeners = balancer.listeners.iter().map(|(name, Listener { protocol, port, target_port, .. })| {
        format!("name={name},port={port},target-port={target_port},protocol={protocol},{place}")
    });
    let attachment = |(group, check): &(Link, HealthCheck)| {
        Ok(format!("target-group-id={},{}", creation.id(group)?, encode_check(check)))
    };
    Ok(request
        .flag("--type", if balancer.subnet.is_some() { "internal" } else { "external" })
        .flags("--listener", listeners)
        .flags(
            "--target-group",
            balancer.target_groups.iter().map(attachment).collect::<Result<Vec<_>, CloudError>>()?,
        ))
}

fn encode_check(check: &HealthCheck) -> String {
    let HealthCheck { port, path, interval, timeout, healthy_threshold: up, unhealthy_threshold: down } = check;
    codec::join([
        format!("healthcheck-name=ready,healthcheck-interval={interval}s,healthcheck-timeout={timeout}s"),
        format!("healthcheck-healthythreshold={up},healthcheck-unhealthythreshold={down}"),
        match path {
            Some(path) => format!("healthcheck-http-port={port},healthcheck-http-path={path}"),
            None => format!("healthcheck-tcp-port={port}"),
        },
    ])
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
        }
    }
}
