//! What becomes of each resource, in the order of the file's references, so that a replacement cascades.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::agreement::Declared;
use super::clash::Neighbourhood;
use super::deletion::Doomed;
use super::{Conflict, Motive, diff};
use crate::model::{
    ChangeMode, Facts, FieldChange, Key, Link, Object, PRIVATE_IP, Resource, STATE, Stack, Status, Value, ZONE, Zone,
};

/// What must happen to a live object, whatever its own fields say.
#[derive(Default)]
pub struct Pressures {
    /// Each with why, unless its fields tell.
    replaced: HashMap<Key, Option<String>>,
    /// Those of them that only follow the resource that they are written in.
    followers: HashSet<Key>,
    stopped: HashSet<Key>,
}

impl Pressures {
    pub fn asked_for(stack: &Stack) -> Self {
        let asked = stack.to_replace.iter().map(|key| (key.clone(), Some("--replace asks for it".to_owned())));
        Self { replaced: asked.collect(), ..Self::default() }
    }

    pub fn replace(&mut self, key: &Key, why: Option<String>) {
        self.replaced.entry(key.clone()).or_insert(why);
    }

    pub fn stop(&mut self, key: &Key) {
        self.stopped.insert(key.clone());
    }

    pub fn len(&self) -> usize {
        self.replaced.len() + self.stopped.len()
    }
}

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
}

impl<'a> Decisions<'a> {
    pub fn new(stack: &'a Stack, around: &'a Neighbourhood<'a>, pressures: &mut Pressures) -> Self {
        let declared = Declared::new(&stack.resources, around.bindings);
        let mut planner = Planner { around, declared, pressures, positions: HashMap::new(), made: Self::default() };
        stack.resources.iter().for_each(|resource| planner.add(resource));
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
        // Mending a wreck must not cost the data that is still sound.
        let is_rebuilt = |why: &Option<String>| why.is_some() || live.is_some_and(|it| it.status != Status::Failed);
        if let Some(inline) = &declared.replaces_along
            && self.pressures.replaced.get(key).is_some_and(is_rebuilt)
            && !self.pressures.replaced.contains_key(inline)
        {
            self.pressures.followers.insert(inline.clone());
            self.pressures.replace(inline, Some(format!("it is replaced along with {key}")));
        }
        if live.is_some() && decision.fields.is_empty() && !decision.is_replaced {
            return self.made.unchanged += 1;
        }
        self.positions.insert(key, self.made.changed.len());
        self.made.changed.push(decision);
    }

    fn compare(&mut self, decision: &mut Decision<'_>, object: &Object) {
        let Decision { resource, fields, notes, .. } = decision;
        let key = &resource.key;
        *fields = self.differences(resource, object);
        let follower = resource.replaces_along.clone().filter(|it| self.pressures.followers.contains(it));
        let old_follower = follower.as_ref().and_then(|key| self.around.bindings.live.get(key));
        fields.retain(|it| {
            old_follower.is_none_or(|old| {
                !(is_link_to(&it.new, follower.clone()) && it.old == Some(Link::Id(old.id.clone()).into()))
            })
        });
        if fields.iter().any(|it| it.takes(ChangeMode::Replace)) {
            self.pressures.replace(key, None);
        }
        decision.is_replaced = self.pressures.replaced.contains_key(key);
        notes.extend(self.pressures.replaced.get(key).cloned().flatten());
        let replaced = object.uses.iter().chain(&object.leans_on).filter_map(|id| self.replaced(id));
        let replaced: BTreeSet<_> = replaced.filter(|it| resource.uses.contains(it)).collect();
        let followed = replaced.iter().filter(|&it| follower.as_ref() != Some(it));
        notes.extend(followed.map(|other| format!("it follows {other}, which is replaced")));

        if FieldChange::find(fields, diff::PROTECT).is_some() && object.is_protected() {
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
        Some(expected)
    }
}

fn is_link_to(value: &Option<Value>, key: Option<Key>) -> bool {
    *value == key.map(|key| Link::Resource(key).into())
}
