//! A stack's guests as Ansible's inventory.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Map, Value as Json, json};

use super::route::unique_name;
use super::{Error, Machines, Reach, Route, shell_line, ssh, yaml};
use crate::model::guest::Guest;
use crate::model::{Key, Object, PRIVATE_IP, PUBLIC_IP, mark};

/// In a pattern of hosts, each already means something.
const RESERVED: [&str; 3] = ["all", "ungrouped", "localhost"];

/// Ansible's own default.
pub(super) const USUAL_SSH_ARGS: &str = "-C -o ControlMaster=auto -o ControlPersist=60s";

#[derive(Default)]
pub struct Inventory {
    pub hosts: Vec<Host>,
    /// Each with its hosts' names. A repeated table has its group even while none of its members can be reached.
    pub groups: BTreeMap<String, Vec<String>>,
    pub left_out: Vec<(Key, Error)>,
}

pub struct Host {
    pub key: Key,
    pub name: String,
    pub route: Route,
    pub groups: Vec<String>,
    pub variables: Json,
}

impl Reach<'_> {
    /// Of the stack's own guests. A playbook for `all` must not change another's.
    pub fn inventory(&self, machines: &Machines) -> Inventory {
        let mut inventory = Inventory::default();
        let names: HashSet<_> = self.guests.owned().map(|guest| host_name(&guest.key)).collect();
        for guest in self.guests.owned() {
            inventory.groups.extend(guest.table.iter().map(|table| (group_name(table, &names), Vec::new())));
            match self.host(guest, machines, &names) {
                Ok(host) => inventory.hosts.push(host),
                Err(error) => inventory.left_out.push((guest.key.clone(), error)),
            }
        }
        for Host { name, groups, .. } in &inventory.hosts {
            groups.iter().for_each(|group| inventory.groups.entry(group.clone()).or_default().push(name.clone()));
        }
        inventory
    }

    fn host(&self, guest: &Guest, machines: &Machines, names: &HashSet<String>) -> Result<Host, Error> {
        let route = self.route(guest, machines)?;
        let object = machines.get(&guest.key).ok_or_else(|| Error::Absent(guest.key.clone()))?;
        let of_labels = own_labels(object).map(|(key, value)| format!("label_{key}_{value}"));
        let groups = guest.table.clone().into_iter().chain(of_labels).map(|it| group_name(&it, names)).collect();
        let (key, name) = (guest.key.clone(), host_name(&guest.key));
        Ok(Host { key, name, groups, variables: variables(&route, object)?, route })
    }
}

fn own_labels(object: &Object) -> impl Iterator<Item = (&String, &String)> {
    object.labels.iter().filter(|(key, _)| !mark::is_reserved(key))
}

fn variables(route: &Route, object: &Object) -> Result<Json, Error> {
    let (destination, options) = (&route.target.destination, shell_line(&ssh::flags(route.options(true)?)));
    let mut variables = json!({
        "ansible_host": destination.host,
        "ansible_port": destination.port,
        "ansible_user": destination.user,
        // Only these come before what an `ansible.cfg` sets, and ssh takes an option's first value.
        "ansible_ssh_args": format!("{USUAL_SSH_ARGS} {options}"),
        "ansible_ssh_common_args": options,
        "ansible_ssh_extra_args": "-a",
        // Ansible would share a connection by address, which a private guest of another stack may have too.
        "ansible_control_path": format!("%(directory)s/{}", &unique_name(object)[..12]),
        "earmark_id": object.id,
        "earmark_name": object.name,
        "earmark_zone": object.zone,
        "earmark_private_ip": object.facts.get(PRIVATE_IP),
        "earmark_public_ip": object.facts.get(PUBLIC_IP),
        "earmark_labels": own_labels(object).collect::<BTreeMap<_, _>>(),
    });
    variables.as_object_mut().into_iter().for_each(|all| all.retain(|_, value| !value.is_null()));
    Ok(variables)
}

fn host_name(key: &Key) -> String {
    if RESERVED.contains(&key.name.as_str()) { key.to_string() } else { key.name.clone() }
}

/// One that shared a host's name would widen every pattern that names that host.
fn group_name(text: &str, hosts: &HashSet<String>) -> String {
    let mut name = text.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        name.insert(0, '_');
    }
    while hosts.contains(&name) || RESERVED.contains(&name.as_str()) {
        name.push('_');
    }
    name
}

impl Inventory {
    pub fn host(&self, key: &Key) -> Option<&Host> {
        self.hosts.iter().find(|host| host.key == *key)
    }

    pub fn to_yaml(&self) -> String {
        self.to_yaml_with(|host| host.variables.clone())
    }

    pub(super) fn to_yaml_with(&self, variables: impl Fn(&Host) -> Json) -> String {
        let hosts: Map<_, _> = self.hosts.iter().map(|host| (host.name.clone(), variables(host))).collect();
        let group = |names: &Vec<String>| json!({ "hosts": names.iter().map(|it| (it, json!({}))).collect::<Json>() });
        let children: Map<_, _> = self.groups.iter().map(|(name, hosts)| (name.clone(), group(hosts))).collect();
        yaml::document(&json!({ "all": { "hosts": hosts, "children": children } }))
    }
}
