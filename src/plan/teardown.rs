//! The plan of a destroy. It needs no file: labels say what is ours, and live references give the order.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::deletion::{self, Doomed};
use super::{Conflict, Motive, Plan, World};
use crate::model::{Claim, Identity, Key, Object};

#[derive(Debug)]
pub struct Teardown {
    pub plan: Plan,
    /// Protected objects and all that they use, with their ids.
    pub kept: Vec<(Key, String)>,
    /// They do not block the rest, but while they are there the stack cannot be called gone.
    pub unreadable: Vec<Conflict>,
    /// Owners of the same project and stack name, given only where we own nothing.
    pub other_owners: BTreeSet<String>,
}

pub fn teardown(world: World<'_>, keep_protected: bool) -> Teardown {
    let ours: Vec<_> = world.ours().collect();
    let other_owners = if ours.is_empty() { other_owners(world) } else { BTreeSet::new() };
    let spared = if keep_protected { protected_and_used(&ours, world) } else { HashSet::new() };
    let (kept, doomed): (Vec<_>, Vec<_>) = ours.into_iter().partition(|(_, object)| spared.contains(&object.id));
    let doomed: Vec<_> =
        doomed.into_iter().map(|(key, object)| Doomed { key, object, motive: Motive::Destroy }).collect();
    let mut kept: Vec<_> = kept.into_iter().map(|(key, object)| (key, object.id.clone())).collect();
    kept.sort();
    let protected: HashSet<_> = world.objects.iter().filter(|it| it.is_protected()).map(|it| &it.id).collect();
    let mut conflicts = deletion::taken_along(&doomed, |id| protected.contains(id));
    conflicts.extend(deletion::protected(&doomed));
    Teardown {
        plan: Plan { conflicts, changes: deletion::order(doomed, world), since: world.oldest(), ..Plan::default() },
        kept,
        unreadable: world.unreadable().collect(),
        other_owners,
    }
}

fn protected_and_used<'a>(ours: &[(Key, &'a Object)], world: World<'a>) -> HashSet<&'a String> {
    let by_id: HashMap<_, _> = world.objects.iter().map(|object| (&object.id, object)).collect();
    let mut spared = HashSet::new();
    let mut pending: Vec<_> = ours.iter().map(|(_, object)| *object).filter(|object| object.is_protected()).collect();
    while let Some(object) = pending.pop() {
        if spared.insert(&object.id) {
            pending.extend(object.uses.iter().filter_map(|id| by_id.get(id)));
        }
    }
    spared
}

fn other_owners(world: World<'_>) -> BTreeSet<String> {
    let owner = |object| match world.claim(object) {
        Claim::Other(Identity { project, stack, owner }) => {
            (project == world.identity.project && stack == world.identity.stack).then_some(owner)
        }
        _ => None,
    };
    world.objects.iter().filter_map(owner).collect()
}
