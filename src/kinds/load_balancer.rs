use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use jiff::SignedDuration;

use super::{Definition, Draft, Draw, address, grammar, subnet, target_group};
use crate::model::{
    Attribute, Capacity, ChangeMode, Facts, FieldChange, Fields, Key, Kind, Link, Object, Shape, Spec, Usage, Value,
};
use crate::source::{Content, Item, Table};

pub const KIND: Kind = Kind::new("load_balancer", "balancer");
pub const DEFINITION: Definition = Definition {
    attributes: &[Attribute::new(IP, Shape::Address), Attribute::new("listeners.*.ip", Shape::Address)],
    ..Definition::of(KIND, read)
};

pub const IP: &str = "ip";
pub const ADDRESS: &str = "address";

const MOST_LISTENERS: usize = 100;
const PORTS: RangeInclusive<u64> = 1..=65535;

#[derive(Debug)]
pub struct LoadBalancer {
    /// With one, it is internal.
    pub subnet: Option<Link>,
    /// A reserved address for all listeners. Without one, each is given its own.
    pub address: Option<Link>,
    /// By name.
    pub listeners: BTreeMap<String, Listener>,
    pub target_groups: Vec<(Link, HealthCheck)>,
}

#[derive(Debug)]
pub struct Listener {
    pub protocol: String,
    pub port: u64,
    pub target_port: u64,
    pub ip: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HealthCheck {
    pub port: u64,
    /// With one, it is made over HTTP.
    pub path: Option<String>,
    /// In seconds.
    pub interval: u64,
    pub timeout: u64,
    pub healthy_threshold: u64,
    pub unhealthy_threshold: u64,
}

impl HealthCheck {
    pub const FIELDS: [&str; 6] = [
        "health_check.port",
        "health_check.path",
        "health_check.interval",
        "health_check.timeout",
        "health_check.healthy_threshold",
        "health_check.unhealthy_threshold",
    ];

    /// With the cloud's defaults.
    pub fn on(port: u64) -> Self {
        Self { port, path: None, interval: 2, timeout: 1, healthy_threshold: 2, unhealthy_threshold: 2 }
    }

    pub fn fields(&self) -> Fields {
        let [port, path, interval, timeout, healthy, unhealthy] = Self::FIELDS;
        Fields::default()
            .with(port, self.port)
            .with_some(path, self.path.clone())
            .with(interval, format!("{}s", self.interval))
            .with(timeout, format!("{}s", self.timeout))
            .with(healthy, self.healthy_threshold)
            .with(unhealthy, self.unhealthy_threshold)
    }

    /// The inverse of [`Self::fields`].
    pub fn from_fields(fields: &Fields) -> Option<Self> {
        let [port, path, interval, timeout, healthy, unhealthy] = Self::FIELDS;
        let seconds = |name| fields.text(name)?.strip_suffix('s')?.parse().ok();
        Some(Self {
            port: fields.integer(port)?,
            path: fields.text(path).map(str::to_owned),
            interval: seconds(interval)?,
            timeout: seconds(timeout)?,
            healthy_threshold: fields.integer(healthy)?,
            unhealthy_threshold: fields.integer(unhealthy)?,
        })
    }
}

impl Listener {
    /// As a member of the field `listeners`.
    pub fn record(&self, name: &str) -> Value {
        let fields = Fields::default().with("name", name).with("protocol", self.protocol.as_str());
        Value::Record(fields.with("port", self.port).with("target_port", self.target_port))
    }
}

/// Each listener of an external one without an `address` is given its own.
pub fn usage(fields: &Fields) -> Usage {
    let is_dynamic = fields.get("subnet").is_none() && fields.get(ADDRESS).is_none();
    let addresses = if is_dynamic { fields.members("listeners").count() as f64 } else { 0.0 };
    let usage = Usage { capacity: Capacity { addresses, ..Capacity::default() }, ..Usage::of(KIND.name, Some(1.0)) };
    if addresses > 0.0 { usage.and(address::KIND.name, Some(addresses)) } else { usage }
}

impl Spec for LoadBalancer {
    fn fields(&self) -> Fields {
        let check = self.target_groups.first().map(|(_, check)| check);
        let is_uneven = self.target_groups.iter().any(|(_, other)| Some(other) != check);
        Fields::default()
            .with_some("subnet", self.subnet.clone())
            .with_some(ADDRESS, self.address.clone())
            .with_some("listeners", Value::set(self.listeners.iter().map(|(name, it)| it.record(name))))
            .with_some("target_groups", Value::set(self.target_groups.iter().map(|(group, _)| group.clone())))
            .followed_by(check.map(HealthCheck::fields).unwrap_or_default())
            .with_some("health_check", is_uneven.then_some("differs between its target groups"))
    }

    fn usage(&self, fields: &Fields) -> Usage {
        usage(fields)
    }

    /// Its `ip` is that of the listener with the lowest port.
    fn facts(&self) -> Facts {
        let first = self.listeners.values().min_by_key(|listener| listener.port);
        let each = self.listeners.iter().map(|(name, it)| (format!("listeners.{name}.{IP}"), it.ip.clone()));
        each.chain([(IP.to_owned(), first.and_then(|listener| listener.ip.clone()))]).collect()
    }

    /// A listener keeps its address for as long as it keeps its name.
    fn loses(&self, fact: &str, changes: &[FieldChange], _: bool) -> bool {
        let first = |listeners: &Option<Value>| {
            let records = Value::members(listeners.as_ref()).filter_map(Value::record);
            records.map(|it| (it.get("port").cloned(), it.get("name").cloned())).min().map(|(_, name)| name)
        };
        let has_new_first = FieldChange::find(changes, "listeners").is_some_and(|it| first(&it.old) != first(&it.new));
        let is_moved = FieldChange::find(changes, ADDRESS).is_some();
        fact.ends_with(IP) && (is_moved || (fact == IP && has_new_first && self.address.is_none()))
    }

    fn remarks(&self, _: &Key, live: &Object, changes: &[FieldChange], effect: ChangeMode) -> Vec<String> {
        let (kept, is_moved) =
            (self.facts(), effect == ChangeMode::Replace || FieldChange::find(changes, ADDRESS).is_some());
        let own = live.facts.iter().filter(|(name, _)| *name != IP && live.fields.get(ADDRESS).is_none());
        let lost = own.filter(|(name, _)| is_moved || !kept.contains_key(*name));
        lost.map(|(name, ip)| format!("the address {ip} ({name}) will be given up")).collect()
    }

    fn clash(&self, _: Kind, other: &Fields) -> Option<String> {
        let address = self.address.as_ref().filter(|address| other.holds(address))?;
        Some(format!("it already uses {}", Value::from(address.clone())))
    }
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
    let (mut subnet, mut address) = (None, None);
    match table.either(&["subnet", ADDRESS]) {
        Some(item) if item.key == ADDRESS => address = draft.refer_alone(item, address::KIND),
        Some(item) => subnet = draft.refer(item, subnet::KIND),
        None => {}
    }
    draft.draws.extend(subnet.clone().map(|pool| Draw { pool, is_exact: false }));
    let listeners = table.require("listeners", "[{ port = 80 }]").map(read_listeners).unwrap_or_default();
    let groups = match table.either(&["target_group", "target_groups"]) {
        Some(item) if item.key == "target_group" => draft.refer(item, target_group::KIND).into_iter().collect(),
        Some(item) => draft.refer_to_each(item, target_group::KIND),
        None => {
            table.report_missing("target_group", "add `target_group = \"NAME\"`, or several in `target_groups`");
            Vec::new()
        }
    };
    let default = HealthCheck::on(listeners.values().min_by_key(|it| it.port).map_or(0, |it| it.target_port));
    table.suggest_for("health_check", &["healthcheck", "health_checks"]);
    let check = table.get("health_check").and_then(|item| read_health_check(item, &default)).unwrap_or(default);
    Arc::new(LoadBalancer {
        subnet: subnet.map(Link::Resource),
        address: address.map(Link::Resource),
        listeners,
        target_groups: groups.into_iter().map(|group| (Link::Resource(group), check.clone())).collect(),
    })
}

fn read_listeners(list: Item<'_>) -> BTreeMap<String, Listener> {
    let mut listeners: BTreeMap<String, Listener> = BTreeMap::new();
    let Some(items) = list.known().and_then(|list| list.list()) else { return listeners };
    if items.is_empty() || items.len() > MOST_LISTENERS {
        list.error(format!("there are {} listeners", items.len()), format!("give 1 to {MOST_LISTENERS}"));
        return listeners;
    }
    for (item, (name, new)) in items.into_iter().filter_map(|item| Some((item, read_listener(item)?))) {
        if listeners.values().any(|old| (old.port, &old.protocol) == (new.port, &new.protocol)) {
            item.error(format!("there is a listener on {} port {} already", new.protocol, new.port), "keep one");
        } else if listeners.insert(name.clone(), new).is_some() {
            item.error(format!("there is a listener \"{name}\" already"), "give each a `name` of its own");
        }
    }
    listeners
}

fn read_listener(item: Item<'_>) -> Option<(String, Listener)> {
    let mut table = item.table()?;
    let port = table.require("port", "80").and_then(|item| read_within(item.known()?, PORTS));
    let target_port = table.get("target_port").map_or(port, |item| read_within(item.known()?, PORTS));
    let protocol = table.get("protocol").map_or(Some("tcp"), |item| item.known()?.choice(&["tcp", "udp"]));
    let name = table.get("name").and_then(|item| grammar::Names::NARROW.read(item.known()?));
    table.expect_repetition();
    table.finish("the listener");
    let listener = Listener { protocol: protocol?.to_owned(), port: port?, target_port: target_port?, ip: None };
    Some((name.unwrap_or_else(|| format!("{}-{}", listener.protocol, listener.port)), listener))
}

fn read_health_check(item: Item<'_>, default: &HealthCheck) -> Option<HealthCheck> {
    let mut table = item.table()?;
    let mut number = |key, range, default| table.get(key).and_then(|item| read_within(item, range)).unwrap_or(default);
    let check = HealthCheck {
        port: number("port", PORTS, default.port),
        healthy_threshold: number("healthy_threshold", 2..=10, default.healthy_threshold),
        unhealthy_threshold: number("unhealthy_threshold", 2..=10, default.unhealthy_threshold),
        path: table.get("path").and_then(read_path),
        interval: table.get("interval").and_then(read_seconds).unwrap_or(default.interval),
        timeout: table.get("timeout").and_then(read_seconds).unwrap_or(default.timeout),
    };
    if check.timeout >= check.interval {
        let message = format!("the timeout of {}s is not below the interval of {}s", check.timeout, check.interval);
        item.error(message, "raise `interval`, or lower `timeout`");
    }
    table.finish("the health check");
    Some(check)
}

fn read_within(item: Item<'_>, range: RangeInclusive<u64>) -> Option<u64> {
    let number = item.positive_integer()?;
    if range.contains(&number) {
        return Some(number);
    }
    item.reject(format!("`{}` cannot be {number}", item.key), format!("use {} to {}", range.start(), range.end()))
}

fn read_seconds(item: Item<'_>) -> Option<u64> {
    let time = match item.readable()?.content() {
        Content::Text(_) => item.keyword()?.parse::<SignedDuration>().ok(),
        _ => None,
    };
    let seconds = time.filter(|time| time.subsec_nanos() == 0).and_then(|time| time.as_secs().try_into().ok());
    seconds.filter(|seconds| (1..=300).contains(seconds)).or_else(|| {
        item.reject(format!("`{}` takes whole seconds with their unit", item.key), "write it from \"1s\" to \"5m\"")
    })
}

fn read_path(item: Item<'_>) -> Option<String> {
    let path = item.text()?;
    if path.starts_with('/') && path.len() <= 255 && grammar::is_made_of(&path.to_ascii_lowercase(), "/-_.~%?:@+") {
        return Some(path.to_owned());
    }
    item.reject(
        format!("\"{path}\" cannot be the path of a health check"),
        "start it with `/`, and leave out spaces and , = [ ] { }, which `yc` would read as more settings",
    )
}
