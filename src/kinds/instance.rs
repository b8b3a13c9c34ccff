use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::sync::Arc;

use ipnet::Ipv4Net;

use super::disk::{self, Disk};
use super::subnet::{self, Subnet};
use super::user_data::{self, Metadata};
pub use super::user_data::{SSH_KEYS, USER_DATA};
use super::{Declarations, Definition, Draft, Draw, address, catalog, grammar, security_group};
use crate::model::{Fields, Key, Kind, Link, STATE, Spec, Value};
use crate::source::{Content, Diagnostics, Item, Table};

pub const KIND: Kind = Kind { name: "instance", service: "compute", holds_data: false };
pub const DEFINITION: Definition = Definition { kind: KIND, read, check: Some(check) };

const DEFAULT_PLATFORM: &str = "standard-v3";
const MOST_GROUPS: usize = 5;
const MOST_DATA_DISKS: usize = 3;
const LONGEST_DEVICE_NAME: usize = 20;

#[derive(Debug)]
pub struct Instance {
    pub shape: Shape,
    pub preemptible: bool,
    pub running: bool,
    pub boot_disk: Option<Link>,
    /// By device name.
    pub disks: BTreeMap<String, Link>,
    pub subnet: Option<Link>,
    pub security_groups: Vec<Link>,
    pub private_ip: Option<Ipv4Addr>,
    pub public_address: PublicAddress,
    pub hostname: Option<String>,
    pub service_account: Option<Link>,
    pub metadata: Metadata,
}

#[derive(Debug)]
pub struct Shape {
    pub platform: String,
    pub cores: u64,
    pub core_fraction: u64,
    /// In bytes.
    pub memory: u64,
}

#[derive(Debug)]
pub enum PublicAddress {
    None,
    Dynamic,
    Reserved(Link),
}

impl PublicAddress {
    pub const FIELDS: [&str; 2] = ["public_ip", "address"];

    pub fn fields(&self) -> Fields {
        let [dynamic, reserved] = Self::FIELDS;
        let fields = Fields::default().with(dynamic, matches!(self, Self::Dynamic));
        match self {
            Self::Reserved(address) => fields.with(reserved, address.clone()),
            Self::None | Self::Dynamic => fields,
        }
    }
}

impl Spec for Instance {
    fn fields(&self) -> Fields {
        let mut fields = Fields::default()
            .with("platform", self.shape.platform.as_str())
            .with("cores", self.shape.cores)
            .with("core_fraction", self.shape.core_fraction)
            .with("memory_gib", Value::Size(self.shape.memory))
            .with("preemptible", self.preemptible)
            .with(STATE, if self.running { "running" } else { "stopped" })
            .with_some("boot_disk", self.boot_disk.clone());
        for (device, disk) in &self.disks {
            fields = fields.with(&format!("disks.{device}"), disk.clone());
        }
        let login = self.metadata.get(SSH_KEYS).and_then(|keys| keys.expose().split_once(':'));
        fields = fields
            .with_some("subnet", self.subnet.clone())
            .with_some("security_groups", Value::set(self.security_groups.iter().cloned()))
            .with_or_unknown("private_ip", self.private_ip.map(|ip| ip.to_string()))
            .followed_by(self.public_address.fields())
            .with_some("hostname", self.hostname.as_deref().map(short_hostname))
            .with_some("service_account", self.service_account.clone())
            .with_some("ssh_username", login.map(|(user, _)| user));
        for (key, value) in &self.metadata {
            fields = match key.as_str() {
                USER_DATA => fields.with("user_data", value.clone()),
                SSH_KEYS => fields.with("ssh_public_key", value.clone()),
                _ => fields.with(&format!("metadata.{key}"), value.clone()),
            };
        }
        fields
    }

    fn clash(&self, kind: Kind, other: &Fields) -> Option<String> {
        if kind == subnet::KIND {
            return address_fault(self.private_ip?, &subnet::ranges(other));
        }
        let holds = |link: &&Link| other.iter().any(|(_, value)| matches!(value, Value::Link(held) if held == *link));
        let address = match &self.public_address {
            PublicAddress::Reserved(address) => Some(address),
            PublicAddress::None | PublicAddress::Dynamic => None,
        };
        if let Some(link) = self.boot_disk.iter().chain(self.disks.values()).chain(address).find(holds) {
            return Some(format!("it already uses {}", Value::from(link.clone())));
        }
        let ip = self.private_ip?.to_string();
        let is_same =
            self.subnet.iter().any(|subnet| holds(&subnet)) && other.get("private_ip") == Some(&ip.as_str().into());
        is_same.then(|| format!("it already has the address {ip}"))
    }
}

/// The cloud drops a final dot, and turns a bare host name into `NAME.REGION.internal`. Regions end in a digit.
fn short_hostname(hostname: &str) -> &str {
    let hostname = hostname.trim_end_matches('.');
    match hostname.split('.').collect::<Vec<_>>()[..] {
        [name, region, "internal"] if region.ends_with(|c: char| c.is_ascii_digit()) => name,
        _ => hostname,
    }
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
    let subnet = table.require("subnet", "\"main\"").and_then(|item| draft.refer(item, subnet::KIND));
    draft.read_zone_within(table, subnet.as_ref());
    draft.draw = subnet.clone().map(|pool| Draw { pool, is_exact: table.peek("private_ip").is_some() });
    table.suggest_for("cores", &["cpu", "cpus", "vcpus"]);
    table.suggest_for("memory_gib", &["ram"]);
    table.suggest_for("public_ip", &["nat"]);
    let boot_disk = table.require("boot_disk", "{ image_family = \"ubuntu-2404-lts\", size_gib = 20 }");
    if let Some(item) = table.get("state")
        && item.choice(&["running", "stopped"]) == Some("stopped")
    {
        item.error("this version of earmark cannot stop an instance", "remove `state`");
    }
    table.refuse(
        "allow_stopping_for_update",
        "consent to stop an instance is not given in the file",
        "remove it: this version of earmark never stops an instance",
    );
    Arc::new(Instance {
        shape: read_shape(table),
        preemptible: table.get("preemptible").and_then(|item| item.boolean()).unwrap_or(false),
        running: true,
        boot_disk: boot_disk.and_then(|item| read_disk(item, "boot", draft)),
        disks: table.get("disks").map(|item| read_data_disks(item, draft)).unwrap_or_default(),
        security_groups: read_groups(table, subnet.as_ref(), draft),
        subnet: subnet.map(Link::Resource),
        private_ip: table.get("private_ip").and_then(read_ip),
        public_address: read_public_address(table, draft),
        hostname: table.get("hostname").and_then(read_hostname),
        service_account: table.get("service_account").and_then(grammar::link_by_id),
        metadata: user_data::read_metadata(table, draft),
    })
}

fn read_shape(table: &mut Table<'_>) -> Shape {
    let platform = table.get("platform").map_or(Some(DEFAULT_PLATFORM.to_owned()), catalog::read_platform);
    let cores = table.get("cores").map_or(Some(2), |item| item.positive_integer());
    let fraction = table.get("core_fraction").map_or(Some(100), |item| item.positive_integer());
    let memory_gib = table.get("memory_gib").map_or(Some(2.0), |item| item.positive_number());
    if let (Some(platform), Some(fraction), Some(cores), Some(memory_gib)) = (&platform, fraction, cores, memory_gib) {
        catalog::check_shape(table, platform, fraction, cores, memory_gib);
    }
    Shape {
        platform: platform.unwrap_or_default(),
        cores: cores.unwrap_or_default(),
        core_fraction: fraction.unwrap_or_default(),
        memory: ((memory_gib.unwrap_or_default() * 1024.0) as u64).saturating_mul(1 << 20),
    }
}

/// The name of a declared disk, `{ disk = NAME }`, or a disk written in place.
fn read_disk(item: Item<'_>, suffix: &str, draft: &mut Draft<'_>) -> Option<Link> {
    let Content::Table(_) = item.content() else {
        return draft.occupy(item, disk::KIND).map(Link::Resource);
    };
    let mut table = item.table()?;
    let Some(declared) = table.get("disk") else {
        return Some(Link::Resource(draft.inline(&disk::DEFINITION, suffix, item)));
    };
    disk::refuse_auto_delete(&mut table);
    table.finish("a reference to a disk");
    draft.occupy(declared, disk::KIND).map(Link::Resource)
}

fn read_data_disks(item: Item<'_>, draft: &mut Draft<'_>) -> BTreeMap<String, Link> {
    let entries = item.entries().unwrap_or_default();
    if let Some(extra) = entries.get(MOST_DATA_DISKS) {
        let message = format!("an instance is created with {MOST_DATA_DISKS} data disks at most");
        extra.key_error(message, "use fewer, larger disks");
    }
    let read_entry = |entry: Item<'_>| {
        if !grammar::is_word(entry.key, "-_", LONGEST_DEVICE_NAME) {
            entry.key_error(
                format!("`{}` cannot be a device name", entry.key),
                "use up to 20 of a-z, 0-9, `-` and `_`, starting with a letter",
            );
        }
        Some((entry.key.to_owned(), read_disk(entry, entry.key, draft)?))
    };
    entries.into_iter().filter_map(read_entry).collect()
}

fn read_groups(table: &mut Table<'_>, subnet: Option<&Key>, draft: &mut Draft<'_>) -> Vec<Link> {
    let Some(items) = table.get("security_groups").map_or(Some(Vec::new()), |item| item.list()) else {
        return Vec::new();
    };
    let span = table.span_of("security_groups");
    if items.is_empty() {
        table.diagnostics.warn(
            span,
            format!("{} is left in the network's default group, which admits SSH and RDP from anywhere", draft.key),
            "declare a [security_group.NAME], and add `security_groups = [\"NAME\"]`",
        );
    }
    let mut groups: Vec<_> = items.into_iter().filter_map(|item| draft.refer(item, security_group::KIND)).collect();
    groups.sort();
    groups.dedup();
    if groups.len() > MOST_GROUPS {
        table.diagnostics.error(span, format!("an instance takes {MOST_GROUPS} groups at most"), "merge some of them");
    } else if let Some(subnet) = subnet {
        groups.iter().for_each(|group| draft.agree("network", subnet.clone(), group.clone()));
    }
    groups.into_iter().map(Link::Resource).collect()
}

fn read_public_address(table: &mut Table<'_>, draft: &mut Draft<'_>) -> PublicAddress {
    let address = table.either(&PublicAddress::FIELDS).and_then(|item| match item.key {
        "address" => draft.occupy(item, address::KIND).map(|key| PublicAddress::Reserved(Link::Resource(key))),
        _ => item.boolean()?.then_some(PublicAddress::Dynamic),
    });
    address.unwrap_or(PublicAddress::None)
}

fn read_ip(item: Item<'_>) -> Option<Ipv4Addr> {
    let text = item.text()?;
    text.parse().ok().or_else(|| item.reject(format!("\"{text}\" is not an IPv4 address"), "write it like `10.10.0.5`"))
}

fn read_hostname(item: Item<'_>) -> Option<String> {
    let hostname = item.keyword()?;
    let mut labels = hostname.strip_suffix('.').unwrap_or(&hostname).split('.');
    let is_label = |label: &str| !label.is_empty() && !label.starts_with('-') && !label.ends_with(['-', '_']);
    if grammar::is_word(&hostname, "-_.", 253) && labels.all(|label| is_label(label) && label.len() <= 63) {
        return Some(hostname);
    }
    item.reject(
        format!("\"{hostname}\" cannot be a host name"),
        "use parts of up to 63 of a-z, 0-9 and `-`, joined by dots, starting with a letter",
    )
}

fn check(declarations: &Declarations, diagnostics: &Diagnostics) {
    let mut holders = BTreeMap::new();
    for (declaration, instance) in declarations.with_spec::<Instance>() {
        if declarations.spec_behind::<Disk>(instance.boot_disk.as_ref()).is_some_and(|disk| disk.image.is_none()) {
            let fix = "give the disk an `image_family` or an `image_id`";
            diagnostics.warn(declaration.span_of("boot_disk"), "the boot disk is empty, so nothing will boot", fix);
        }
        let subnet = declarations.spec_behind::<Subnet>(instance.subnet.as_ref());
        if let (Some(ip), Some(subnet)) = (instance.private_ip, subnet)
            && let Some(fault) = address_fault(ip, &subnet.cidrs)
        {
            let fix = "choose an address in the subnet, past its first three and before its last";
            diagnostics.error(declaration.span_of("private_ip"), fault, fix);
        }
        // The network of an existing subnet is not known here, but the subnet itself is in one.
        let Some(network) = subnet.map_or(instance.subnet.as_ref(), |subnet| subnet.network.as_ref()) else { continue };
        let ip = instance.private_ip.map(|ip| ("private_ip", ip.to_string()));
        let hostname = instance.hostname.as_deref().map(|name| ("hostname", short_hostname(name).to_owned()));
        for (field, value) in ip.into_iter().chain(hostname) {
            if let Some(holder) = holders.insert((network, field, value.clone()), &declaration.key) {
                let message = format!("{holder} has the `{field}` {value} too");
                diagnostics.error(declaration.span_of(field), message, "give each instance in a network its own");
            }
        }
    }
}

fn address_fault(ip: Ipv4Addr, ranges: &[Ipv4Net]) -> Option<String> {
    let first = ranges.first()?;
    match ranges.iter().find(|range| range.contains(&ip)) {
        None => Some(format!("{ip} is outside the subnet's range, {first}")),
        Some(range) if ip.to_bits() - range.network().to_bits() < 3 || ip == range.broadcast() => {
            Some(format!("the cloud keeps {ip} for itself"))
        }
        Some(_) => None,
    }
}
