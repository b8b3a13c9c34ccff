//! The plan of an apply: what becomes of each resource, what stands in its way, and in which order all is done.

use std::collections::HashSet;

use super::clash::Neighbourhood;
use super::decision::{Decision, Decisions};
use super::deletion::{self, Doomed};
use super::pressure::Pressures;
use super::schedule::schedule;
use super::{Binding, Bindings, Change, Conflict, Motive, Plan, Work, World, diff, expiry, guests, renaming};
use crate::model::{Claim, Flaw, Key, Knowledge, Object, Stack, Status};

pub fn converge(stack: &Stack, world: World<'_>) -> Plan {
    let bindings = &Bindings::new(stack, world);
    let neighbourhood = &Neighbourhood::new(bindings, world);
    let mut pressures = Pressures::asked_for(stack);
    // A round that fails has added a pressure, and there are only so many.
    let (mut plan, expected) = loop {
        if let Some(plan) = attempt(stack, neighbourhood, &mut pressures) {
            break plan;
        }
    };
    plan.conflicts.splice(..0, bindings.conflicts.iter().cloned().chain(world.unreadable()));
    plan.unsettled.splice(..0, bindings.leaving.iter().map(|(key, object)| (key.clone(), object.status)));
    plan.replaced = pressures.into_replaced();
    plan.relabellings = renaming::relabellings(stack, bindings, &plan.replaced, &mut plan.changes);
    plan.renewals = expiry::renewals(stack, bindings);
    mark_written_over(&mut plan);
    plan.unchanged = plan.unchanged.saturating_sub(only_relabelled(&plan));
    guests::add_steps(stack, bindings, &expected, &mut plan);
    let binding = |(key, object): (&Key, &&Object)| Binding {
        key: key.clone(),
        id: object.id.clone(),
        owned: matches!(world.claim(object), Claim::Ours(_)),
    };
    plan.bindings = bindings.live.iter().map(binding).collect();
    if !stack.outputs.is_empty() {
        plan.facts = bindings.live.iter().map(|(key, object)| (key.clone(), object.known_facts())).collect();
    }
    Plan { since: world.oldest(), ..plan }
}

/// `None` where it has found a pressure that earlier decisions did not know of. It comes with [`Decisions::expected`].
fn attempt<'a>(
    stack: &'a Stack,
    around: &'a Neighbourhood<'a>,
    pressures: &mut Pressures,
) -> Option<(Plan, Knowledge)> {
    let known = pressures.len();
    let Decisions { changed, mut conflicts, unsettled, unchanged, expected } = Decisions::new(stack, around, pressures);
    if pressures.len() > known {
        return None;
    }
    let undeclared = around.bindings.undeclared.iter();
    let undeclared = undeclared.map(|(key, object)| Doomed { key: key.clone(), object, motive: Motive::Undeclared });
    let replaced = changed.iter().filter_map(Decision::doomed);
    let doomed: Vec<_> = undeclared.chain(deletion::twins(around.bindings)).chain(replaced).collect();
    conflicts.splice(..0, losses(&doomed, &changed, around));
    let (obstacles, clashes) = around.obstacles(stack, &changed, &doomed);
    conflicts.extend(clashes);
    let changes = schedule(changed, doomed, obstacles, around, pressures).map_err(|it| conflicts.push(*it));
    let changes = changes.unwrap_or_default();
    (pressures.len() == known).then(|| (Plan { changes, conflicts, unsettled, unchanged, ..Plan::default() }, expected))
}

/// A conflict for each thing that the plan would lose, or begin to replace in vain.
fn losses(doomed: &[Doomed<'_>], changed: &[Decision<'_>], around: &Neighbourhood<'_>) -> Vec<Conflict> {
    let mut conflicts: Vec<_> = deletion::protected(doomed).collect();
    conflicts.extend(deletion::taken_along(doomed, |_| true));
    let touched = changed.iter().filter_map(|decision| decision.live).chain(doomed.iter().map(|it| it.object));
    let touched: HashSet<_> = touched.map(|object| &object.id).collect();
    for decision in changed {
        let (resource, Some(object)) = (|| decision.resource.key.clone(), decision.live) else { continue };
        if !decision.is_replaced {
            let is_let_go = |id: &&String| decision.stops || decision.lets_go_of(id);
            let victims = object.sustains().filter(is_let_go).filter(|id| !touched.contains(id));
            conflicts.extend(victims.map(|id| Conflict::Releases { resource: resource(), victim: id.clone() }));
            continue;
        }
        let is_sound = object.status != Status::Failed && !object.kind.borrows_labels();
        if is_sound && decision.resource.protect && !object.is_protected() {
            let (message, fix) = (
                "it would be replaced, but the file protects it",
                "leave out `protect`, or what forces the replacement",
            );
            conflicts.push(Conflict::Unworkable {
                resource: resource(),
                flaw: Flaw { message: message.to_owned(), fix: fix.to_owned() },
            });
        }
        let holders = around.users(&object.id).iter().filter(|user| !user.kind.is_part());
        let holders = holders.filter(|user| !matches!(around.world.claim(user), Claim::Ours(_)));
        conflicts.extend(holders.map(|&user| Conflict::Held { resource: resource(), object: user.into() }));
    }
    conflicts
}

/// The labels of a part are rewritten by any change to it.
fn mark_written_over(plan: &mut Plan) {
    let relabels = |it: &&Change| {
        matches!(it.work, Work::Update(_)) && (it.resource.kind.is_part() || it.fields.iter().any(diff::is_label))
    };
    let mut later: HashSet<_> = plan.changes.iter().filter(relabels).map(|change| change.resource.clone()).collect();
    for change in plan.renewals.iter_mut().chain(&mut plan.relabellings) {
        change.is_written_over = !later.insert(change.resource.clone());
    }
}

/// How many resources change in their name or their expiry, and in nothing else.
fn only_relabelled(plan: &Plan) -> usize {
    let changed: HashSet<_> = plan.changes.iter().filter(|it| !it.work.deletes()).map(|it| &it.resource).collect();
    let relabelled = plan.relabellings.iter().chain(&plan.renewals).filter(|it| !it.fields.is_empty());
    relabelled.map(|it| &it.resource).filter(|key| !changed.contains(key)).collect::<HashSet<_>>().len()
}
