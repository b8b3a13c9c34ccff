//! What becomes of each resource, in the order of the file's references, so that a replacement cascades.

use std::collections::{BTreeSet, HashMap};

use super::agreement::Declared;
use super::clash::Neighbourhood;
use super::deletion::Doomed;
use super::pressure::Pressures;
use super::{Conflict, Motive, diff};
use crate::model::{
    ChangeMode, Facts, FieldChange, Key, Knowledge, Link, Object, PRIVATE_IP, PROTECT, Resource, STATE, Stack, Status,
    Value, ZONE, Zone, fits_pattern,
};

/// About a resource that is created, updated or replaced.
pub struct Decision<'a> {
    pub resource: Resource,
    pub live: Option<&'a Object>,
    pub is_replaced: bool,
    pub fields: Vec<FieldChange>,
    pub notes: Vec<String>,
    pub stops: bool,
}

impl<'a> Decision<'a> {
    pub fn updated(&self) -> Option<&'a Object> {
        self.live.filter(|_| !self.is_replaced)
    }

    pub fn doomed(&self) -> Option<Doomed<'a>> {
        let object = self.live.filter(|_| self.is_replaced)?;
        let motive = if object.status == Status::Failed { Motive::Wreck } else { Motive::Replaced };
        Some(Doomed { key: self.resource.key.clone(), object, motive })
    }

    pub fn lets_go_of(&self, id: &str) -> bool {
        let held = |change: &FieldChange| self.live?.fields.get(&change.field);
        self.fields.iter().filter_map(held).any(|value| value.mentions(id))
    }
}

#[derive(Default)]
pub struct Decisions<'a> {
    pub changed: Vec<Decision<'a>>,
    pub conflicts: Vec<Conflict>,
    pub unsettled: Vec<(Key, Status)>,
    pub unchanged: usize,
    /// What a playbook's variables may count on, where there are any.
    pub expected: Knowledge,
}

impl<'a> Decisions<'a> {
    pub fn new(stack: &'a Stack, around: &'a Neighbourhood<'a>, pressures: &mut Pressures) -> Self {
        let declared = Declared::new(&stack.resources, around.bindings);
        let mut planner = Planner { around, declared, pressures, positions: HashMap::new(), made: Self::default() };
        stack.resources.iter().for_each(|resource| planner.add(resource));
        if stack.guests.provisions.iter().any(|it| it.variables.is_some()) {
            planner.made.expected =
                stack.keys().filter_map(|key| Some((key.clone(), planner.facts_of(key)?))).collect();
        }
        planner.made
    }
}

struct Planner<'a, 'p> {
    around: &'a Neighbourhood<'a>,
    declared: Declared<'a>,
    pressures: &'p mut Pressures,
    positions: HashMap<&'a Key, usize>,
    made: Decisions<'a>,
}

impl<'a> Planner<'a, '_> {
    fn add(&mut self, declared: &'a Resource) {
        let key = &declared.key;
        let mut resource = match declared.completed(|key| self.facts_of(key)) {
            Ok(completed) => self.declared.resources.entry(key).insert_entry(completed).get().clone().into_owned(),
            Err(flaw) => return self.made.conflicts.push(Conflict::Unworkable { resource: key.clone(), flaw }),
        };
        if let Some(zone) = self.declared.zone_of(key) {
            resource.zone = Some(Zone::Named(zone.to_owned()));
        }
        self.made.conflicts.extend(self.declared.check(key, &resource));

        let live = self.around.bindings.live.get(key).copied();
        let mut decision =
            Decision { resource, live, is_replaced: false, fields: Vec::new(), notes: Vec::new(), stops: false };
        match live {
            None => decision.fields = diff::for_create(&decision.resource),
            Some(object) if !object.status.is_settled() => {
                return self.made.unsettled.push((key.clone(), object.status));
            }
            Some(object) => self.compare(&mut decision, object),
        }
        self.replace_along(declared, live);
        let lost = declared.renamed_from.as_ref().filter(|_| live.is_none() && !key.kind.borrows_labels());
        let is_a_slip = |_: &&Key| self.around.bindings.undeclared.iter().any(|(other, _)| other.kind == key.kind);
        decision
            .notes
            .extend(lost.filter(is_a_slip).map(|old| format!("it is renamed from {old}, which has no object")));
        if live.is_some() && decision.fields.is_empty() && !decision.is_replaced {
            return self.made.unchanged += 1;
        }
        self.positions.insert(key, self.made.changed.len());
        self.made.changed.push(decision);
    }

    /// Its inline boot disk, or one that the cloud would delete with it and that cannot be detached.
    fn replace_along(&mut self, resource: &Resource, live: Option<&Object>) {
        let Some(why) = self.pressures.replaced.get(&resource.key) else { return };
        // Mending a wreck must not cost the data that is still sound.
        let is_rebuilt = why.is_some() || live.is_some_and(|it| it.status != Status::Failed);
        let mut followers: Vec<_> = resource.replaces_along.iter().filter(|_| is_rebuilt).cloned().collect();
        if let Some(object) = live {
            let capability = self.around.world.capability(object.kind);
            let is_bound =
                |id: &&String| capability.detachment(object, &[id]).iter().any(|it| it.takes(ChangeMode::Replace));
            let bound = object.takes_along.iter().map(|(_, id)| id).filter(is_bound);
            followers.extend(
                bound
                    .filter_map(|id| self.around.bindings.key_of(id))
                    .filter(|key| self.declared.resources.contains_key(key)),
            );
        }
        for follower in followers.into_iter().filter(|it| resource.uses.contains(it)) {
            if !self.pressures.replaced.contains_key(&follower) {
                self.pressures.replace(&follower, Some(format!("it is replaced along with {}", resource.key)));
                self.pressures.followers.insert(follower);
            }
        }
    }

    fn compare(&mut self, decision: &mut Decision<'_>, object: &Object) {
        let Decision { resource, fields, notes, .. } = decision;
        let key = &resource.key;
        *fields = self.differences(resource, object);
        // What merely follows it is no cause of its replacement.
        let is_follower = |other: &Key| self.pressures.followers.contains(other);
        let follower_in = |it: &FieldChange| self.replaced(it.old.as_ref()?.word()?).filter(is_follower);
        fields.retain(|it| {
            !(it.takes(ChangeMode::Replace) && follower_in(it).is_some_and(|key| is_link_to(&it.new, Some(key))))
        });
        if fields.iter().any(|it| it.takes(ChangeMode::Replace)) {
            self.pressures.replace(key, None);
        }
        decision.is_replaced = self.pressures.replaced.contains_key(key);
        notes.extend(self.pressures.replaced.get(key).cloned().flatten());
        let replaced = object.uses.iter().chain(&object.leans_on).filter_map(|id| self.replaced(id));
        let replaced: BTreeSet<_> = replaced.filter(|it| resource.uses.contains(it)).collect();
        let followed = replaced.iter().filter(|&it| !self.pressures.followers.contains(it));
        notes.extend(followed.map(|other| format!("it follows {other}, which is replaced")));

        if FieldChange::find(fields, PROTECT).is_some() && object.is_protected() {
            notes.push("it loses its protection; to keep that, set `protect = true`".to_owned());
        }

        let is_pressed = self.pressures.stopped.contains(key);
        let needs_a_stop = is_pressed || fields.iter().any(|it| it.takes(ChangeMode::Restart));
        decision.stops = needs_a_stop && !decision.is_replaced && object.status == Status::Running;
        let effect = match (decision.is_replaced, decision.stops) {
            (true, _) => ChangeMode::Replace,
            (_, true) => ChangeMode::Restart,
            _ => ChangeMode::InPlace,
        };
        if decision.stops && !resource.is_to_be_stopped() {
            let why = if is_pressed { ", since it would be left unguarded meanwhile" } else { "" };
            notes.push(format!("it is stopped, changed and started again{why}"));
        }
        if !fields.is_empty() || decision.is_replaced {
            notes.extend(resource.spec.remarks(key, object, fields, effect));
        }
    }

    fn differences(&self, resource: &Resource, object: &Object) -> Vec<FieldChange> {
        if object.status == Status::Failed {
            let [old, new] = [Status::Failed, Status::Ready].map(|status| Some(status.to_string().into()));
            return vec![FieldChange::of("status", old, new, ChangeMode::Replace)];
        }
        let (bindings, capability) = (self.around.bindings, self.around.world.capability(object.kind));
        let held = || object.uses.iter().chain(&object.leans_on);
        let replaced: Vec<_> = held().filter(|id| self.replaced(id).is_some()).map(String::as_str).collect();
        let key_of = |link: &Link| match link {
            // What is about to be replaced, or to move, no longer stands for its resource.
            Link::Id(id) if replaced.contains(&id.as_str()) || (self.moves(id) && object.leans_on.contains(id)) => None,
            Link::Id(id) => bindings.key_of(id),
            Link::Resource(source) => bindings.heirs.get(source).cloned(),
        };
        let mut changes = diff::between(resource, object, &capability, &key_of);
        if changes.is_empty() {
            return changes;
        }
        let outgrown = resource.spec.outgrows(&object.fields, &self.around.staying_users(&object.id));
        let is_stuck = |it: &FieldChange| {
            let keeps = |id: &&str| {
                it.old.as_ref().is_some_and(|old| old.mentions(id)) && is_link_to(&it.new, bindings.key_of(id))
            };
            !capability.can_detach(&it.field) && replaced.iter().any(keeps)
        };
        for change in &mut changes {
            if outgrown == Some(&change.field) || is_stuck(change) {
                change.mode = Some(ChangeMode::Replace);
            } else if change.field == STATE && object.status == Status::Running {
                change.mode = Some(ChangeMode::Restart);
            }
        }
        changes
    }

    fn replaced(&self, id: &str) -> Option<Key> {
        self.around.bindings.key_of(id).filter(|key| self.pressures.replaced.contains_key(key))
    }

    fn decision(&self, key: &Key) -> Option<&Decision<'a>> {
        self.positions.get(key).map(|&position| &self.made.changed[position])
    }

    fn moves(&self, id: &str) -> bool {
        let decision = self.around.bindings.key_of(id).and_then(|key| self.decision(&key));
        decision.is_some_and(|it| it.resource.spec.loses(PRIVATE_IP, &it.fields, it.stops))
    }

    /// What an expression may count on. Of an object that is to be made or changed, the cloud has yet to choose the rest.
    fn facts_of(&self, key: &Key) -> Option<Facts> {
        let live = self.around.bindings.live.get(key);
        let Some(resource) = self.declared.resources.get(key) else { return live.map(|it| it.known_facts()) };
        let mut expected = resource.expected_facts();
        expected.insert(ZONE.to_owned(), self.declared.zone_of(key).map(str::to_owned));
        let decision = self.decision(key);
        let Some(live) = live.filter(|_| decision.is_none_or(|it| !it.is_replaced)) else { return Some(expected) };
        let mut known = live.known_facts();
        let Some(Decision { fields, stops, .. }) = decision else {
            return Some(if live.status.is_settled() { known } else { expected.into_iter().chain(known).collect() });
        };
        known.retain(|fact, _| !resource.spec.loses(fact, fields, *stops) && resource.pending.get(fact).is_none());
        for (fact, value) in expected.iter_mut().filter(|(_, value)| value.is_none()) {
            *value = known.remove(fact).flatten();
        }
        known.retain(|fact, _| expected.keys().any(|pattern| pattern != fact && fits_pattern(pattern, fact)));
        expected.extend(known);
        Some(expected)
    }
}

fn is_link_to(value: &Option<Value>, key: Option<Key>) -> bool {
    *value == key.map(|key| Link::Resource(key).into())
}
