//! A listing in Prometheus's text format.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::amounts::number;
use super::text::clean;
use super::{Gathered, Grouping, OwnedListing, TotalListing};
use crate::audit::{Entry, Total};
use crate::model::{Cost, Identity};

const GIB: f64 = (1 << 30) as f64;
const OF_A_STACK: [&str; 5] = ["provider", "scope", "project", "stack", "owner"];

type Measure = fn(&Total, Timestamp) -> Option<f64>;

const MEASURES: [(&str, &str, Measure); 6] = [
    ("stack_cores", "Cores of its instances, stopped ones included.", |it, _| Some(it.capacity.cores)),
    ("stack_memory_bytes", "Memory of its instances.", |it, _| Some(it.capacity.memory_gib * GIB)),
    ("stack_disk_bytes", "Size of its disks.", |it, _| Some(it.capacity.disk_gib * GIB)),
    ("stack_public_addresses", "Its reserved and dynamic public addresses.", |it, _| Some(it.capacity.addresses)),
    ("stack_age_seconds", "Age of its oldest object.", |it, now| {
        Some(now.duration_since(it.since?).as_secs().max(0) as f64)
    }),
    ("stack_expiry_timestamp_seconds", "When all of it will have expired.", |it, _| {
        Some(it.expires_at()?.as_second() as f64)
    }),
];

type Price = fn(&Total) -> Cost;

const COSTS: [(&str, &str, Price); 2] = [
    ("stack_estimated_monthly_cost", "Estimate for 720 hours", |it| it.estimate.monthly()),
    ("stack_estimated_cost_so_far", "Estimate since its objects were made", |it| it.estimate.so_far.clone()),
];

pub fn metrics(found: &Gathered<Entry>) -> String {
    let (coverage, mut text) = (&found.coverage, String::new());
    let mut gauge = |name: &str, help: &str, samples: &mut dyn Iterator<Item = (String, f64)>| {
        text += &format!("# HELP earmark_{name} {help}\n# TYPE earmark_{name} gauge\n");
        let value = |it: f64| if it.is_finite() { number(it).to_string() } else { "NaN".to_owned() };
        text.extend(samples.map(|(labels, it)| format!("earmark_{name}{labels} {}\n", value(it))));
    };
    let scopes = || coverage.scopes.iter().map(|it| (labels(&OF_A_STACK, [it.provider.as_str(), it.scope()]), it));
    let help = "1 if every scope and kind was read. Otherwise the other figures may be too low.";
    gauge("listing_complete", help, &mut [(String::new(), coverage.is_complete().into())].into_iter());
    gauge(
        "scope_complete",
        "1 if every kind was read.",
        &mut scopes().map(|(labels, it)| (labels, it.faults.is_empty().into())),
    );
    let mut times = scopes().filter_map(|(labels, it)| Some((labels, it.listed_at?.as_second() as f64)));
    gauge("scope_listed_timestamp_seconds", "When it was listed.", &mut times);

    let (mut owned, mut unowned) = (BTreeMap::new(), BTreeMap::new());
    for (place, entry) in found.iter() {
        let (provider, scope, kind, status) =
            (place.provider.as_str(), place.scope(), entry.kind.as_str(), entry.status.to_string());
        let count = match entry.identity() {
            Some(Identity { project, stack, owner }) => {
                let names = [&OF_A_STACK[..], &["kind", "status"]].concat();
                owned.entry(labels(&names, [provider, scope, project, stack, owner, kind, &status]))
            }
            None => unowned.entry(labels(&["provider", "scope", "kind"], [provider, scope, kind])),
        };
        *count.or_insert(0.0) += 1.0;
    }
    gauge("stack_objects", "Objects that a stack owns.", &mut owned.into_iter());
    gauge("unowned_objects", "Objects that no stack owns.", &mut unowned.into_iter());

    let totals = TotalListing { listing: OwnedListing { found, is_unowned: false }, by: Grouping::Stack }.totals();
    let stacks = || {
        totals.iter().map(|((parts, currency), (total, _))| (parts.map(Option::unwrap_or_default), *currency, total))
    };
    for (name, help, measure) in MEASURES {
        let mut samples =
            stacks().filter_map(|(parts, _, it)| Some((labels(&OF_A_STACK, parts), measure(it, coverage.now)?)));
        gauge(name, help, &mut samples);
    }
    let names = [&OF_A_STACK[..], &["currency"]].concat();
    for (name, help, price) in COSTS {
        let costs = || {
            stacks()
                .map(|(parts, currency, it)| (labels(&names, parts.into_iter().chain(currency)), currency, price(it)))
        };
        // A sum would take a missing sample for zero.
        let mut whole = costs().map(|(labels, _, cost)| (labels, cost.exact().unwrap_or(f64::NAN)));
        gauge(name, &format!("{help}; NaN where a part is unknown."), &mut whole);
        let mut known = costs().filter_map(|(labels, currency, cost)| currency.map(|_| (labels, cost.known)));
        gauge(&format!("{name}_known"), &format!("{help}, of the parts that are known."), &mut known);
    }
    text
}

fn labels<'a>(names: &[&str], values: impl IntoIterator<Item = &'a str>) -> String {
    let pair = |(name, value): (&&str, &str)| {
        format!("{name}=\"{}\"", clean(value).replace('\\', "\\\\").replace('"', "\\\""))
    };
    format!("{{{}}}", names.iter().zip(values).map(pair).collect::<Vec<_>>().join(","))
}
