//! One object as the `[kind.name]` table that would make it. A field has the name of its key, with a few exceptions.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::expressions::Expressions;
use super::metadata::Private;
use super::text::{Table, literal, nest, put};
use super::{Heading, Inventory};
use crate::kinds::grammar::{LONGEST_NAME, is_made_of, is_word};
use crate::kinds::origin::{IMAGE_FAMILY, IMAGE_ID};
use crate::kinds::{dns_record, dns_zone, instance, role_binding};
use crate::model::{Key, Link, Object, PRIVATE_IP, PUBLIC_IP, Value, ZONE, gib, mark};

/// As `kind.field=value`, with the value as a plan shows it.
const DEFAULTS: &[&str] = &[
    "disk.type=\"network-hdd\"",
    "instance.platform=\"standard-v3\"",
    "instance.core_fraction=100",
    "instance.state=\"running\"",
    "address.reserved=true",
    "disk.empty=true",
    "dns_record.type=\"A\"",
    "dns_record.ttl=300",
    "load_balancer.health_check.interval=\"2s\"",
    "load_balancer.health_check.timeout=\"1s\"",
    "load_balancer.health_check.healthy_threshold=2",
    "load_balancer.health_check.unhealthy_threshold=2",
];
const OF_AN_INTERFACE: [&str; 5] = ["subnet", "security_groups", PRIVATE_IP, PUBLIC_IP, "address"];

pub struct Writer<'a> {
    pub inventory: &'a Inventory,
    pub heading: &'a Heading,
    /// Of all that the file declares, by id.
    pub keys: &'a BTreeMap<String, Key>,
    pub zone: Option<&'a str>,
    pub private: Private<'a>,
    pub expressions: Expressions<'a>,
    /// Of the table that was written last.
    pub remarks: Vec<String>,
}

impl Writer<'_> {
    pub fn owned(&mut self, object: &Object, key: &Key) -> Table {
        let mut table = self.head(object, key);
        for (field, value) in object.fields.iter() {
            let is_default = DEFAULTS.contains(&format!("{}.{field}={value}", object.kind).as_str());
            match (field, value) {
                _ if is_default || matches!(value, Value::Unknown | Value::Bool(false)) => {}
                ("ssh_username", _) => {}
                (_, Value::Secret(secret)) => self.private.write(&mut table, object, key, field, secret.expose()),
                _ => match field.split_once('.') {
                    Some(("disks", device)) => nest(&mut table, "disks", device, json!({ "disk": self.value(value) })),
                    Some((outer, inner)) => nest(&mut table, outer, inner, self.value(value)),
                    None => put(&mut table, field, self.value(value)),
                },
            }
        }
        match object.kind.name {
            "subnet" => singular(&mut table, "cidrs", "cidr"),
            "disk" => keep_one_origin(&mut table),
            "instance" => gather_interfaces(&mut table),
            "target_group" => _ = table.entry("instances").or_insert(json!([])),
            "load_balancer" => shorten_balancer(&mut table),
            "route_table" => self.routes(&mut table, object),
            "dns_record" => self.record(&mut table, object),
            "service_account" => {
                let bindings = self.inventory.of_kind(role_binding::KIND).filter(|it| it.uses.contains(&object.id));
                let roles: Vec<_> = bindings.map(|binding| literal(&binding.name)).collect();
                table.extend((!roles.is_empty()).then(|| ("roles".to_owned(), roles.into())));
            }
            _ => {}
        }
        table
    }

    fn head(&mut self, object: &Object, key: &Key) -> Table {
        let mut table = Table::new();
        if object.is_protected() {
            put(&mut table, "protect", true.into());
        }
        if object.kind.is_part() {
            return table;
        }
        if !object.name.is_empty() && object.name != self.heading.identity.default_name(&key.name) {
            put(&mut table, "name", literal(&object.name));
        }
        if !object.description.is_empty() {
            put(&mut table, "description", literal(&object.description));
        }
        // F-Layer's own labels say nothing once it has let go.
        for (label, value) in
            object.labels.iter().filter(|(it, _)| !mark::is_reserved(it) && !it.starts_with("flayer-"))
        {
            if is_word(label, "-_", LONGEST_NAME) && value.len() <= LONGEST_NAME && is_made_of(value, "-_") {
                nest(&mut table, "labels", label, value.as_str().into());
            } else {
                self.remarks.push(format!("a file cannot spell its label `{label}`, which stays on the object"));
            }
        }
        if let Some(zone) = object.zone.as_deref().filter(|it| Some(*it) != self.zone && object.kind != instance::KIND)
        {
            put(&mut table, ZONE, literal(zone));
        }
        table
    }

    fn value(&self, value: &Value) -> Json {
        match value {
            Value::Bool(flag) => (*flag).into(),
            Value::Integer(number) => (*number).into(),
            Value::Size(bytes) if bytes.is_multiple_of(1 << 30) => (bytes >> 30).into(),
            Value::Size(bytes) => gib(*bytes).into(),
            Value::Text(text) | Value::Data(text) => literal(text),
            Value::Link(Link::Resource(key)) => literal(&key.name),
            Value::Link(Link::Id(id)) => self.keys.get(id).map_or(json!({ "id": literal(id) }), |it| literal(&it.name)),
            Value::Set(members) => members.iter().map(|member| self.value(member)).collect(),
            Value::Record(fields) => {
                let port = |value: &Json| value.as_str()?.parse::<u16>().ok().map(Json::from);
                let entry = |(name, value): (&str, Json)| {
                    (name.to_owned(), port(&value).filter(|_| name == "ports").unwrap_or(value))
                };
                Json::Object(fields.iter().map(|(name, value)| entry((name, self.value(value)))).collect())
            }
            Value::Unknown | Value::Pending | Value::Secret(_) => "".into(),
        }
    }

    fn record(&self, table: &mut Table, object: &Object) {
        put(table, "name", literal(relative_name(self.inventory, object)));
        for value in items(table, "values") {
            if let Some(expression) = value.as_str().and_then(|ip| self.expressions.of_a_record(ip)) {
                *value = expression;
            }
        }
        singular(table, "values", "value");
    }

    fn routes(&mut self, table: &mut Table, object: &Object) {
        for hop in items(table, "routes").filter_map(|route| route.get_mut("next_hop")) {
            if let Some(expression) = hop.as_str().and_then(|ip| self.expressions.of_a_hop(object, ip)) {
                *hop = expression;
            }
        }
    }
}

/// A record's name within its zone, where the zone's domain is known.
pub fn relative_name<'a>(inventory: &Inventory, record: &'a Object) -> &'a str {
    let zone = record.uses.first().and_then(|id| inventory.objects.get(id)).filter(|_| record.kind == dns_record::KIND);
    match zone.and_then(|zone| record.name.strip_suffix(zone.facts.get(dns_zone::DOMAIN)?)) {
        Some("") => "@",
        rest => rest.and_then(|rest| rest.strip_suffix('.')).unwrap_or(&record.name),
    }
}

fn items<'a>(table: &'a mut Table, key: &str) -> impl Iterator<Item = &'a mut Json> {
    table.get_mut(key).and_then(Json::as_array_mut).into_iter().flatten()
}

fn singular(table: &mut Table, many: &str, one: &str) {
    if let Some([only]) = table.get(many).and_then(Json::as_array).map(Vec::as_slice) {
        let (only, at) = (only.clone(), table.keys().position(|key| key == many).unwrap_or_default());
        table.shift_remove(many);
        table.shift_insert(at, one.to_owned(), only);
    }
}

/// The cloud tells an image in several ways, and a file in one.
fn keep_one_origin(table: &mut Table) {
    let best = ["image", IMAGE_FAMILY, IMAGE_ID].into_iter().find(|key| table.get(*key).is_some_and(Json::is_string));
    table.retain(|key, _| !key.starts_with("image") || Some(key.as_str()) == best);
}

/// From the keys of the first interface, and `interfaces = { "1.subnet" = ... }`.
fn gather_interfaces(table: &mut Table) {
    let Some(Json::Object(others)) = table.shift_remove("interfaces") else { return };
    let first = OF_AN_INTERFACE.iter().filter_map(|key| Some(((*key).to_owned(), table.shift_remove(*key)?)));
    let mut all = BTreeMap::from([("0", first.collect::<Table>())]);
    for (path, value) in &others {
        let (index, key) = path.split_once('.').unwrap_or_default();
        put(all.entry(index).or_default(), key, value.clone());
    }
    put(table, "interfaces", all.into_values().collect());
}

fn shorten_balancer(table: &mut Table) {
    singular(table, "target_groups", "target_group");
    for listener in items(table, "listeners") {
        let (port, protocol) = (listener["port"].clone(), listener["protocol"].as_str().unwrap_or_default());
        let defaults = json!({ "name": format!("{protocol}-{port}"), "protocol": "tcp", "target_port": port });
        listener.as_object_mut().into_iter().for_each(|it| it.retain(|key, value| defaults[key] != *value));
    }
}
