//! The settings of a resource that wait for the cloud. A reader sees nothing in them, so they are gathered here.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Bond, Draft, Reference};
use crate::model::{Fields, Key, Roster, Value, ZONE};
use crate::source::{Content, Item, Node, Span, Table};

/// Keys that are short for a list of one, with that list's field.
const SINGULARS: [(&str, &str); 2] = [("value", "values"), ("cidr", "cidrs")];

#[derive(Default)]
pub(super) struct Waiting {
    /// As given, here or in the parent.
    pub zone: Option<Node>,
    /// No key is short for another.
    pub keeps_names: bool,
    /// The tables of inline resources, which wait for themselves.
    handed_over: Vec<Span>,
    fields: Fields,
    /// By `kind.name`.
    reads: BTreeMap<String, Span>,
}

impl Draft<'_> {
    /// A template file's text, for the field of that name.
    pub(super) fn render(&mut self, field: &str, item: Item<'_>, path: &Path, template: &str) -> Node {
        let node = self.surroundings.expressions.render(item, path, template);
        self.waiting.note(field, &node);
        node
    }

    /// A fact of another resource, once it is known.
    pub fn fact(&mut self, key: &Key, name: &str, item: Item<'_>) -> Option<String> {
        self.waiting.reads.entry(key.to_string()).or_insert_with(|| item.span().clone());
        self.surroundings.expressions.fact(key, name)
    }
}

impl Waiting {
    pub fn hand_over(&mut self, item: Item<'_>) -> Self {
        self.handed_over.push(item.span().clone());
        Self { zone: self.zone.clone(), ..Self::default() }
    }

    /// The pending fields, and what they name.
    pub fn conclude(&mut self, table: &Table<'_>, roster: &Roster) -> (Fields, Vec<Reference>) {
        table.items().for_each(|item| self.note(item.key, item.node));
        if let Some(zone) = self.zone.take() {
            self.note(ZONE, &zone);
        }
        let Self { fields, reads, .. } = std::mem::take(self);
        let reads: BTreeMap<_, _> =
            reads.into_iter().filter_map(|(to, at)| Some((roster.parse_key(&to)?, at))).collect();
        (fields, reads.into_iter().map(|(to, span)| Reference { to, span, bond: Bond::Plain }).collect())
    }

    fn note(&mut self, field: &str, node: &Node) {
        match &node.content {
            Content::Table(_) if self.handed_over.contains(&node.span) => {}
            Content::Table(entries) => {
                entries.iter().for_each(|entry| self.note(&format!("{field}.{}", entry.key), &entry.node));
            }
            content if is_pending(content) => {
                let shown = self.as_written(content, &node.span);
                match SINGULARS.iter().find(|(singular, _)| *singular == field && !self.keeps_names) {
                    Some((_, plural)) => self.fields.set(plural, shown),
                    None => self.fields.set(field, shown),
                }
            }
            _ => {}
        }
    }

    fn as_written(&mut self, content: &Content, span: &Span) -> Value {
        match content {
            Content::Pending(addresses) => {
                for address in addresses {
                    self.reads.entry(address.clone()).or_insert_with(|| span.clone());
                }
                Value::Pending
            }
            Content::Secret(inner) if is_pending(inner) => self.as_written(inner, span),
            Content::Secret(_) | Content::Other(_) => Value::Unknown,
            Content::Text(text) => text.as_str().into(),
            Content::Bool(flag) => (*flag).into(),
            Content::Integer(number) => u64::try_from(*number).map_or_else(|_| number.to_string().into(), Value::from),
            Content::Float(number) => number.to_string().into(),
            Content::List(nodes) => Value::Set(nodes.iter().map(|it| self.as_written(&it.content, &it.span)).collect()),
            Content::Table(entries) => Value::Record(entries.iter().fold(Fields::default(), |fields, entry| {
                fields.with(&entry.key, self.as_written(&entry.node.content, &entry.node.span))
            })),
        }
    }
}

fn is_pending(content: &Content) -> bool {
    match content {
        Content::Pending(_) => true,
        Content::Secret(inner) => is_pending(inner),
        Content::List(nodes) => nodes.iter().any(|node| is_pending(&node.content)),
        Content::Table(entries) => entries.iter().any(|entry| is_pending(&entry.node.content)),
        _ => false,
    }
}
