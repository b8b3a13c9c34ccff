//! Orders deletions by what the live objects use, since a file may be changed or gone.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Bindings, Change, Conflict, Detachment, Work, World};
use crate::model::{ChangeMode, Key, Kind, Object, graph};

#[derive(Debug)]
pub struct Deletion {
    pub id: String,
    pub name: String,
    pub motive: Motive,
    /// Objects that use it and that this plan does not delete. The cloud will probably refuse because of them.
    pub held_by: Vec<String>,
    /// Objects that the cloud would delete with it and that this plan does not delete. The step will refuse.
    pub endangers: Vec<String>,
    /// The kind that the step will probably have to list, to know what would go with it.
    pub may_take_along: Option<Kind>,
}

/// Why an object is to go. The step checks on its fresh read that this still holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Motive {
    Destroy,
    Expired,
    Rollback,
    Undeclared,
    Twin { winner: String },
    Wreck,
    Replaced,
}

impl Motive {
    /// A protection that is only borrowed keeps a part with its parent, and does not freeze the parent's settings.
    pub fn is_barred_by_protection(&self, object: &Object) -> bool {
        object.is_protected() && !(object.kind.borrows_labels() && matches!(self, Self::Undeclared | Self::Replaced))
    }
}

impl Deletion {
    pub fn of(object: &Object, motive: Motive) -> Self {
        Self {
            id: object.id.clone(),
            name: object.name.clone(),
            motive,
            held_by: Vec::new(),
            endangers: Vec::new(),
            may_take_along: object.may_take_along,
        }
    }
}

pub struct Doomed<'a> {
    pub key: Key,
    pub object: &'a Object,
    pub motive: Motive,
}

impl Doomed<'_> {
    fn winner(&self) -> Option<&String> {
        if let Motive::Twin { winner } = &self.motive { Some(winner) } else { None }
    }
}

pub fn twins<'a>(bindings: &Bindings<'a>) -> impl Iterator<Item = Doomed<'a>> {
    bindings.twins.iter().filter_map(|(key, object)| {
        Some(Doomed { key: key.clone(), object, motive: Motive::Twin { winner: bindings.live.get(key)?.id.clone() } })
    })
}

/// The deletions of the twins that one run made and that have lost to a finished object.
pub fn surplus(bindings: &Bindings<'_>, world: World<'_>, operation: &str) -> Vec<Change> {
    let has_lost = |twin: &Doomed<'_>| bindings.live.get(&twin.key).is_some_and(|winner| winner.status.is_usable());
    order(
        twins(bindings).filter(|twin| twin.object.operation() == Some(operation) && has_lost(twin)).collect(),
        world,
        |_| false,
    )
}

pub fn protected(doomed: &[Doomed<'_>]) -> impl Iterator<Item = Conflict> {
    let protected = doomed.iter().filter(|entry| entry.motive.is_barred_by_protection(entry.object));
    protected.map(|entry| Conflict::Protected { resource: entry.key.clone(), object: entry.object.into() })
}

/// A conflict for each object that is not doomed, but that a doomed one would take along, if its id `matters`.
pub fn taken_along(doomed: &[Doomed<'_>], matters: impl Fn(&String) -> bool) -> Vec<Conflict> {
    let ids: HashSet<_> = doomed.iter().map(|entry| &entry.object.id).collect();
    let victims = doomed.iter().flat_map(|entry| entry.object.takes_along.iter().map(|(_, id)| (&entry.key, id)));
    let victims = victims.filter(|(_, id)| !ids.contains(id) && matters(id));
    victims.map(|(key, id)| Conflict::TakesAlong { resource: key.clone(), victim: id.clone() }).collect()
}

/// Users come before what they use. The positions in `needs` count from the first of these changes.
///
/// A user that `lets_go` is seen to by another step.
pub fn order(mut doomed: Vec<Doomed<'_>>, world: World<'_>, lets_go: impl Fn(&Object) -> bool) -> Vec<Change> {
    doomed.sort_by_cached_key(|it| (it.key.clone(), it.winner().is_none(), it.object.created_at, &it.object.id));
    let positions: HashMap<_, _> = doomed.iter().enumerate().map(|(at, entry)| (&entry.object.id, at)).collect();
    let mut users = vec![Vec::new(); doomed.len()];
    let mut held_by = vec![Vec::new(); doomed.len()];
    for user in world.objects.iter().filter(|object| !object.cloud_made) {
        for &used in user.uses.iter().filter_map(|id| positions.get(id)) {
            match positions.get(&user.id) {
                Some(&position) => users[used].push(position),
                None if lets_go(user) => {}
                None => held_by[used].push(user.to_string()),
            }
        }
    }

    // A twin is deleted only while its winner stands.
    for (position, entry) in doomed.iter().enumerate() {
        let outlasting = entry.object.leans_on.iter().chain(entry.winner());
        outlasting.filter_map(|id| positions.get(id)).for_each(|&used| users[used].push(position));
    }

    // Parts of one name in one parent may share their content, which the last to go takes with it.
    let mut latest = HashMap::new();
    for (position, Doomed { object, .. }) in doomed.iter().enumerate().filter(|(_, it)| it.object.kind.is_part()) {
        users[position].extend(latest.insert((object.kind, &object.uses, &object.name), position));
    }

    let sorted = graph::sort(&users).order;
    let (mut changes, detached_at) = open_cycles(&doomed, &users, &sorted, world);
    let mut places = vec![None; doomed.len()];
    for position in sorted {
        let Doomed { key, object, motive } = &doomed[position];
        let needs = users[position].iter().chain([&position]);
        let needs = needs.filter_map(|user| places[*user].or(detached_at.get(user).copied())).collect();
        let mut held_by = std::mem::take(&mut held_by[position]);
        held_by.dedup();
        let victims = object.takes_along.iter().filter(|(_, id)| !positions.contains_key(id));
        let endangers = victims.map(|(kind, id)| format!("{kind} {id}")).collect();
        let deletion = Deletion { held_by, endangers, ..Deletion::of(object, motive.clone()) };
        places[position] = Some(changes.len());
        changes.push(Change { needs, ..Change::new(key, Work::Delete(deletion)) });
    }
    changes
}

/// Where objects use each other, the one that goes later is detached first. With the place of each such step.
fn open_cycles(
    doomed: &[Doomed<'_>],
    users: &[Vec<usize>],
    sorted: &[usize],
    world: World<'_>,
) -> (Vec<Change>, HashMap<usize, usize>) {
    let (mut is_gone, mut held) = (vec![false; doomed.len()], BTreeMap::<_, Vec<_>>::new());
    for &position in sorted {
        is_gone[position] = true;
        let staying = users[position].iter().filter(|&&user| !is_gone[user]);
        staying.for_each(|&user| held.entry(user).or_default().push(doomed[position].object));
    }
    let (mut changes, mut places) = (Vec::new(), HashMap::new());
    for (user, held) in held {
        let Doomed { key, object, motive } = &doomed[user];
        let ids: Vec<_> = held.iter().map(|it| it.id.as_str()).collect();
        // Otherwise the cloud decides whether it matters.
        if world.capability(object.kind).detachment(object, &ids).iter().all(|it| it.takes(ChangeMode::InPlace)) {
            let from = held.iter().map(|it| (it.kind, it.id.clone())).collect();
            let work = Detachment { id: object.id.clone(), from, motive: Some(motive.clone()), ..Default::default() };
            places.insert(user, changes.len());
            changes.push(Change::new(key, Work::Detach(work)));
        }
    }
    (changes, places)
}
