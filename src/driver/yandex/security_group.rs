use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::{Codec, Request, join, part, unsendable, words};
use super::reply::{self, Int};
use crate::driver::{Amendment, CloudError, Creation};
use crate::kinds::security_group::{KIND, Peer, Ports, Rule, SecurityGroup};
use crate::model::{Capability, Link, Object, Spec, Value};

const DIRECTIONS: [&str; 2] = ["ingress", "egress"];
const OWN_GROUP: &str = "self_security_group";
const HEALTH_CHECKS: &str = "loadbalancer_healthchecks";

pub const CODEC: Codec = Codec {
    capability: Capability {
        shows_progress: true,
        unique_names: true,
        replace_fields: &["network"],
        detachable_fields: &DIRECTIONS,
        ..Capability::of(KIND)
    },
    has_label_verbs: true,
    encode,
    decode,
    amend,
    ..Codec::of(KIND, ["vpc", "security-group"])
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let group: &SecurityGroup = creation.spec()?;
    let mut request = request.flag("--network-id", creation.id(group.network.as_ref())?);
    for (direction, rules) in DIRECTIONS.into_iter().zip([&group.ingress, &group.egress]) {
        for rule in rules {
            request = request.flag("--rule", encode_rule(direction, &creation.with_ids(rule))?);
        }
    }
    Ok(request)
}

/// One call, which leaves all other rules as they are.
fn amend(group: &Object, amendment: &Amendment<'_>) -> Result<Option<Request>, CloudError> {
    let (mut request, mut ids) = (Request::about(&CODEC, "update-rules", group), Vec::new());
    for change in amendment.changes {
        for rule in change.added() {
            request = request.flag("--add-rule", encode_rule(&change.field, rule)?);
        }
        let removed = group
            .member_ids
            .iter()
            .filter(|(field, rule, _)| *field == change.field && change.removed().any(|it| it == rule));
        ids.extend(removed.map(|(.., id)| id));
    }
    Ok(Some(request.flag_some("--delete-rule-id", (!ids.is_empty()).then(|| join(ids)))))
}

fn encode_rule(direction: &str, rule: &Value) -> Result<String, CloudError> {
    let rule = rule.record().ok_or_else(|| unsendable("a rule is not known yet"))?;
    let protocol = part(rule, "protocol")?;
    let mut parts = vec![format!("direction={direction}"), format!("protocol={protocol}")];
    // `yc` wants ports even for "any", and takes `port=` only for TCP and UDP. A range works for all three.
    if protocol != "icmp" {
        let Ports { first, last } = rule.word("ports").and_then(Ports::parse).unwrap_or(Ports::ALL);
        parts.push(format!("from-port={first},to-port={last}"));
    }
    parts.push(match rule.word("peer") {
        Some("self") => format!("predefined={OWN_GROUP}"),
        Some(_) => format!("predefined={HEALTH_CHECKS}"),
        None if rule.get("cidrs").is_some() => format!("v4-cidrs=[{}]", join(words(rule.members("cidrs")))),
        None => format!("security-group-id={}", part(rule, "group")?),
    });
    parts.extend(rule.word("description").map(|text| format!("description={text}")));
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
    id: String,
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
        let is_egress = rule.direction == "EGRESS";
        let rules = if is_egress { &mut group.egress } else { &mut group.ingress };
        let (id, rule) = (rule.id.clone(), decode_rule(rule, &object.id));
        object.member_ids.push((DIRECTIONS[usize::from(is_egress)].to_owned(), (&rule).into(), id));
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
