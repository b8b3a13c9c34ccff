//! The order in which a file's resources can be created.

use std::collections::BTreeMap;

use crate::kinds::{Declaration, Declarations, Draw, security_group};
use crate::model::{Key, graph};
use crate::source::Diagnostics;

/// Each declaration after all that it needs, with the resources that it lets go first although it does not name them.
pub fn sort<'a>(declarations: &'a Declarations, diagnostics: &Diagnostics) -> Vec<(&'a Declaration, Vec<Key>)> {
    let all = declarations.all();
    let targets = |declaration: &Declaration| {
        declaration.references.iter().filter_map(|reference| declarations.position(&reference.to)).collect()
    };
    let mut needs: Vec<Vec<_>> = all.iter().map(targets).collect();
    let yields = exact_draws_first(all, &needs);
    needs.iter_mut().zip(&yields).for_each(|(needed, more)| needed.extend(more));

    let sorted = graph::sort(&needs);
    sorted.cycles.iter().for_each(|cycle| report_cycle(cycle, all, diagnostics));
    let entry = |at: usize| (&all[at], yields[at].iter().map(|&first| all[first].key.clone()).collect());
    sorted.order.into_iter().map(entry).collect()
}

/// A resource that takes any address from a pool could be given the very one that another asks for, so it waits.
fn exact_draws_first(all: &[Declaration], needs: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut exact: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (position, declaration) in all.iter().enumerate() {
        if let Some(Draw { pool, is_exact: true }) = &declaration.draw {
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
        let draw = declaration.draw.as_ref().filter(|_| !goes_first);
        draw.and_then(|draw| exact.get(&draw.pool)).cloned().unwrap_or_default()
    };
    all.iter().zip(goes_first).map(rivals).collect()
}

fn report_cycle(cycle: &[usize], all: &[Declaration], diagnostics: &Diagnostics) {
    let (Some(&first), Some(&last)) = (cycle.first(), cycle.last()) else { return };
    let path: Vec<_> = cycle.iter().chain([&first]).map(|&position| all[position].key.to_string()).collect();
    let closing = all[last].references.iter().find(|reference| reference.to == all[first].key);
    let is_of_groups = cycle.iter().all(|&position| all[position].key.kind == security_group::KIND);
    diagnostics.error(
        closing.map_or(&all[last].span, |reference| &reference.span),
        format!("these wait for each other: {}", path.join(" -> ")),
        if is_of_groups {
            "in one of the rules, give `cidrs` instead of `group`"
        } else {
            "remove one of the references"
        },
    );
}
