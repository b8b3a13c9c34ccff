//! Every object that carries an earmark identity, or every one that does not.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use super::amounts::{self, UNKNOWN, exact, number};
use super::coverage::moment;
use super::records::cell;
use super::text::{CAUTION, PLAIN, count, line};
use super::{Gathered, LongList, Report, Rows, Searched};
use crate::audit::{Entry, Estimate, Holder};

const COLUMNS: [&str; 22] = [
    "provider",
    "scope",
    "project",
    "stack",
    "owner",
    "resource",
    "kind",
    "id",
    "name",
    "zone",
    "status",
    "created_at",
    "expires_at",
    "reference",
    "cores",
    "memory_gib",
    "disk_gib",
    "addresses",
    "currency",
    "hourly_cost",
    "monthly_cost",
    "cost_so_far",
];
const SHOWN: [&str; 12] = [
    "reference",
    "provider",
    "scope",
    "kind",
    "id",
    "name",
    "zone",
    "status",
    "created_at",
    "expires_at",
    "monthly_cost",
    "cost_so_far",
];

#[derive(Clone, Copy)]
pub struct OwnedListing<'a> {
    pub found: &'a Gathered<Entry>,
    pub is_unowned: bool,
}

impl<'a> OwnedListing<'a> {
    pub(super) fn items(self) -> impl Iterator<Item = (&'a Searched, &'a Entry, Estimate)> {
        let listed = self.found.iter().filter(move |(_, entry)| entry.identity().is_none() == self.is_unowned);
        listed.map(move |(place, it)| (place, it, Estimate::of(it, place.prices.as_ref(), self.found.coverage.now)))
    }

    /// Those that a listing of what is owned has to leave out.
    fn damaged(self) -> usize {
        self.found.iter().filter(|(_, entry)| matches!(entry.holder, Holder::Damaged(_))).count()
    }

    pub(super) fn document(self) -> Json {
        let mut document = self.found.coverage.json();
        document["damaged"] = json!(self.damaged());
        document
    }

    pub(super) fn footer(self, table: String) -> String {
        let mut by_currency: BTreeMap<_, Estimate> = BTreeMap::new();
        let (mut objects, mut dates) = (0, BTreeSet::new());
        for (place, _, estimate) in self.items() {
            *by_currency.entry(place.currency()).or_default() += &estimate;
            dates.extend(place.prices.as_ref().and_then(|prices| prices.as_of.as_deref()));
            objects += 1;
        }
        let mut text = if table.is_empty() { table } else { table + "\n" };
        text += &self.found.coverage.text(&count(objects, if self.is_unowned { "unowned object" } else { "object" }));
        let dates = dates.into_iter().collect::<Vec<_>>().join(" and ");
        let basis = if dates.is_empty() { dates } else { format!(", at the prices of {dates}") };
        text.extend(by_currency.iter().map(|(currency, estimate)| sum(*currency, estimate, &basis)));
        if self.damaged() > 0 {
            let place = if self.is_unowned { "Among them" } else { "Left out" };
            let objects = count(self.damaged(), "object");
            text +=
                &line(CAUTION, format!("{place}: {objects} with damaged labels. `earmark audit` says what is wrong."));
        }
        text
    }
}

fn sum(currency: Option<&str>, estimate: &Estimate, basis: &str) -> String {
    if currency.is_none() {
        return line(PLAIN, "Costs are unknown where the provider has no `prices`.");
    }
    let [monthly, so_far] = [&estimate.monthly(), &estimate.so_far].map(|cost| amounts::phrase(cost, currency));
    let unknown = estimate.hourly.unknown.iter().cloned().collect::<Vec<_>>().join(", ");
    let unknown = if unknown.is_empty() { unknown } else { format!(" Not known: {unknown}.") };
    line(PLAIN, format!("Estimates{basis}: {monthly} a month, and {so_far} so far.{unknown}"))
}

fn record(place: &Searched, entry: &Entry, estimate: &Estimate) -> [Json; COLUMNS.len()] {
    let (identity, capacity) = (entry.identity(), entry.usage.capacity);
    [
        json!(place.provider),
        json!(place.scope),
        json!(identity.map(|it| &it.project)),
        json!(identity.map(|it| &it.stack)),
        json!(identity.map(|it| &it.owner)),
        json!(entry.resource()),
        json!(entry.kind),
        json!(entry.id),
        json!(entry.name),
        json!(entry.zone),
        json!(entry.status),
        json!(entry.created_at().map(moment)),
        json!(entry.expires_at().map(moment)),
        json!(entry.reference(&place.provider, place.scope())),
        number(capacity.cores),
        number(capacity.memory_gib),
        number(capacity.disk_gib),
        number(capacity.addresses),
        json!(place.currency()),
        exact(&estimate.hourly),
        exact(&estimate.monthly()),
        exact(&estimate.so_far),
    ]
}

impl Report for OwnedListing<'_> {
    fn text(&self) -> String {
        let row = |(place, entry, estimate): (&Searched, &Entry, Estimate)| {
            let (provider, scope) = (&place.provider, place.scope());
            let stack = || entry.identity().map(|it| format!("{}/{}.?", it.reference(provider, scope), entry.kind));
            vec![
                entry.reference(provider, scope).or_else(stack).unwrap_or_default(),
                provider.clone(),
                scope.to_owned(),
                entry.kind.clone(),
                entry.id.clone(),
                entry.name.clone(),
                entry.zone.clone().unwrap_or_default(),
                entry.status.to_string(),
                entry.created_at().map(moment).unwrap_or_default(),
                entry.expires_at().map(moment).unwrap_or_default(),
                amounts::cell(&estimate.monthly()),
                amounts::cell(&estimate.so_far),
            ]
        };
        let mut hidden = match (self.is_unowned, self.found.coverage.is_wide) {
            (false, _) => vec!["provider", "scope", "kind"],
            (true, false) => vec!["reference", "provider", "scope"],
            (true, true) => vec!["reference"],
        };
        hidden.extend(self.items().all(|(_, entry, _)| entry.expires_at().is_none()).then_some("expires_at"));
        self.footer(Rows { header: &SHOWN, cells: self.items().map(row).collect() }.to_text(&hidden))
    }

    fn json(&self) -> Json {
        self.document()
    }

    fn long_list(&self) -> Option<LongList<'_>> {
        let resource = |(place, entry, estimate): (&Searched, &Entry, Estimate)| {
            let mut resource: Json = COLUMNS.into_iter().zip(record(place, entry, &estimate)).collect();
            let products = entry.usage.products.iter().map(|it| (&it.name, it.quantity.map_or(Json::Null, number)));
            resource["products"] = products.collect();
            resource["unknown_costs"] = json!(estimate.hourly.unknown);
            resource
        };
        Some(("resources", Box::new(self.items().map(resource))))
    }

    fn rows(&self) -> Rows {
        let row = |(place, entry, estimate)| cells(&COLUMNS, record(place, entry, &estimate));
        Rows { header: &COLUMNS, cells: self.items().map(row).collect() }
    }
}

/// A spreadsheet would add up an empty cost as zero.
pub(super) fn cells(header: &[&str], record: impl IntoIterator<Item = Json>) -> Vec<String> {
    let shown = |(column, value): (&&str, Json)| {
        if value.is_null() && column.contains("cost") { UNKNOWN.to_owned() } else { cell(&value) }
    };
    header.iter().zip(record).map(shown).collect()
}
