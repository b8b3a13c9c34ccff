//! All that one scope was seen to hold, kind by kind.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Entry, Holder};
use crate::kinds::{address, nat_gateway, route_table};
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

    /// The stacks that a reap would take, each with its latest expiry. Only a listing without gaps can tell.
    pub fn expired(&self, now: Timestamp) -> BTreeMap<Identity, Timestamp> {
        let mut expiries: BTreeMap<&Identity, Vec<_>> = BTreeMap::new();
        for (identity, entry) in self.entries().filter_map(|entry| Some((entry.identity()?, entry))) {
            expiries.entry(identity).or_default().push(entry.expires_at());
        }
        for entry in self.entries() {
            let Holder::Damaged { parts, names_the_tool: true } = &entry.holder else { continue };
            let nearly = expiries.iter_mut().filter(|(it, _)| it.is_nearly(parts.each_ref().map(Option::as_deref)));
            nearly.for_each(|(_, times)| times.push(entry.expires_at()));
        }
        let end = |(identity, times): (&Identity, Vec<Option<Timestamp>>)| {
            let latest = times.into_iter().collect::<Option<Vec<_>>>()?.into_iter().max()?;
            (latest < now).then(|| (identity.clone(), latest))
        };
        expiries.into_iter().filter_map(end).collect()
    }

    pub fn is_whole(&self) -> bool {
        self.sections.iter().all(|section| section.is_whole)
    }
}

/// What cannot be told without a kind that was not read is unknown.
fn billed(object: &Object, in_use: &InUse<'_>, read: &[Kind]) -> Usage {
    let mut usage = in_use.usage(object);
    // Only a route tells whether a gateway is paid for.
    if object.kind == nat_gateway::KIND && !read.contains(&route_table::KIND) {
        usage = Usage::of(object.kind.name, None);
    }
    // Its address may be a reserved one, which counts by itself.
    if object.kind != address::KIND && !read.contains(&address::KIND) {
        usage.products.iter_mut().filter(|it| it.name == address::KIND.name).for_each(|it| it.quantity = None);
        usage.capacity.addresses = 0.0;
    }
    usage
}
