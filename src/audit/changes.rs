//! What came, went or changed between two listings of a scope.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::Timestamp;

use super::{Entry, Inventory, Section};
use crate::model::PUBLIC_IP;

#[derive(Default)]
pub struct Comparison {
    /// The oldest listing that was compared with.
    pub since: Option<Timestamp>,
    /// The kinds that no earlier listing has.
    pub first_seen: Vec<String>,
    pub movements: Vec<Movement>,
}

pub struct Movement {
    pub verb: &'static str,
    /// As it is now, or as it last was.
    pub entry: Entry,
    pub before: Option<Entry>,
    pub differences: Vec<Difference>,
}

/// Of a set, only the members that went and came.
pub struct Difference {
    pub field: String,
    pub old: Vec<String>,
    pub new: Vec<String>,
}

/// A kind that was not read in full is left out, since nothing of it can be said to have gone.
pub fn compare(old: &Inventory, new: &Inventory) -> Comparison {
    let mut comparison = Comparison::default();
    for section in new.sections.iter().filter(|section| section.is_whole) {
        let Some(earlier) = old.section(&section.kind) else {
            comparison.first_seen.push(section.kind.clone());
            continue;
        };
        comparison.since = comparison.since.into_iter().chain([earlier.listed_at()]).min();
        comparison.movements.extend(movements(earlier, section));
    }
    comparison
}

fn movements(old: &Section, new: &Section) -> Vec<Movement> {
    let by_id: HashMap<_, _> = old.entries.iter().map(|entry| (&entry.id, entry)).collect();
    let present: HashSet<_> = new.entries.iter().map(|entry| &entry.id).collect();
    let role = |entry: &Entry| Some((entry.identity()?.clone(), entry.resource()?));
    let gone = || old.entries.iter().filter(|entry| !present.contains(&entry.id));
    let mut vacant: BTreeMap<_, _> = gone().filter_map(|entry| Some((role(entry)?, entry))).collect();
    let (mut movements, mut replaced) = (Vec::new(), HashSet::new());
    for entry in &new.entries {
        let before = by_id.get(&entry.id).copied().or_else(|| vacant.remove(&role(entry)?));
        let differences = before.map(|it| differences(it, entry, old.beside == new.beside)).unwrap_or_default();
        let verb = match before {
            None => "came",
            Some(before) if before.id != entry.id => "replaced",
            Some(_) if differences.is_empty() => continue,
            Some(_) => "changed",
        };
        replaced.extend(before.map(|it| &it.id));
        movements.push(Movement { verb, entry: entry.clone(), before: before.cloned(), differences });
    }
    let went = |entry: &Entry| Movement { verb: "went", entry: entry.clone(), before: None, differences: Vec::new() };
    movements.extend(gone().filter(|entry| !replaced.contains(&entry.id)).map(went));
    movements
}

fn differences(old: &Entry, new: &Entry, were_listed_alike: bool) -> Vec<Difference> {
    let (old_head, new_head) = (head(old), head(new));
    let mut fields: BTreeMap<&str, [BTreeSet<&String>; 2]> = BTreeMap::new();
    for (side, (head, entry)) in [(&old_head, old), (&new_head, new)].into_iter().enumerate() {
        for (field, value) in head.iter().chain(&entry.settings) {
            fields.entry(field).or_default()[side].insert(value);
        }
    }
    // A reference to another kind shows only where that kind was listed too, as does whether an address is dynamic.
    let may_be_apparent = |field: &str, sides: &[BTreeSet<&String>; 2]| {
        let is_in_head = old_head.iter().chain(&new_head).any(|(name, _)| name == field);
        !were_listed_alike && !is_in_head && (sides.iter().any(BTreeSet::is_empty) || field.ends_with(PUBLIC_IP))
    };
    let only_in = |side: &BTreeSet<&String>, other| side.difference(other).map(|&it| it.clone()).collect();
    let differing = fields.iter().filter(|(field, sides)| sides[0] != sides[1] && !may_be_apparent(field, sides));
    differing
        .map(|(field, [old, new])| Difference {
            field: (*field).to_owned(),
            old: only_in(old, new),
            new: only_in(new, old),
        })
        .collect()
}

fn head(entry: &Entry) -> Vec<(String, String)> {
    let fields = [
        ("id", Some(entry.id.clone())),
        ("name", Some(entry.name.clone())),
        ("zone", entry.zone.clone()),
        ("status", Some(entry.status.to_string())),
        ("stack", entry.identity().map(ToString::to_string)),
        ("resource", entry.resource()),
        ("expires_at", entry.expires_at().map(|time| time.to_string())),
        ("protect", Some(entry.is_protected.to_string())),
    ];
    fields.into_iter().filter_map(|(field, value)| Some((field.to_owned(), value?))).collect()
}
