//! The names that prices are given under, and the kinds that each measure of an allocation counts.

use super::{
    Dialect, address, catalog, disk, dns_zone, image, implied, instance, load_balancer, nat_gateway, route_table,
    snapshot,
};
use crate::model::{Kind, Measure};
use crate::source::suggestion;

const MACHINES: [&str; 3] = ["cores", "memory", "flavor"];
const BILLED: [Kind; 8] = [
    disk::KIND,
    snapshot::KIND,
    image::KIND,
    address::KIND,
    nat_gateway::KIND,
    load_balancer::KIND,
    dns_zone::KIND,
    implied::ROUTER,
];

pub fn kinds_counted_by(measure: Measure) -> Vec<Kind> {
    match measure {
        Measure::Cores | Measure::Memory => vec![instance::KIND],
        Measure::Disk => vec![disk::KIND],
        Measure::Addresses => vec![address::KIND, instance::KIND, load_balancer::KIND],
        // A route table decides whether a gateway is billed.
        Measure::Cost => [&BILLED[..], &[instance::KIND, route_table::KIND]].concat(),
    }
}

/// How to mend a name, in lower case, that no product has. Without a catalog, the cloud names its flavors and disk types.
pub fn misspelling(product: &str, Dialect { has_catalog, described, .. }: &Dialect) -> Option<String> {
    if !described.is_empty() {
        let names: Vec<_> = described.iter().map(|definition| definition.kind.name).collect();
        return (!names.contains(&product)).then(|| suggestion(product, &names));
    }
    let parts: Vec<_> = product.split('/').collect();
    let instead = |at: usize, choices: &[&str]| {
        let whole = |choice: &&str| [&parts[..at], &[choice], &parts[at + 1..]].concat().join("/");
        match crate::source::closest(parts[at], choices.iter().copied()) {
            Some(meant) => format!("did you mean `{}`?", whole(&meant)),
            None => suggestion(parts[at], choices),
        }
    };
    let only = |at: usize, choices: &[&str]| (!choices.contains(parts.get(at)?)).then(|| instead(at, choices));
    let ends = |at: usize| (parts.len() > at).then(|| format!("did you mean `{}`?", parts[..at].join("/")));
    // The cloud adds types and generations, so only a near miss is taken for a slip.
    let near = |at: usize, known: &[&str]| {
        let stem = |name: &str| name.split("-v").next().unwrap_or_default().to_owned();
        let given = stem(parts.get(at)?);
        let distance = known.iter().map(|name| strsim::osa_distance(&stem(name), &given)).min()?;
        (1..=2).contains(&distance).then(|| instead(at, known))
    };
    let families: Vec<_> = MACHINES.into_iter().chain(BILLED.map(|kind| kind.name)).collect();
    only(0, &families).or_else(|| match parts[0] {
        _ if parts.contains(&"") => Some("put one name between two slashes, and none at the end".to_owned()),
        "cores" | "memory" | "flavor" | "disk" if !has_catalog => None,
        "cores" => (near(1, &catalog::platforms()).or_else(|| only(2, &["5", "20", "50", "100"])))
            .or_else(|| only(3, &["preemptible"]).or_else(|| ends(4))),
        "memory" => near(1, &catalog::platforms()).or_else(|| only(2, &["preemptible"])).or_else(|| ends(3)),
        "flavor" => Some("this cloud has no flavors: price `cores` and `memory`".to_owned()),
        "disk" => {
            let in_full = parts.get(1).and_then(|it| disk::TYPES.iter().find(|name| **name == format!("network-{it}")));
            in_full
                .map(|name| format!("did you mean `disk/{name}`?"))
                .or_else(|| near(1, disk::TYPES))
                .or_else(|| ends(2))
        }
        "address" | "nat_gateway" => only(1, &["idle"]).or_else(|| ends(2)),
        _ => ends(1),
    })
}
