//! The plan of a destroy, a reap or a rollback. It needs no file: labels say what is ours, and live references give the order.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::Timestamp;

use super::deletion::{self, Doomed};
use super::{Conflict, Motive, Plan, World};
use crate::model::{Claim, Identity, Key, Object, Status};

#[derive(Clone, Copy)]
pub enum Aim<'a> {
    Destroy {
        keep_protected: bool,
    },
    /// All but the protected, and only if the whole stack has expired.
    Reap,
    /// What one run created, but for the protected and the `spared`.
    Rollback {
        operation: &'a str,
        spared: &'a HashSet<Key>,
        /// The ids of the parts that it added to older parents, whose labels name another run.
        added: &'a HashSet<String>,
    },
}

#[derive(Debug, Default)]
pub struct Teardown {
    pub plan: Plan,
    /// What is spared, such as protected objects and all that they use, with their ids.
    pub kept: Vec<(Key, String)>,
    /// They do not block the rest, but while they are there the stack cannot be called gone.
    pub unreadable: Vec<Conflict>,
    /// Owners of the same project and stack name, given only where we own nothing.
    pub other_owners: BTreeSet<String>,
    /// A reap has found that the stack is not expired after all.
    pub is_renewed: bool,
}

impl Teardown {
    /// All that keeps the stack from being called gone, even if every delete goes well.
    pub fn obstacles(&self) -> impl Iterator<Item = &Conflict> {
        self.plan.conflicts.iter().chain(&self.unreadable)
    }
}

pub fn teardown(world: World<'_>, aim: Aim<'_>, now: Timestamp) -> Teardown {
    if matches!(aim, Aim::Reap) && world.members().any(|object| !object.has_expired(now)) {
        return Teardown { is_renewed: true, ..Teardown::default() };
    }
    let is_concerned = |object: &Object| match aim {
        Aim::Rollback { operation, added, .. } => object.operation() == Some(operation) || added.contains(&object.id),
        Aim::Destroy { .. } | Aim::Reap => true,
    };
    let is_spared = |key: &Key, object: &Object| match aim {
        Aim::Destroy { keep_protected } => keep_protected && object.is_protected(),
        Aim::Reap => object.is_protected(),
        Aim::Rollback { spared, .. } => object.is_protected() || spared.contains(key) || !is_concerned(object),
    };
    let motive = match aim {
        Aim::Destroy { .. } => Motive::Destroy,
        Aim::Reap => Motive::Expired,
        Aim::Rollback { .. } => Motive::Rollback,
    };

    let ours: Vec<_> = world.ours().collect();
    let other_owners = if ours.is_empty() { other_owners(world) } else { BTreeSet::new() };
    let mut spared =
        with_all_they_use(ours.iter().filter(|(key, it)| is_spared(key, it)).map(|it| it.1).collect(), world);
    // What borrows its parent's labels stays with that parent, unless this run added it to an older one.
    let staying: HashSet<_> = ours
        .iter()
        .map(|(_, it)| it)
        .filter(|it| spared.contains(&it.id) && is_concerned(it))
        .map(|it| &it.id)
        .collect();
    let borrowers = ours.iter().map(|(_, it)| *it).filter(|it| it.kind.borrows_labels());
    spared.extend(borrowers.filter(|it| it.uses.iter().any(|id| staying.contains(id))).map(|it| &it.id));
    let concerned = ours.into_iter().filter(|(_, object)| is_concerned(object));
    let (kept, doomed): (Vec<_>, Vec<_>) = concerned.partition(|(_, object)| spared.contains(&object.id));
    let doomed: Vec<_> =
        doomed.into_iter().map(|(key, object)| Doomed { key, object, motive: motive.clone() }).collect();
    let mut kept: Vec<_> = kept.into_iter().map(|(key, object)| (key, object.id.clone())).collect();
    kept.sort();
    let protected: HashSet<_> = world.objects.iter().filter(|it| it.is_protected()).map(|it| &it.id).collect();
    let mut conflicts = deletion::taken_along(&doomed, |id| protected.contains(id));
    conflicts.extend(deletion::protected(&doomed));
    Teardown {
        plan: Plan {
            conflicts,
            changes: deletion::order(doomed, world, |_| false),
            since: world.oldest(),
            ..Plan::default()
        },
        kept,
        unreadable: world.unreadable().chain(unfinished(world)).collect(),
        other_owners,
        is_renewed: false,
    }
}

fn unfinished(world: World<'_>) -> impl Iterator<Item = Conflict> {
    let may_be_ours = move |object: &&Object| object.is_bare() && world.identity.could_have_named(&object.name);
    let objects = world.objects.iter().filter(|it| matches!(it.status, Status::Creating | Status::Changing));
    objects.filter(may_be_ours).map(|object| Conflict::Unfinished { object: object.into() })
}

fn with_all_they_use<'a>(mut pending: Vec<&'a Object>, world: World<'a>) -> HashSet<&'a String> {
    let by_id: HashMap<_, _> = world.objects.iter().map(|object| (&object.id, object)).collect();
    let mut spared = HashSet::new();
    while let Some(object) = pending.pop() {
        if spared.insert(&object.id) {
            pending.extend(object.uses.iter().chain(&object.leans_on).filter_map(|id| by_id.get(id)));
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
