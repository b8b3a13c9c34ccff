//! An IP address of something in the file is written as an expression, so that it follows its holder.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::{Inventory, links};
use crate::kinds::grammar::{LONGEST_NAME, is_word};
use crate::kinds::{address, instance, load_balancer};
use crate::model::{Key, Kind, Link, Object, PRIVATE_IP, PUBLIC_IP, Value};

/// The kind, its fact and what expressions call that. The more lasting holder comes first.
const HOLDERS: [(Kind, &str, &str); 4] = [
    (address::KIND, PUBLIC_IP, "ip"),
    (load_balancer::KIND, "ip", "ip"),
    (instance::KIND, PUBLIC_IP, PUBLIC_IP),
    (instance::KIND, PRIVATE_IP, PRIVATE_IP),
];

pub struct Expressions<'a> {
    inventory: &'a Inventory,
    /// Of all that the file declares, by id.
    keys: &'a BTreeMap<String, Key>,
    /// The ids of each route table and of an instance that it has been made to wait for.
    hops: Vec<(String, &'a str)>,
}

impl<'a> Expressions<'a> {
    pub fn new(inventory: &'a Inventory, keys: &'a BTreeMap<String, Key>) -> Self {
        Self { inventory, keys, hops: Vec::new() }
    }

    pub fn of_a_record(&self, ip: &str) -> Option<Json> {
        HOLDERS
            .into_iter()
            .find_map(|(kind, fact, attribute)| self.spell(only(self.holders(kind, fact, ip))?, attribute))
    }

    /// `None` too where the instance waits for the table, as it does if its own subnet uses that.
    pub fn of_a_hop(&mut self, table: &Object, ip: &str) -> Option<Json> {
        // Other networks may use the same range.
        let is_near = |holder: &&Object| match holder.fields.get("subnet") {
            Some(Value::Link(Link::Id(id))) => {
                self.inventory.objects.get(id).is_some_and(|it| it.fields.get("network") == table.fields.get("network"))
            }
            _ => false,
        };
        let holder = only(self.holders(instance::KIND, PRIVATE_IP, ip).filter(is_near))?;
        if self.waits_for(&holder.id, &table.id) {
            return None;
        }
        self.hops.push((table.id.clone(), &holder.id));
        self.spell(holder, PRIVATE_IP)
    }

    fn holders(&self, kind: Kind, fact: &str, ip: &str) -> impl Iterator<Item = &'a Object> {
        let holds = move |it: &&Object| self.keys.contains_key(&it.id) && it.facts.get(fact).is_some_and(|it| it == ip);
        self.inventory.of_kind(kind).filter(holds)
    }

    fn waits_for(&self, id: &str, other: &str) -> bool {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![id]);
        while let Some(id) = pending.pop() {
            if seen.insert(id) && self.inventory.wants_to_own(id) {
                pending.extend(self.inventory.objects.get(id).into_iter().flat_map(links::of).map(|it| it.1));
                pending.extend(self.hops.iter().filter(|(table, _)| table == id).map(|(_, holder)| *holder));
            }
        }
        seen.contains(other)
    }

    fn spell(&self, holder: &Object, attribute: &str) -> Option<Json> {
        let Key { kind, name } = self.keys.get(&holder.id)?;
        let member = if is_word(name, "_", LONGEST_NAME) { format!(".{name}") } else { format!("['{name}']") };
        Some(format!("{{{{ {kind}{member}.{attribute} }}}}").into())
    }
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}
