use ipnet::{Ipv4Net, Ipv6Net};
use serde_json::{Value as Json, json};

use super::{Kind, VPC, WIDE_LABELS, interface, network};
use crate::sim::cloud::{Cloud, items, text};
use crate::sim::command_line::Properties;
use crate::sim::error::{Code, Error};
use crate::sim::reading::Reading;
use crate::sim::session::Session;
use crate::sim::verbs::{ADD_LABELS, REMOVE_LABELS, TARGET_FLAGS, alter};

pub const KIND: Kind = Kind {
    noun: "security-group",
    title: "Security group",
    message: "SecurityGroup",
    quota: "vpc.securityGroups.count",
    label_punctuation: WIDE_LABELS,
    create_flags: &["--network-id", "--network-name", "--rule"],
    verbs: &[ADD_LABELS, REMOVE_LABELS, ("update-rules", update_rules)],
    create_statuses: Some(("CREATING", "ACTIVE")),
    create,
    obstacle,
    not_found: |id| format!("Security group SecurityGroup.Id(value={id}) not found"),
    ..VPC
};

const RULE_PROPERTIES: &[&str] = &[
    "description",
    "direction",
    "port",
    "from-port",
    "to-port",
    "protocol",
    "v4-cidrs",
    "v6-cidrs",
    "security-group-id",
    "predefined",
];
const PROTOCOLS: [(&str, i32); 5] = [("ANY", -1), ("ICMP", 1), ("TCP", 6), ("UDP", 17), ("IPV6_ICMP", 58)];

fn create(session: &Session<'_>, cloud: &mut Cloud, _: &Json) -> Result<Json, Error> {
    let rules = with_new_rules(Vec::new(), session, "--rule", cloud)?;
    Ok(json!({ "network_id": network::chosen(session, cloud)?, "status": "CREATING", "rules": rules }))
}

fn update_rules(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[TARGET_FLAGS, &["--add-rule", "--delete-rule-id"]])?;
    alter(session, kind, "Update", 1.0, |cloud, group| {
        let mut rules = items(&group["rules"]).to_vec();
        for id in session.line.list("--delete-rule-id") {
            let position = rules.iter().position(|rule| rule["id"] == id);
            rules.remove(position.ok_or_else(|| Code::NotFound.says(format!("Rule {id} not found")))?);
        }
        (group["rules"], group["status"]) = (with_new_rules(rules, session, "--add-rule", cloud)?, json!("UPDATING"));
        Ok(())
    })
}

fn with_new_rules(mut rules: Vec<Json>, session: &Session<'_>, flag: &str, cloud: &mut Cloud) -> Result<Json, Error> {
    for spec in session.line.properties(flag, RULE_PROPERTIES)? {
        rules.push(rule(&spec, cloud)?);
    }
    if rules.len() > 50 { Err(Error::invalid("RuleSpecs", "size must be at most 50")) } else { Ok(rules.into()) }
}

fn rule(spec: &Properties, cloud: &mut Cloud) -> Result<Json, Error> {
    let direction = spec.text("direction").unwrap_or_default().to_ascii_uppercase();
    if !matches!(direction.as_str(), "INGRESS" | "EGRESS") {
        return Err(Error::run("rule direction must be ingress or egress"));
    }
    let protocol = spec.text("protocol").unwrap_or("any").to_ascii_uppercase();
    let known = PROTOCOLS.into_iter().find(|(name, number)| *name == protocol || number.to_string() == protocol);
    let (name, number) = known.ok_or_else(|| Error::invalid("Protocol", format!("unknown protocol \"{protocol}\"")))?;
    let mut rule = json!({
        "id": cloud.new_id(KIND.id_prefix),
        "description": spec.text("description"),
        "direction": direction,
        "ports": ports(spec, name)?,
        "protocol_name": name,
        "protocol_number": number.to_string(),
    });

    let (v4, v6) = (spec.list("v4-cidrs"), spec.list("v6-cidrs"));
    if v4.iter().any(|it| it.parse::<Ipv4Net>().is_err()) || v6.iter().any(|it| it.parse::<Ipv6Net>().is_err()) {
        return Err(Error::invalid("CidrBlocks", "invalid CIDR"));
    }
    match (v4.len() + v6.len(), spec.text("security-group-id"), spec.text("predefined")) {
        (1..=50, None, None) => rule["cidr_blocks"] = json!({ "v4_cidr_blocks": v4, "v6_cidr_blocks": v6 }),
        (0, Some(id), None) => rule["security_group_id"] = cloud.get_idle(&KIND, id)?["id"].clone(),
        (0, None, Some(target @ ("self_security_group" | "loadbalancer_healthchecks"))) => {
            rule["predefined_target"] = json!(target);
        }
        _ => return Err(Error::invalid("Target", "exactly one valid target is required")),
    }
    Ok(rule)
}

fn ports(spec: &Properties, protocol: &str) -> Result<Json, Error> {
    let (first, last) = match (spec.text("port"), spec.text("from-port"), spec.text("to-port")) {
        (None, None, None) if protocol.contains("ICMP") => return Ok(Json::Null),
        (Some("any"), None, None) => return Ok(Json::Null),
        (Some(port), None, None) => (port, port),
        (None, Some(first), Some(last)) => (first, last),
        _ => return Err(Error::run("for rule spec port or [from/to]-port fields is required")),
    };
    match (first.parse::<u16>(), last.parse::<u16>()) {
        (Ok(first), Ok(last)) if first <= last => {
            Ok(json!({ "from_port": first.to_string(), "to_port": last.to_string() }))
        }
        _ => Err(Error::invalid("Ports", "invalid port range")),
    }
}

/// The permissive group that comes with a network. Returns its id.
pub fn create_default(cloud: &mut Cloud, network: &Json) -> String {
    let id = cloud.new_id(KIND.id_prefix);
    let mut rule = |direction: &str, (name, number): (&str, i32), port: Option<&str>, is_own: bool| {
        json!({
            "id": cloud.new_id(KIND.id_prefix),
            "direction": direction,
            "ports": port.map(|port| json!({ "from_port": port, "to_port": port })),
            "protocol_name": name,
            "protocol_number": number.to_string(),
            "cidr_blocks": (!is_own).then(|| json!({ "v4_cidr_blocks": ["0.0.0.0/0"] })),
            "predefined_target": is_own.then_some("self_security_group"),
        })
    };
    let [any, icmp, tcp, ..] = PROTOCOLS;
    let rules = [
        rule("INGRESS", tcp, Some("22"), false),
        rule("INGRESS", tcp, Some("3389"), false),
        rule("INGRESS", icmp, None, false),
        rule("INGRESS", any, None, true),
        rule("EGRESS", any, None, false),
    ];
    let group = json!({
        "id": id,
        "folder_id": network["folder_id"],
        "created_at": network["created_at"],
        "name": format!("default-sg-{}", text(&network["id"])),
        "description": "Default security group for network",
        "network_id": network["id"],
        "status": "ACTIVE",
        "rules": rules,
        "default_for_network": true,
    });
    cloud.insert(&KIND, group);
    id
}

fn obstacle(session: &Session<'_>, cloud: &Cloud, group: &Json) -> Option<String> {
    let id = &group["id"];
    if group["default_for_network"] == true {
        return Some(format!("Security group with id {} is the default one of its network", text(id)));
    }
    let has_members = interface::all(cloud).any(|interface| items(&interface["security_group_ids"]).contains(id));
    let mut rules = cloud.of_kind(&KIND).filter(|other| other["id"] != *id).flat_map(|other| items(&other["rules"]));
    let is_named =
        !session.settings.reads(Reading::RulesHoldNothing) && rules.any(|rule| rule["security_group_id"] == *id);
    (has_members || is_named).then(|| format!("Security group with id {} not empty", text(id)))
}
