//! The order in which a file's resources can be created.

use std::collections::{BTreeMap, HashSet};

use super::expand::Reading;
use super::resources::REFERENCE_BYTES;
use crate::kinds::{Bond, Declaration, Declarations, Draw};
use crate::model::{Key, ZONE, Zone, graph};
use crate::source::Diagnostics;

/// Each declaration after all that it needs, with the resources that it lets go first although it does not name them.
pub fn sort<'a>(declarations: &'a Declarations, reading: &Reading<'_>) -> Vec<(&'a Declaration, Vec<Key>)> {
    let all = declarations.all();
    let needs_of = |with_loose: bool| -> Vec<Vec<_>> {
        let targets = |declaration: &Declaration| {
            let references = declaration.references.iter().filter(|it| with_loose || it.bond != Bond::Loose);
            references.filter_map(|reference| declarations.position(&reference.to)).collect()
        };
        all.iter().map(targets).collect()
    };
    let needs = needs_of(true);
    let mut yields = exact_draws_first(all, &needs, reading);
    yields.iter_mut().zip(all).for_each(|(more, declaration)| more.extend(pending_host(declaration, declarations)));
    let sort = |mut needs: Vec<Vec<_>>| {
        needs.iter_mut().zip(&yields).for_each(|(needed, more)| needed.extend(more));
        graph::sort(&needs)
    };

    let sorted = Some(sort(needs)).filter(|it| it.cycles.is_empty()).unwrap_or_else(|| sort(needs_of(false)));
    // The members of a table share their span, and their cycles.
    let mut seen = HashSet::new();
    let distinct = sorted.cycles.iter().filter(|cycle| seen.insert(cycle.last().map(|&last| &all[last].span)));
    distinct.for_each(|cycle| report_cycle(cycle, all, reading.diagnostics));
    let entry = |at: usize| (&all[at], yields[at].iter().map(|&first| all[first].key.clone()).collect());
    sorted.order.into_iter().map(entry).collect()
}

/// The resource whose zone this one shares, if that zone has yet to be worked out.
fn pending_host(declaration: &Declaration, declarations: &Declarations) -> Option<usize> {
    let Some(Zone::Of(host)) = &declaration.resource()?.zone else { return None };
    declarations.get(host)?.resource()?.pending.get(ZONE).and(declarations.position(host))
}

/// A resource that takes any address from a pool could be given the very one that another asks for, so it waits.
fn exact_draws_first(all: &[Declaration], needs: &[Vec<usize>], reading: &Reading<'_>) -> Vec<Vec<usize>> {
    let mut exact: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (position, declaration) in all.iter().enumerate() {
        for Draw { pool, .. } in declaration.draws.iter().filter(|draw| draw.is_exact) {
            exact.entry(pool).or_default().push(position);
        }
    }
    // What an exact draw itself waits for cannot wait for one, or there might be a cycle.
    let mut goes_first = vec![false; all.len()];
    let mut pending: Vec<_> = exact.values().flatten().copied().collect();
    while let Some(position) = pending.pop() {
        if !std::mem::replace(&mut goes_first[position], true) {
            pending.extend(&needs[position]);
        }
    }
    let rivals = |(declaration, goes_first): (&Declaration, bool)| {
        let pools = declaration.draws.iter().filter(|_| !goes_first).filter_map(|draw| exact.get(&draw.pool));
        let size = pools.clone().map(Vec::len).sum::<usize>() * REFERENCE_BYTES;
        let is_afforded = size > 0 && reading.afford(&declaration.span, |budget| budget.spend_bytes(size)).is_some();
        pools.filter(|_| is_afforded).flatten().copied().collect()
    };
    all.iter().zip(goes_first).map(rivals).collect()
}

fn report_cycle(cycle: &[usize], all: &[Declaration], diagnostics: &Diagnostics) {
    let (Some(&first), Some(&last)) = (cycle.first(), cycle.last()) else { return };
    let path: Vec<_> = cycle.iter().chain([&first]).map(|&position| all[position].key.to_string()).collect();
    let closing = all[last].references.iter().find(|reference| reference.to == all[first].key);
    diagnostics.error(
        closing.map_or(&all[last].span, |reference| &reference.span),
        format!("these wait for each other: {}", path.join(" -> ")),
        "remove one of the references",
    );
}
