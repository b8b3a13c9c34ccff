//! All that one scope was seen to hold, kind by kind.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Entry, Holder};
use crate::kinds::{nat_gateway, route_table};
use crate::model::{Identity, InUse, Kind, Object, Usage};

#[derive(Default, Serialize, Deserialize)]
pub struct Inventory {
    /// The kinds that the cloud has, whether or not they were searched.
    pub offered: Vec<String>,
    pub sections: Vec<Section>,
}

#[derive(Serialize, Deserialize)]
pub struct Section {
    pub kind: String,
    listed: i64,
    /// Otherwise, there may be more.
    pub is_whole: bool,
    /// The kinds that were read in full with it. Some settings show only beside another kind.
    pub beside: Vec<String>,
    /// Without what the cloud made by itself.
    pub entries: Vec<Entry>,
}

/// How far a stack's `ttl` has run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Term {
    /// With its latest expiry.
    Over(Timestamp),
    /// Every expiry is past, but this many objects have none, and so a reap leaves the whole stack.
    OverInPart(Timestamp, usize),
}

impl Section {
    pub fn listed_at(&self) -> Timestamp {
        Timestamp::from_second(self.listed).unwrap_or_default()
    }
}

impl Inventory {
    /// `read` are those of `searched` that were listed in full.
    pub fn of(objects: &[Object], offered: &[Kind], searched: &[Kind], read: &[Kind], now: Timestamp) -> Self {
        let names = |kinds: &[Kind]| kinds.iter().map(Kind::to_string).collect::<Vec<_>>();
        let in_use = InUse::among(objects);
        let section = |kind: &Kind| {
            let own = objects.iter().filter(|object| object.kind == *kind && !object.cloud_made);
            let mut entries: Vec<_> = own.map(|object| Entry::new(object, billed(object, &in_use, read))).collect();
            entries.sort_by(|a, b| a.order().cmp(&b.order()));
            let (listed, is_whole) = (now.as_second(), read.contains(kind));
            Section { kind: kind.to_string(), listed, is_whole, beside: names(read), entries }
        };
        Self { offered: names(offered), sections: searched.iter().map(section).collect() }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.sections.iter().flat_map(|section| &section.entries)
    }

    pub fn section(&self, kind: &str) -> Option<&Section> {
        self.sections.iter().find(|section| section.kind == kind)
    }

    /// Of the stacks whose time is up, as a reap judges it. That takes a listing without gaps.
    pub fn terms(&self, now: Timestamp) -> BTreeMap<Identity, Term> {
        let mut expiries: BTreeMap<&Identity, Vec<_>> = BTreeMap::new();
        for (identity, entry) in self.entries().filter_map(|entry| Some((entry.identity()?, entry))) {
            expiries.entry(identity).or_default().push(entry.expires_at());
        }
        for entry in self.entries() {
            let Holder::Damaged(parts) = &entry.holder else { continue };
            let is_nearly = |Identity { project, stack, owner }: &Identity| {
                parts.iter().zip([project, stack, owner]).filter(|(part, whole)| part.as_ref() == Some(whole)).count()
                    == 2
            };
            expiries.iter_mut().filter(|(it, _)| is_nearly(it)).for_each(|(_, times)| times.push(entry.expires_at()));
        }
        let term = |(identity, times): (&Identity, Vec<Option<Timestamp>>)| {
            let latest = *times.iter().flatten().max().filter(|latest| **latest < now)?;
            let term = match times.iter().filter(|time| time.is_none()).count() {
                0 => Term::Over(latest),
                without => Term::OverInPart(latest, without),
            };
            Some((identity.clone(), term))
        };
        expiries.into_iter().filter(|_| self.sections.iter().all(|it| it.is_whole)).filter_map(term).collect()
    }
}

fn billed(object: &Object, in_use: &InUse<'_>, read: &[Kind]) -> Usage {
    // Only a route tells whether a gateway is paid for.
    if object.kind == nat_gateway::KIND && !read.contains(&route_table::KIND) {
        return Usage::of(object.kind.name, None);
    }
    in_use.usage(object)
}
