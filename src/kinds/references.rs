//! How a kind's reader refers to other resources. With a reference come the order and the checks between resources.

use super::{Bond, Draft, Reference, grammar};
use crate::model::{Found, Key, Kind, Link, Spread, ZONE, is_slug};
use crate::source::{Content, Item, suggestion};

impl Draft<'_> {
    /// Reads a reference by logical name. `kind.name` is taken too.
    pub fn refer(&mut self, item: Item<'_>, kind: Kind) -> Option<Key> {
        let key = read_key(item, kind)?;
        match self.surroundings.roster.find(&key) {
            Found::Table(Spread::Repeated(members)) => item.reject(
                format!("{key} is repeated, and `{}` takes one {kind}", item.key),
                match members.first() {
                    Some(first) => format!("name a member, such as \"{first}\" or \"{}-{{{{ each.key }}}}\"", key.name),
                    None => "give it a member, and name that".to_owned(),
                },
            ),
            Found::Table(Spread::SwitchedOff) => item.reject(
                format!("{key} is switched off by its `when`"),
                format!("give this the same `when`, or write \"{{{{ '{}' if CONDITION else none }}}}\"", key.name),
            ),
            Found::Table(Spread::Unknowable) => None,
            Found::One | Found::Nothing => Some(self.record(key, item)),
        }
    }

    /// Reads a list of references, in which a table's name means all its members. Sorted, and each once.
    pub fn refer_to_each(&mut self, list: Item<'_>, kind: Kind) -> Vec<Key> {
        let items = list.known().and_then(|list| list.list()).unwrap_or_default();
        let mut keys: Vec<_> = items.into_iter().flat_map(|item| self.refer_to_members(item, kind)).collect();
        keys.sort();
        keys.dedup();
        keys
    }

    /// As [`Self::refer`], for a target that serves one user, in that user's zone.
    pub fn occupy(&mut self, item: Item<'_>, kind: Kind) -> Option<Key> {
        let key = self.refer_alone(item, kind)?;
        self.agree(ZONE, self.key.clone(), key.clone());
        Some(key)
    }

    /// As [`Self::refer`], for a target that serves one user.
    pub fn refer_alone(&mut self, item: Item<'_>, kind: Kind) -> Option<Key> {
        let key = self.refer(item, kind)?;
        self.references.last_mut()?.bond = Bond::Exclusive;
        Some(key)
    }

    /// As [`Self::refer`], for a reference that can be filled in after both resources are made.
    pub fn refer_loosely(&mut self, item: Item<'_>, kind: Kind) -> Option<Key> {
        let key = self.refer(item, kind)?;
        self.references.last_mut()?.bond = Bond::Loose;
        Some(key)
    }

    /// A reference, or `{ id = "..." }` for an object that is never read, and so needs no right to list its kind.
    pub fn link(&mut self, item: Item<'_>, kind: Kind) -> Option<Link> {
        if !matches!(item.content(), Content::Table(_)) {
            return self.refer(item, kind).map(Link::Resource);
        }
        let mut table = item.table()?;
        let id = table.require("id", "\"...\"").and_then(|item| grammar::cloud_id(item.known()?));
        table.finish(&format!("`{}`", item.key));
        id.map(Link::Id)
    }

    pub fn is_existing(&self, key: &Key) -> bool {
        self.surroundings.roster.member(key).is_some_and(|member| member.is_existing)
    }

    pub fn file_has_any(&self, kind: Kind) -> bool {
        self.surroundings.roster.kinds.get(kind.name).is_some_and(|it| it.members.len() + it.tables.len() > 0)
    }

    /// Reads a list of `kind.name`.
    pub(super) fn refer_to_any(&mut self, list: Item<'_>) -> Vec<Key> {
        let kinds = &self.surroundings.roster.kinds;
        let kind_of = |item: Item<'_>| {
            let text = item.known()?.keyword()?;
            let Some((kind, _)) = text.split_once('.') else {
                let fix = "write `kind.name`, as in \"disk.data\"";
                return item.reject(format!("\"{text}\" does not say its kind"), fix);
            };
            let names = || self.dialect().definitions().map(|it| it.kind.name).collect::<Vec<_>>();
            kinds.get(kind).or_else(|| item.reject(format!("unknown kind `{kind}`"), suggestion(kind, &names())))
        };
        let items = list.known().and_then(|list| list.list()).unwrap_or_default();
        let typed: Vec<_> = items.into_iter().filter_map(|item| Some((item, kind_of(item)?.kind))).collect();
        typed.into_iter().flat_map(|(item, kind)| self.refer_to_members(item, kind)).collect()
    }

    fn refer_to_members(&mut self, item: Item<'_>, kind: Kind) -> Vec<Key> {
        let Some(key) = read_key(item, kind) else { return Vec::new() };
        match self.surroundings.roster.find(&key) {
            Found::Table(Spread::Repeated(members)) => {
                members.iter().map(|member| self.record(kind.key(member), item)).collect()
            }
            Found::Table(Spread::SwitchedOff | Spread::Unknowable) => Vec::new(),
            Found::One | Found::Nothing => vec![self.record(key, item)],
        }
    }

    fn record(&mut self, key: Key, item: Item<'_>) -> Key {
        self.references.push(Reference { to: key.clone(), span: item.span().clone(), bond: Bond::Plain });
        key
    }
}

/// A name that the file no longer declares.
pub(super) fn read_former_key(item: Item<'_>, kind: Kind) -> Option<Key> {
    Some(read_key(item, kind)?).filter(|key| is_slug(&key.name)).or_else(|| {
        item.reject("this cannot have been a resource's name", format!("give the NAME of the former `[{kind}.NAME]`"))
    })
}

fn read_key(item: Item<'_>, kind: Kind) -> Option<Key> {
    let text = item.known()?.keyword()?;
    match text.split_once('.') {
        None => Some(kind.key(text)),
        Some((prefix, name)) if prefix == kind.name => Some(kind.key(name)),
        Some(_) => item.reject(
            format!("`{}` takes the name of a `[{kind}.NAME]`, not \"{text}\"", item.key),
            "write the NAME of one in this file",
        ),
    }
}
