//! One object as the `[kind.name]` table that would make it. A field has the name of its key, with a few exceptions.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::text::{Table, literal};
use super::{Heading, Inventory};
use crate::kinds::grammar::{LONGEST_NAME, is_made_of, is_word};
use crate::kinds::instance::SSH_KEYS;
use crate::kinds::origin::{IMAGE_FAMILY, IMAGE_ID};
use crate::kinds::{dns_record, dns_zone, find_private_key, instance, role_binding};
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
const SECRET_WORDS: [&str; 7] = ["pass", "pwd", "secret", "token", "key", "auth", "cred"];

pub struct Writer<'a> {
    pub inventory: &'a Inventory,
    pub heading: &'a Heading,
    /// Of all that the file declares, by id.
    pub keys: &'a BTreeMap<String, Key>,
    pub zone: Option<&'a str>,
    /// The names and contents of user data files.
    pub files: Vec<(String, String)>,
    /// The values of secret variables.
    pub secrets: Table,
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
                (_, Value::Secret(secret)) => self.metadata(&mut table, object, key, field, secret.expose()),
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
            Value::Text(text) => literal(text),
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

    /// A stack file gets committed, so it holds only what cannot well be a secret.
    fn metadata(&mut self, table: &mut Table, object: &Object, key: &Key, field: &str, text: &str) {
        let Some(name) = field.strip_prefix("metadata.").or((field == "ssh_public_key").then_some(SSH_KEYS)) else {
            let file = format!("{}.{}.user-data", self.heading.stem, key.name);
            put(table, "user_data_file", literal(&file));
            return self.files.push((file, text.to_owned()));
        };
        // `ssh_public_key` drops a key's comment, and without user data it brings its own.
        let is_exact = |(user, public): &(&str, &str)| {
            let is_bare = public.split(' ').count() == 2 && !public.contains(char::is_control);
            name == SSH_KEYS && is_bare && *user != "root" && object.fields.get("user_data").is_some()
        };
        if let Some((user, public)) = text.split_once(':').filter(is_exact) {
            table.extend((user != "yc-user").then(|| ("ssh_username".to_owned(), literal(user))));
            return put(table, "ssh_public_key", literal(public));
        }
        let lower = name.to_ascii_lowercase();
        let is_word = text.len() <= 16 && is_made_of(text, "-_.") && !SECRET_WORDS.iter().any(|it| lower.contains(it));
        if is_word || text.trim().is_empty() || (name == SSH_KEYS && find_private_key(text).is_none()) {
            return nest(table, "metadata", name, literal(text));
        }
        let mut variable = format!("{}_{lower}", key.name).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if variable.starts_with(|c: char| c.is_ascii_digit()) {
            variable.insert(0, 'x');
        }
        while self.secrets.contains_key(&variable) {
            variable.push('_');
        }
        nest(table, "metadata", name, format!("{{{{ var.{variable} }}}}").into());
        self.secrets.insert(variable, text.into());
    }

    /// A value that is the address of something in the file follows that.
    fn record(&self, table: &mut Table, object: &Object) {
        put(table, "name", literal(relative_name(self.inventory, object)));
        let holder = |ip: &str| {
            let facts =
                [("address", PUBLIC_IP, "ip"), ("load_balancer", "ip", "ip"), ("instance", PUBLIC_IP, PUBLIC_IP)];
            facts.into_iter().chain([("instance", PRIVATE_IP, PRIVATE_IP)]).find_map(|(kind, fact, attribute)| {
                let has_it = |id: &String| self.inventory.objects.get(id)?.facts.get(fact).map(|it| it == ip);
                let mut holders =
                    self.keys.iter().filter(|(id, key)| key.kind.name == kind && has_it(id) == Some(true));
                let name = &holders.next().filter(|_| holders.next().is_none())?.1.name;
                let is_plain = is_word(name, "_", LONGEST_NAME);
                let member = if is_plain { format!(".{name}") } else { format!("['{name}']") };
                Some(Json::from(format!("{{{{ {kind}{member}.{attribute} }}}}")))
            })
        };
        for value in table.get_mut("values").and_then(Json::as_array_mut).into_iter().flatten() {
            if let Some(expression) = value.as_str().and_then(holder) {
                *value = expression;
            }
        }
        singular(table, "values", "value");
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

fn put(table: &mut Table, key: &str, value: Json) {
    table.insert(key.to_owned(), value);
}

fn nest(table: &mut Table, outer: &str, key: &str, value: Json) {
    if let Json::Object(inner) = table.entry(outer).or_insert(json!({})) {
        put(inner, key, value);
    }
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
    for listener in table.get_mut("listeners").and_then(Json::as_array_mut).into_iter().flatten() {
        let (port, protocol) = (listener["port"].clone(), listener["protocol"].as_str().unwrap_or_default());
        let defaults = json!({ "name": format!("{protocol}-{port}"), "protocol": "tcp", "target_port": port });
        listener.as_object_mut().into_iter().for_each(|it| it.retain(|key, value| defaults[key] != *value));
    }
}
