//! A listing, summed by stack, project or owner.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use super::amounts::{self, exact, number};
use super::coverage::moment;
use super::listing::cells;
use super::{OwnedListing, Report, Rows};
use crate::audit::Total;
use crate::model::Identity;

const COLUMNS: [&str; 19] = [
    "provider",
    "scope",
    "project",
    "stack",
    "owner",
    "stacks",
    "objects",
    "cores",
    "memory_gib",
    "disk_gib",
    "addresses",
    "created_at",
    "expires_at",
    "currency",
    "monthly_cost",
    "cost_so_far",
    "hourly_cost",
    "known_monthly_cost",
    "known_cost_so_far",
];
const FIRST_COST: usize = 14;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    Stack,
    Project,
    Owner,
}

/// The first five columns, as far as they set a group apart, and the currency, since two never add up.
pub(super) type Group<'a> = ([Option<&'a str>; 5], Option<&'a str>);

impl Grouping {
    pub const ALL: [Self; 3] = [Self::Stack, Self::Project, Self::Owner];

    pub fn word(self) -> &'static str {
        match self {
            Self::Stack => "stack",
            Self::Project => "project",
            Self::Owner => "owner",
        }
    }

    fn hidden(self) -> &'static [&'static str] {
        match self {
            Self::Stack => &["stacks"],
            Self::Project => &["provider", "scope", "stack", "owner", "expires_at"],
            Self::Owner => &["provider", "scope", "project", "stack", "expires_at"],
        }
    }
}

pub struct TotalListing<'a> {
    pub listing: OwnedListing<'a>,
    pub by: Grouping,
}

impl<'a> TotalListing<'a> {
    /// Each with its stacks.
    pub(super) fn totals(&self) -> BTreeMap<Group<'a>, (Total, BTreeSet<[&'a str; 5]>)> {
        let mut totals: BTreeMap<_, (Total, BTreeSet<_>)> = BTreeMap::new();
        for (place, entry, estimate) in self.listing.items() {
            let Some(Identity { project, stack, owner }) = entry.identity() else { continue };
            let whole = [place.provider.as_str(), place.scope(), project, stack, owner];
            let parts = std::array::from_fn(|at| Some(whole[at]).filter(|_| !self.by.hidden().contains(&COLUMNS[at])));
            let (total, stacks) = totals.entry((parts, place.currency())).or_default();
            total.add(entry, &estimate);
            stacks.insert(whole);
        }
        totals
    }

    fn records(&self) -> impl Iterator<Item = (Vec<Json>, Total)> {
        self.totals().into_iter().map(|((parts, currency), (total, stacks))| {
            let Total { capacity, estimate, .. } = &total;
            let mut record: Vec<_> = parts.map(Json::from).into();
            record.extend([stacks.len(), total.objects].map(Json::from));
            record.extend([capacity.cores, capacity.memory_gib, capacity.disk_gib, capacity.addresses].map(number));
            record.extend([total.since, total.expires_at()].map(|time| json!(time.map(moment))));
            record.push(json!(currency));
            record.extend([&estimate.monthly(), &estimate.so_far, &estimate.hourly].map(exact));
            record.extend(
                [estimate.monthly().known, estimate.so_far.known].map(|it| json!(currency.map(|_| number(it)))),
            );
            (record, total)
        })
    }
}

impl Report for TotalListing<'_> {
    fn text(&self) -> String {
        let row = |(record, Total { estimate, .. }): (Vec<Json>, Total)| {
            let mut row = cells(&COLUMNS[..FIRST_COST], record);
            row.extend([&estimate.monthly(), &estimate.so_far].map(amounts::cell));
            row
        };
        let rows = Rows { header: &COLUMNS[..FIRST_COST + 2], cells: self.records().map(row).collect() };
        let mut hidden = self.by.hidden().to_vec();
        hidden.extend(["provider", "scope"].into_iter().filter(|_| !self.listing.found.coverage.is_wide));
        self.listing.footer(rows.to_text(&hidden))
    }

    fn json(&self) -> Json {
        let total = |(record, total): (Vec<Json>, Total)| {
            let unknown = ("unknown_costs", json!(total.estimate.hourly.unknown));
            COLUMNS.into_iter().zip(record).chain([unknown]).collect::<Json>()
        };
        let mut document = self.listing.document();
        document["by"] = json!(self.by.word());
        document["totals"] = self.records().map(total).collect();
        document
    }

    fn rows(&self) -> Rows {
        Rows { header: &COLUMNS, cells: self.records().map(|(record, _)| cells(&COLUMNS, record)).collect() }
    }
}
