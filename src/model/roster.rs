//! The names that a file declares, once its repeated tables are counted out.

use std::collections::BTreeMap;

use super::{Key, Kind};

/// Something that an expression may read from a resource.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    /// May be dotted, with `*` for a part that varies.
    pub name: &'static str,
    /// The fact behind it, where that has another name.
    pub fact: Option<&'static str>,
    pub shape: Shape,
}

/// What an attribute looks like, so that an expression can be checked before its value is known.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Word,
    /// Text of which nothing is known, so that it may be meant for a number.
    Digits,
    Zone,
    Address,
    Range,
    Host,
    Domain,
}

impl Attribute {
    pub const fn new(name: &'static str, shape: Shape) -> Self {
        Self { name, fact: None, shape }
    }
}

#[derive(Debug, Default)]
pub struct Roster {
    pub kinds: BTreeMap<&'static str, Names>,
}

/// Those of one kind.
#[derive(Debug)]
pub struct Names {
    pub kind: Kind,
    pub attributes: Vec<Attribute>,
    /// One may be written inside another resource, whose name its own then starts with.
    pub can_be_inline: bool,
    pub members: BTreeMap<String, Member>,
    /// The tables that do not stand for one resource of their own name.
    pub tables: BTreeMap<String, Spread>,
}

#[derive(Debug)]
pub struct Member {
    /// Its `each.key`.
    pub key: Option<serde_json::Value>,
    pub is_existing: bool,
}

#[derive(Debug)]
pub enum Spread {
    Repeated(Vec<String>),
    SwitchedOff,
    /// A mistake keeps its members from being known.
    Unknowable,
}

pub enum Found<'a> {
    One,
    Table(&'a Spread),
    Nothing,
}

impl Roster {
    /// From `kind.name`.
    pub fn parse_key(&self, address: &str) -> Option<Key> {
        let (kind, name) = address.split_once('.')?;
        Some(self.kinds.get(kind)?.kind.key(name))
    }

    pub fn member(&self, key: &Key) -> Option<&Member> {
        self.kinds.get(key.kind.name)?.members.get(&key.name)
    }

    /// An inline resource is found on trust. The check of references has the last word.
    pub fn find(&self, key: &Key) -> Found<'_> {
        let Some(names) = self.kinds.get(key.kind.name) else { return Found::Nothing };
        if names.members.contains_key(&key.name) {
            return Found::One;
        }
        if let Some(spread) = names.tables.get(&key.name) {
            return Found::Table(spread);
        }
        let hosts = || self.kinds.values().filter(|it| (it.kind == key.kind) != names.can_be_inline);
        for (end, _) in key.name.match_indices('-') {
            let start = &key.name[..end];
            let mut tables = hosts().chain([names]).filter_map(|it| it.tables.get(start));
            if let Some(spread) = tables.find(|it| matches!(it, Spread::Unknowable)) {
                return Found::Table(spread);
            }
            if names.can_be_inline && hosts().any(|it| it.members.contains_key(start)) {
                return Found::One;
            }
        }
        Found::Nothing
    }
}
