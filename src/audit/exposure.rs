//! Security groups that let the whole world reach an administrative port.

use std::collections::{BTreeSet, HashMap};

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

/// What each group guards, by the group's id. A network's default one guards each interface that names none.
pub fn wards(objects: &[Object]) -> HashMap<&str, Vec<&Object>> {
    let of_kind = |kind| objects.iter().filter(move |object: &&Object| object.kind == kind);
    let defaults = of_kind(security_group::KIND).filter(|group| group.cloud_made);
    let defaults: HashMap<_, _> =
        defaults.filter_map(|it| Some((it.fields.word("network")?, it.id.as_str()))).collect();
    let default_in = |subnet: &Object| defaults.get(subnet.fields.word("network")?).copied();
    let by_subnet: HashMap<_, _> =
        of_kind(subnet::KIND).filter_map(|it| Some((it.id.as_str(), default_in(it)?))).collect();
    let mut wards: HashMap<_, Vec<_>> = HashMap::new();
    for user in objects.iter().filter(|object| object.kind != security_group::KIND) {
        let bare = (0..MOST_INTERFACES).filter(|at| {
            user.kind == instance::KIND && user.fields.get(&interface::field(*at, "security_groups")).is_none()
        });
        let by_default =
            bare.filter_map(|at| by_subnet.get(user.fields.word(&interface::field(at, "subnet"))?).copied());
        user.uses.iter().map(String::as_str).chain(by_default).for_each(|id| wards.entry(id).or_default().push(user));
    }
    wards
}
