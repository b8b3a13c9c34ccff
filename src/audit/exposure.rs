//! Security groups that let the whole world reach an administrative port.

use std::collections::{BTreeSet, HashMap, HashSet};

use ipnet::IpNet;

use crate::kinds::interface::{self, MOST_INTERFACES};
use crate::kinds::security_group::{self, Ports};
use crate::kinds::{instance, subnet};
use crate::model::{Fields, Object, Value};

/// Remote logins, the control of containers, and databases. All are TCP.
const ADMINISTRATIVE: [(u16, &str); 17] = [
    (22, "SSH"),
    (23, "Telnet"),
    (1433, "SQL Server"),
    (2375, "Docker"),
    (2376, "Docker"),
    (2379, "etcd"),
    (3306, "MySQL"),
    (3389, "RDP"),
    (5432, "PostgreSQL"),
    (5900, "VNC"),
    (5985, "WinRM"),
    (5986, "WinRM"),
    (6379, "Redis"),
    (6443, "Kubernetes"),
    (9200, "Elasticsearch"),
    (10250, "kubelet"),
    (27017, "MongoDB"),
];
/// No one holds a range as wide as this, so it is the world, or the world in pieces.
const WIDEST_OWNED_PREFIX: u8 = 8;

#[derive(Default)]
pub struct Opening {
    pub ports: BTreeSet<(u16, &'static str)>,
    pub ranges: BTreeSet<String>,
}

pub fn opening(group: &Object) -> Option<Opening> {
    let mut opening = Opening::default();
    let is_tcp = |rule: &&Fields| matches!(rule.text("protocol"), Some("tcp" | "any"));
    for rule in group.fields.members("ingress").filter_map(Value::record).filter(is_tcp) {
        let ports = rule.text("ports").and_then(Ports::parse).unwrap_or(Ports::ALL);
        let reached: Vec<_> =
            ADMINISTRATIVE.iter().filter(|(port, _)| (ports.first..=ports.last).contains(port)).collect();
        let wide: Vec<_> = rule.members("cidrs").filter_map(Value::word).filter(|range| is_the_world(range)).collect();
        if !reached.is_empty() && !wide.is_empty() {
            opening.ports.extend(reached);
            opening.ranges.extend(wide.into_iter().map(str::to_owned));
        }
    }
    (group.kind == security_group::KIND && !opening.ports.is_empty()).then_some(opening)
}

fn is_the_world(range: &str) -> bool {
    let is_private = |range: &IpNet| matches!(range, IpNet::V6(range) if range.network().is_unique_local());
    range.parse::<IpNet>().is_ok_and(|range| range.prefix_len() < WIDEST_OWNED_PREFIX && !is_private(&range))
}

/// The ids of the groups that guard something. A network's default one guards each interface that names none.
pub fn guards(objects: &[Object]) -> HashSet<&str> {
    let of_kind = |kind| objects.iter().filter(move |object: &&Object| object.kind == kind);
    let networks: HashMap<_, _> = of_kind(subnet::KIND).map(|it| (it.id.as_str(), it.fields.word("network"))).collect();
    let mut by_default = HashSet::new();
    for Object { fields, .. } in of_kind(instance::KIND) {
        let bare = (0..MOST_INTERFACES).filter(|at| fields.get(&interface::field(*at, "security_groups")).is_none());
        by_default.extend(bare.filter_map(|at| *networks.get(fields.word(&interface::field(at, "subnet"))?)?));
    }
    let defaults = of_kind(security_group::KIND)
        .filter(|group| group.cloud_made && group.fields.word("network").is_some_and(|it| by_default.contains(it)));
    let users = objects.iter().filter(|object| object.kind != security_group::KIND);
    users.flat_map(|user| &user.uses).chain(defaults.map(|group| &group.id)).map(String::as_str).collect()
}
