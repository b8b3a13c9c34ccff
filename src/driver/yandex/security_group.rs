use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::{Codec, Request, join};
use super::reply::{self, Int};
use crate::driver::{CloudError, Creation};
use crate::kinds::security_group::{KIND, Peer, Ports, Rule, SecurityGroup};
use crate::model::{Capability, Link, Object, Spec};

const OWN_GROUP: &str = "self_security_group";
const HEALTH_CHECKS: &str = "loadbalancer_healthchecks";

pub const CODEC: Codec = Codec {
    capability: Capability {
        shows_progress: true,
        unique_names: true,
        replace_fields: &["network"],
        ..Capability::of(KIND)
    },
    has_label_verbs: true,
    encode,
    decode,
    ..Codec::of(KIND, ["vpc", "security-group"])
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let group: &SecurityGroup = creation.spec()?;
    let mut request = request.flag("--network-id", creation.id(group.network.as_ref())?);
    for (direction, rules) in [("ingress", &group.ingress), ("egress", &group.egress)] {
        for rule in rules {
            request = request.flag("--rule", encode_rule(direction, rule, creation)?);
        }
    }
    Ok(request)
}

fn encode_rule(direction: &str, rule: &Rule, creation: &Creation<'_>) -> Result<String, CloudError> {
    let mut parts = vec![format!("direction={direction}"), format!("protocol={}", rule.protocol)];
    // `yc` wants ports even for "any", and takes `port=` only for TCP and UDP. A range works for all three.
    if rule.protocol != "icmp" {
        parts.push(format!("from-port={},to-port={}", rule.ports.first, rule.ports.last));
    }
    parts.push(match &rule.peer {
        Peer::Cidrs(cidrs) => format!("v4-cidrs=[{}]", join(cidrs)),
        Peer::OwnGroup => format!("predefined={OWN_GROUP}"),
        Peer::HealthChecks => format!("predefined={HEALTH_CHECKS}"),
        Peer::Group(group) => format!("security-group-id={}", creation.id(group)?),
        Peer::Other(_) => return Err(creation.lacks("peer that can be sent")),
    });
    if !rule.description.is_empty() {
        parts.push(format!("description={}", rule.description));
    }
    Ok(join(parts))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wire {
    network_id: String,
    rules: Vec<WireRule>,
    default_for_network: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireRule {
    description: String,
    direction: String,
    ports: WirePorts,
    protocol_name: String,
    protocol_number: Int,
    cidr_blocks: Blocks,
    security_group_id: String,
    predefined_target: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WirePorts {
    from_port: Int,
    to_port: Int,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Blocks {
    v4_cidr_blocks: Vec<String>,
    v6_cidr_blocks: Vec<String>,
}

fn decode(json: &Json, object: &mut Object) -> Result<(), CloudError> {
    let wire: Wire = reply::read(json)?;
    let mut group = SecurityGroup { network: reply::link(&wire.network_id), ingress: Vec::new(), egress: Vec::new() };
    object.uses.push(wire.network_id);
    for rule in wire.rules {
        let rules = if rule.direction == "EGRESS" { &mut group.egress } else { &mut group.ingress };
        let rule = decode_rule(rule, &object.id);
        if let Peer::Group(Link::Id(id)) = &rule.peer {
            object.uses.push(id.clone());
        }
        rules.push(rule);
    }
    object.fields = group.fields();
    object.cloud_made = wire.default_for_network;
    Ok(())
}

fn decode_rule(wire: WireRule, own_id: &str) -> Rule {
    let protocol = match (wire.protocol_name.to_ascii_lowercase(), wire.protocol_number.0) {
        (name, _) if !name.is_empty() => name,
        (_, ..=0) => "any".to_owned(),
        (_, 1) => "icmp".to_owned(),
        (_, 6) => "tcp".to_owned(),
        (_, 17) => "udp".to_owned(),
        (_, number) => number.to_string(),
    };
    let port = |number: Int| u16::try_from(number.unsigned()).unwrap_or(u16::MAX);
    let ports = match (port(wire.ports.from_port), port(wire.ports.to_port)) {
        (0, 0) => Ports::ALL,
        (first, last) => Ports { first, last },
    };
    let peer = match (wire.predefined_target.as_str(), wire.security_group_id) {
        (OWN_GROUP, _) => Peer::OwnGroup,
        (HEALTH_CHECKS, _) => Peer::HealthChecks,
        ("", id) if id == own_id => Peer::OwnGroup,
        ("", id) if id.is_empty() => {
            Peer::Cidrs(wire.cidr_blocks.v4_cidr_blocks.into_iter().chain(wire.cidr_blocks.v6_cidr_blocks).collect())
        }
        ("", id) => Peer::Group(Link::Id(id)),
        (other, _) => Peer::Other(other.to_owned()),
    };
    Rule { protocol, ports, peer, description: wire.description }
}
