//! A group belongs to no network here, and each of its rules is an object with one range.

use serde_json::{Value as Json, json};

use super::api::Api;
use super::codec::{Codec, Live, capability, in_use, no_call};
use super::collection::{GROUPS, RULES};
use super::wire::Fields as _;
use crate::driver::{Amendment, CloudError};
use crate::kinds::security_group::{KIND, Peer, Ports, Rule};
use crate::model::{Capability, DESCRIPTION, Fields, Link, Object, Value};

pub const DIRECTIONS: [&str; 2] = ["ingress", "egress"];
pub const DEFAULT: &str = "default";

pub const CODEC: Codec = Codec {
    capability: Capability { detachable_fields: &DIRECTIONS, ..capability(KIND) },
    decode,
    create: |api, creation| CODEC.post(api, creation, json!({})),
    amend,
    delete: Some(delete),
    ..Codec::of(KIND, GROUPS)
};

fn decode(_: &Api<'_>, json: &Json, object: &mut Object) -> Result<(), CloudError> {
    for direction in DIRECTIONS {
        let of_direction = json["security_group_rules"].members().filter(|it| it["direction"] == direction);
        let rules: Vec<_> = of_direction.map(|it| (Value::from(&decode_rule(it, &object.id)), it)).collect();
        object.fields =
            object.fields.clone().with_some(direction, Value::set(rules.iter().map(|(rule, _)| rule.clone())));
        for (rule, json) in rules {
            object.uses.extend(json.optional("remote_group_id").filter(|id| *id != object.id).map(str::to_owned));
            object.member_ids.push((direction.to_owned(), rule, json.text("id").to_owned()));
        }
    }
    object.cloud_made = object.name == DEFAULT && object.labels.is_empty() && object.uses.is_empty();
    Ok(())
}

fn decode_rule(json: &Json, own: &str) -> Rule {
    let protocol = match json["protocol"].as_str().map(str::to_ascii_lowercase).as_deref() {
        None | Some("0" | "any") => "any".to_owned(),
        Some("1") => "icmp".to_owned(),
        Some("6") => "tcp".to_owned(),
        Some("17") => "udp".to_owned(),
        Some(other) => other.to_owned(),
    };
    let port = |key| json[key].as_u64().and_then(|port| u16::try_from(port).ok());
    let ports = match (port("port_range_min"), port("port_range_max")) {
        (None, _) | (Some(0 | 1), Some(u16::MAX)) => Ports::ALL,
        (Some(first), last) => Ports { first, last: last.unwrap_or(first) },
    };
    let is_v6 = json["ethertype"] == "IPv6";
    let peer = match (json.optional("remote_group_id"), json.optional("remote_address_group_id")) {
        (_, Some(id)) => Peer::Other(format!("address group {id}")),
        (Some(id), _) if is_v6 => Peer::Other(format!("group {id} over IPv6")),
        (Some(id), _) if id == own => Peer::OwnGroup,
        (Some(id), _) => Peer::Group(Link::Id(id.to_owned())),
        _ => Peer::Cidrs(
            [json.optional("remote_ip_prefix").unwrap_or(if is_v6 { "::/0" } else { "0.0.0.0/0" }).to_owned()].into(),
        ),
    };
    Rule { protocol, ports, peer, description: json.text(DESCRIPTION).to_owned() }
}

fn encode_rule(rule: &Fields, direction: &str, group: &str) -> Json {
    let ports = rule.text("ports").and_then(Ports::parse);
    json!({
        "security_group_id": group,
        "direction": direction,
        "ethertype": "IPv4",
        "protocol": rule.text("protocol").filter(|name| *name != "any"),
        "port_range_min": ports.map(|ports| ports.first),
        "port_range_max": ports.map(|ports| ports.last),
        "remote_ip_prefix": rule.members("cidrs").find_map(Value::word),
        "remote_group_id": rule.word("group").or(rule.get("peer").map(|_| group)),
        DESCRIPTION: rule.text(DESCRIPTION).unwrap_or_default(),
    })
}

/// Neutron takes two rules that differ in their descriptions alone for one.
pub fn gist(rule: &Value) -> Fields {
    let mut fields = rule.record().cloned().unwrap_or_default();
    fields.remove(DESCRIPTION);
    fields
}

/// New rules come first, so that no traffic is cut. Only a rule that changes its description has to go before it comes.
fn amend(api: &Api<'_>, Live { object, .. }: &Live, amendment: &Amendment<'_>) -> Result<(), CloudError> {
    let changes = || DIRECTIONS.iter().filter_map(|direction| amendment.of(direction));
    let mut new = Vec::new();
    for change in changes() {
        let has_room = |rule: &&Value| object.fields.members(&change.field).all(|old| gist(old) != gist(rule));
        new.extend(
            change
                .added()
                .filter(has_room)
                .filter_map(Value::record)
                .map(|it| encode_rule(it, &change.field, &object.id)),
        );
    }
    if !new.is_empty() {
        return api.send(&RULES.post_all(new)).map(drop);
    }
    let (change, old) = changes().find_map(|it| Some((it, it.removed().next()?))).ok_or_else(|| no_call(amendment))?;
    // Two applies at one moment can each add it.
    let copies = object.member_ids.iter().filter(|(field, rule, _)| *field == change.field && rule == old);
    copies.into_iter().try_for_each(|(.., id)| api.send(&RULES.delete(id)).map(drop))?;
    let successor = change.added().find(|rule| gist(rule) == gist(old)).and_then(Value::record);
    successor.into_iter().try_for_each(|it| api.send(&RULES.post(encode_rule(it, &change.field, &object.id))).map(drop))
}

fn delete(api: &Api<'_>, json: &Json) -> Result<(), CloudError> {
    let id = json.text("id");
    match api.related(RULES, "remote_group_id", id)?.iter().find(|rule| rule["security_group_id"] != id) {
        Some(rule) => {
            let (rule, group) = (rule.text("id"), rule.text("security_group_id"));
            Err(in_use(format!("Neutron would delete the rule {rule} of the group {group} with it")))
        }
        None => api.send(&GROUPS.delete(id)).map(drop),
    }
}
