use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::grammar::Names;
use super::{Definition, Draft, grammar, network};
use crate::model::{Fields, Key, Kind, Link, Spec, Value};
use crate::source::{Content, Item, Table};

pub const KIND: Kind = Kind::new("security_group", "network");
pub const DEFINITION: Definition = Definition { names: Names::WIDE, ..Definition::of(KIND, read) };

const MOST_RULES: usize = 50;
const MOST_CIDRS: usize = 50;
/// The cloud's tool gives these a meaning inside a rule, and documents no escape.
const NOT_IN_DESCRIPTIONS: [char; 7] = [',', '[', ']', '{', '}', '=', '"'];

#[derive(Debug)]
pub struct SecurityGroup {
    pub network: Option<Link>,
    pub ingress: Vec<Rule>,
    pub egress: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// In lower case.
    pub protocol: String,
    pub ports: Ports,
    pub peer: Peer,
    pub description: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ports {
    pub first: u16,
    pub last: u16,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Peer {
    Cidrs(BTreeSet<String>),
    OwnGroup,
    HealthChecks,
    Group(Link),
    /// Seen in the cloud, and not expressible in a file.
    Other(String),
}

impl Ports {
    pub const ALL: Self = Self { first: 0, last: u16::MAX };

    pub fn parse(text: &str) -> Option<Self> {
        if matches!(text, "all" | "any") {
            return Some(Self::ALL);
        }
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let ports = Self { first: first.trim().parse().ok()?, last: last.trim().parse().ok()? };
        (ports.first <= ports.last && ports.last > 0).then_some(ports)
    }
}

impl fmt::Display for Ports {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last { self.first.fmt(f) } else { write!(f, "{}-{}", self.first, self.last) }
    }
}

impl From<&Rule> for Value {
    fn from(rule: &Rule) -> Self {
        let fields = Fields::default()
            .with("protocol", rule.protocol.as_str())
            .with_some("ports", (rule.ports != Ports::ALL).then(|| rule.ports.to_string()));
        let fields = match &rule.peer {
            Peer::Cidrs(cidrs) => fields.with_some("cidrs", Value::set(cidrs.iter().cloned())),
            Peer::OwnGroup => fields.with("peer", "self"),
            Peer::HealthChecks => fields.with("peer", "health_checks"),
            Peer::Group(group) => fields.with("group", group.clone()),
            Peer::Other(name) => fields.with("peer", name.as_str()),
        };
        Self::Record(fields.with_some("description", Some(rule.description.as_str()).filter(|text| !text.is_empty())))
    }
}

impl Spec for SecurityGroup {
    fn fields(&self) -> Fields {
        Fields::default()
            .with_some("network", self.network.clone())
            .with_some("ingress", Value::set(&self.ingress))
            .with_some("egress", Value::set(&self.egress))
    }

    fn at_first(&self, is_there: &dyn Fn(&Key) -> bool) -> Option<Arc<dyn Spec>> {
        let is_ready = |rule: &&Rule| !matches!(&rule.peer, Peer::Group(Link::Resource(key)) if !is_there(key));
        if self.ingress.iter().chain(&self.egress).all(|rule| is_ready(&rule)) {
            return None;
        }
        let [ingress, egress] = [&self.ingress, &self.egress].map(|it| it.iter().filter(is_ready).cloned().collect());
        Some(Arc::new(Self { network: self.network.clone(), ingress, egress }))
    }
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
    let network = table.require("network", "\"main\"").and_then(|item| draft.refer(item, network::KIND));
    let ingress = read_rules(table.get("ingress"), draft);
    let egress = read_rules(table.get("egress"), draft);
    if table.peek("egress").is_none_or(|item| matches!(item.content(), Content::List(rules) if rules.is_empty())) {
        table.diagnostics.warn(
            table.span,
            format!("{} has no egress rule, so it lets nothing out", draft.key),
            "to allow all outgoing traffic, add `egress = [{ protocol = \"any\", cidrs = [\"0.0.0.0/0\"] }]`",
        );
    }
    if ingress.len() + egress.len() > MOST_RULES {
        let message = format!("{} has more than {MOST_RULES} rules", draft.key);
        table.diagnostics.error(table.span, message, "join ports into ranges, or split the group");
    }
    Arc::new(SecurityGroup { network: network.map(Link::Resource), ingress, egress })
}

fn read_rules(list: Option<Item<'_>>, draft: &mut Draft<'_>) -> Vec<Rule> {
    let mut rules = Vec::new();
    for item in list.and_then(|item| item.list()).unwrap_or_default() {
        for rule in read_rule(item, draft).unwrap_or_default() {
            if rules.contains(&rule) {
                item.warn("this rule repeats an earlier one", "remove it");
            } else if rules.len() <= MOST_RULES {
                rules.push(rule);
            }
        }
    }
    rules
}

/// One rule for each port or range in its `ports`.
fn read_rule(item: Item<'_>, draft: &mut Draft<'_>) -> Option<Vec<Rule>> {
    let mut table = item.table()?;
    let protocol = table.require("protocol", "\"tcp\"").and_then(|item| item.choice(&["tcp", "udp", "icmp", "any"]));
    let ports = match table.get("ports") {
        None => vec![Ports::ALL],
        Some(item) if protocol == Some("icmp") => {
            item.reject("ICMP has no ports", "remove `ports`").unwrap_or_default()
        }
        Some(item) => read_port_list(item),
    };
    let peer = read_peer(&mut table, draft);
    let description = table.get("description").and_then(read_description).unwrap_or_default();
    table.expect_repetition();
    table.suggest_for("ports", &["from_port", "to_port"]);
    table.suggest_for("cidrs", &["v4_cidr_blocks", "source"]);
    table.finish("the rule");
    let (protocol, peer) = (protocol?, peer?);
    let rule =
        |ports| Rule { protocol: protocol.to_owned(), ports, peer: peer.clone(), description: description.clone() };
    Some(ports.into_iter().take(MOST_RULES + 1).map(rule).collect())
}

fn read_port_list(item: Item<'_>) -> Vec<Ports> {
    match item.content() {
        Content::List(members) if !members.is_empty() => {
            item.list().into_iter().flatten().filter_map(read_ports).collect()
        }
        _ => read_ports(item).into_iter().collect(),
    }
}

fn read_ports(item: Item<'_>) -> Option<Ports> {
    let ports = match item.readable()?.content() {
        Content::Integer(port) => Ports::parse(&port.to_string()),
        Content::Text(_) => Ports::parse(&item.keyword()?),
        _ => None,
    };
    ports.or_else(|| {
        item.reject(
            "this is not a port from 1 to 65535, or a rising range of them",
            "write `22`, `\"8000-8080\"` or `[80, 443]`; leave `ports` out for all",
        )
    })
}

fn read_peer(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Option<Peer> {
    let Some(item) = table.either(&["cidrs", "peer", "group"]) else {
        table.report_missing("cidrs", "say whom it is for: `cidrs = [\"10.0.0.0/8\"]`, `peer = \"self\"` or a `group`");
        return None;
    };
    match item.key {
        "cidrs" => {
            let ranges = item.list()?;
            if ranges.is_empty() || ranges.len() > MOST_CIDRS {
                return item.reject(format!("the rule has {} ranges", ranges.len()), format!("give 1 to {MOST_CIDRS}"));
            }
            let cidrs: Vec<_> = ranges.into_iter().map(grammar::cidr).collect();
            cidrs.into_iter().map(|range| Some(range?.to_string())).collect::<Option<_>>().map(Peer::Cidrs)
        }
        "peer" => match item.choice(&["self", "health_checks"])? {
            "self" => Some(Peer::OwnGroup),
            _ => Some(Peer::HealthChecks),
        },
        _ if [&draft.key.name, &draft.key.to_string()].contains(&&item.known()?.keyword()?) => Some(Peer::OwnGroup),
        _ => {
            let group = draft.refer_loosely(item, KIND)?;
            draft.agree("network", draft.key.clone(), group.clone());
            Some(Peer::Group(Link::Resource(group)))
        }
    }
}

fn read_description(item: Item<'_>) -> Option<String> {
    let text = grammar::description(item)?;
    match text.chars().find(|c| NOT_IN_DESCRIPTIONS.contains(c)) {
        Some(found) => item.reject(
            format!("a rule's description cannot hold `{found}`"),
            "reword it without , [ ] { } = and \", which `yc` would read as more settings",
        ),
        None => Some(text),
    }
}
