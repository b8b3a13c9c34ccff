//! The plan of an apply.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::clash::Neighbourhood;
use super::deletion::{self, Doomed};
use super::{Binding, Bindings, Change, Conflict, FieldChange, Motive, Plan, Work, World, diff, expiry};
use crate::model::{
    ChangeMode, Claim, Facts, Flaw, Key, Kind, Object, Resource, STATE, Stack, Status, Value, ZONE, Zone,
};

pub fn converge(stack: &Stack, world: World<'_>) -> Plan {
    let bindings = Bindings::new(stack, world);
    let mut plan = Plan { since: world.oldest(), conflicts: bindings.conflicts.clone(), ..Plan::default() };
    plan.conflicts.extend(world.unreadable());
    plan.unsettled.extend(bindings.leaving.iter().map(|(key, object)| (key.clone(), object.status)));
    plan.renewals = expiry::renewals(stack, &bindings);
    plan_deletions(&mut plan, &bindings, world);

    let mut planner = Planner::new(stack, &bindings, world, plan);
    stack.resources.iter().for_each(|resource| planner.add(resource));
    let mut plan = planner.plan;
    plan.unchanged = plan.unchanged.saturating_sub(only_relabelled(&plan));
    let binding = |(key, object): (&Key, &&Object)| Binding {
        key: key.clone(),
        id: object.id.clone(),
        owned: matches!(world.claim(object), Claim::Ours(_)),
    };
    plan.bindings = bindings.live.iter().map(binding).collect();
    if !stack.outputs.is_empty() {
        plan.facts = bindings.live.iter().map(|(key, object)| (key.clone(), object.known_facts())).collect();
    }
    plan
}

/// How many resources gain or lose an expiry, and change in nothing else.
fn only_relabelled(plan: &Plan) -> usize {
    let changed = plan.changes.iter().filter(|change| !matches!(change.work, Work::Delete(_)));
    let changed: HashSet<_> = changed.map(|change| &change.resource).collect();
    plan.renewals.iter().filter(|renewal| !renewal.fields.is_empty() && !changed.contains(&renewal.resource)).count()
}

fn plan_deletions(plan: &mut Plan, bindings: &Bindings<'_>, world: World<'_>) {
    let undeclared = bindings.undeclared.iter();
    let undeclared = undeclared.map(|(key, object)| Doomed { key: key.clone(), object, motive: Motive::Undeclared });
    let mut doomed: Vec<_> = undeclared.chain(deletion::twins(bindings)).collect();
    doomed.extend(unused_wrecks(bindings, world, &doomed));
    plan.conflicts.extend(deletion::protected(&doomed));
    plan.conflicts.extend(deletion::taken_along(&doomed, |_| true));
    plan.changes = deletion::order(doomed, world);
}

/// Those that can be replaced without a change to anything that stays.
fn unused_wrecks<'a>(bindings: &Bindings<'a>, world: World<'a>, doomed: &[Doomed<'_>]) -> Vec<Doomed<'a>> {
    let is_wreck = |object: &Object| object.status == Status::Failed && matches!(world.claim(object), Claim::Ours(_));
    let doomed: HashSet<_> = doomed.iter().map(|entry| &entry.object.id).collect();
    let staying = world.objects.iter().filter(|it| !it.cloud_made && !is_wreck(it) && !doomed.contains(&it.id));
    let used: HashSet<_> = staying.flat_map(|object| &object.uses).collect();
    let wrecks = bindings.live.iter().filter(|(_, object)| is_wreck(object) && !used.contains(&object.id));
    wrecks.map(|(key, object)| Doomed { key: key.clone(), object, motive: Motive::Wreck }).collect()
}

struct Planner<'a> {
    world: World<'a>,
    bindings: &'a Bindings<'a>,
    /// Each with all that can be known by now filled in, once its turn has come.
    declared: HashMap<&'a Key, Cow<'a, Resource>>,
    neighbourhood: Neighbourhood<'a>,
    by_name: HashMap<(Kind, &'a str), Vec<&'a Object>>,
    /// Positions in the plan.
    deletions: HashMap<String, usize>,
    changed: HashMap<&'a Key, usize>,
    /// The parts so far, by the facts that they will have.
    parts: HashMap<Facts, Vec<&'a Key>>,
    plan: Plan,
}

impl<'a> Planner<'a> {
    fn new(stack: &'a Stack, bindings: &'a Bindings<'a>, world: World<'a>, plan: Plan) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for object in world.objects {
            by_name.entry((object.kind, object.name.as_str())).or_default().push(object);
        }
        let deletions = plan.changes.iter().enumerate();
        Self {
            world,
            bindings,
            declared: stack.resources.iter().map(|resource| (&resource.key, Cow::Borrowed(resource))).collect(),
            neighbourhood: Neighbourhood::new(bindings, world),
            by_name,
            deletions: deletions.filter_map(|(at, change)| Some((change.work.id()?.to_owned(), at))).collect(),
            changed: HashMap::new(),
            parts: HashMap::new(),
            plan,
        }
    }

    fn add(&mut self, declared: &'a Resource) {
        let mut resource = match declared.completed(|key| self.facts_of(key)) {
            Ok(completed) => self.declared.entry(&declared.key).insert_entry(completed).get().clone().into_owned(),
            Err(flaw) => return self.refuse(declared, flaw),
        };
        if let Some(zone) = self.zone_of(&declared.key) {
            resource.zone = Some(Zone::Named(zone.to_owned()));
        }
        let mut needs = self.claim_name(declared);
        let earlier = declared.uses.iter().chain(&declared.depends_on);
        needs.extend(earlier.filter_map(|key| self.changed.get(key)));
        self.check_agreements(declared);
        self.check_sibling_parts(&declared.key, &resource);

        let (fields, work) = match self.bindings.live.get(&declared.key) {
            None => {
                needs.extend(self.make_room(&resource));
                (diff::for_create(&resource), Work::Create { resource: Box::new(resource), replaces: None })
            }
            Some(wreck) if self.deletions.contains_key(&wreck.id) => {
                needs.extend(self.deletions.get(&wreck.id));
                needs.extend(self.make_room(&resource));
                let replaces = Some(wreck.id.clone());
                (self.differences(&resource, wreck), Work::Create { resource: Box::new(resource), replaces })
            }
            Some(object) if !object.status.is_settled() => {
                return self.plan.unsettled.push((declared.key.clone(), object.status));
            }
            Some(object) => {
                // The cloud lets others add to a part, and no change of ours may take that away.
                if object.kind.is_part() {
                    needs.extend(self.make_room(&resource));
                }
                let (fields, id) = (self.differences(&resource, object), object.id.clone());
                match fields.iter().filter_map(|field| field.mode).max() {
                    None => return self.plan.unchanged += 1,
                    Some(ChangeMode::Replace) => (fields, Work::Replace { id }),
                    Some(_) if object.status == Status::Stopped && fields.iter().all(|it| it.field == STATE) => {
                        (fields, Work::Start { id })
                    }
                    Some(_) if self.can_amend(object, &fields) => {
                        let twins = self.bindings.twins.iter().filter(|(key, _)| *key == declared.key);
                        needs.extend(twins.filter_map(|(_, twin)| self.deletions.get(&twin.id)));
                        (fields, Work::Amend { id, resource: Box::new(resource) })
                    }
                    Some(_) => (fields, Work::Update { id }),
                }
            }
        };
        self.changed.insert(&declared.key, self.plan.changes.len());
        self.plan.changes.push(Change { resource: declared.key.clone(), work, fields, needs });
    }

    /// What an expression may count on. Of an object that is to be made, the cloud has yet to choose the rest.
    fn facts_of(&self, key: &Key) -> Option<Facts> {
        let live = self.bindings.live.get(key).map(|object| (object.known_facts(), object.status.is_settled()));
        let Some(resource) = self.declared.get(key) else { return live.map(|(facts, _)| facts) };
        let mut expected = resource.expected_facts();
        expected.insert(ZONE.to_owned(), self.zone_of(key).map(str::to_owned));
        match (live, self.changed.get(key).map(|&position| &self.plan.changes[position].work)) {
            (None, _) | (_, Some(Work::Create { .. } | Work::Replace { .. })) => Some(expected),
            (Some((facts, true)), None) => Some(facts),
            (Some((facts, _)), _) => Some(expected.into_iter().chain(facts).collect()),
        }
    }

    /// Two names that differ in the file may turn out to be one, once their parent is known.
    fn check_sibling_parts(&mut self, key: &'a Key, resource: &Resource) {
        let facts = resource.spec.facts();
        if !key.kind.is_part() || facts.is_empty() || facts.values().any(Option::is_none) {
            return;
        }
        let siblings = self.parts.entry(facts).or_default();
        let clash = siblings.iter().find_map(|other| {
            let why = resource.spec.clash(other.kind, &self.declared.get(other)?.spec.fields())?;
            Some(Flaw { message: format!("{other} is in its way: {why}"), fix: "keep one of the two".to_owned() })
        });
        siblings.push(key);
        clash.into_iter().for_each(|flaw| self.refuse(resource, flaw));
    }

    fn refuse(&mut self, resource: &Resource, flaw: Flaw) {
        self.plan.conflicts.push(Conflict::Unworkable { resource: resource.key.clone(), flaw });
    }

    fn differences(&self, resource: &Resource, object: &Object) -> Vec<FieldChange> {
        if object.status == Status::Failed {
            let [old, new] = [Status::Failed, Status::Ready].map(|status| Some(status.to_string().into()));
            return vec![FieldChange { field: "status".to_owned(), old, new, mode: Some(ChangeMode::Replace) }];
        }
        // A wreck that is about to be replaced no longer stands for its resource.
        let key_of = |id: &str| self.bindings.key_of(id).filter(|_| !self.deletions.contains_key(id));
        diff::between(resource, object, &self.world.capability(object.kind), &key_of)
    }

    /// Deletions come first, so it must not be holding anything that is to go.
    fn can_amend(&self, object: &Object, fields: &[FieldChange]) -> bool {
        let amendable = self.world.capability(object.kind).amendable_fields;
        fields.iter().all(|it| amendable.contains(&it.field.as_str()))
            && !object.uses.iter().any(|id| self.deletions.contains_key(id))
    }

    /// Records a conflict for each foreign holder of the name. Returns the deletions that free it.
    fn claim_name(&mut self, resource: &'a Resource) -> Vec<usize> {
        let mut needs = Vec::new();
        let holders = self.by_name.get(&(resource.key.kind, resource.name.as_str()));
        for &holder in holders.filter(|_| !resource.key.kind.is_part()).into_iter().flatten() {
            let owner = match self.world.claim(holder) {
                Claim::Other(identity) => Some(identity),
                Claim::Unlabelled => None,
                Claim::Ours(_) | Claim::Unreadable => {
                    needs.extend(self.deletions.get(&holder.id));
                    continue;
                }
            };
            self.plan.conflicts.push(Conflict::NameTaken {
                resource: resource.key.clone(),
                holder: holder.into(),
                owner,
            });
        }
        needs
    }

    /// Records a conflict for each foreign object in the way. Returns the deletions of our own.
    fn make_room(&mut self, resource: &Resource) -> Vec<usize> {
        if let Some(message) = resource.spec.beyond_a_create() {
            self.refuse(resource, Flaw { message, fix: "keep within that in the file".to_owned() });
        }
        let mut needs = Vec::new();
        for (object, why) in self.neighbourhood.clashes(resource) {
            if matches!(self.world.claim(object), Claim::Ours(_)) {
                needs.extend(self.deletions.get(&object.id));
            } else {
                self.plan.conflicts.push(Conflict::Clash {
                    resource: resource.key.clone(),
                    object: object.into(),
                    why,
                });
            }
        }
        needs
    }

    /// Validation has checked what the file alone settles; this adds what only the cloud can tell.
    fn check_agreements(&mut self, resource: &Resource) {
        for agreement in &resource.agreements {
            let side = |key: &Key| Some((key.clone(), self.value_of(key, agreement.field)?));
            if let [Some(first), Some(second)] = agreement.between.each_ref().map(side)
                && first.1 != second.1
            {
                let (resource, sides) = (resource.key.clone(), Box::new([first, second]));
                self.plan.conflicts.push(Conflict::Disagreement { resource, field: agreement.field, sides });
            }
        }
    }

    fn value_of(&self, key: &Key, field: &str) -> Option<Value> {
        if field == ZONE {
            return self.zone_of(key).map(Value::from);
        }
        match self.declared.get(key) {
            Some(resource) => resource.spec.fields().get(field).cloned(),
            None => Some(self.bindings.live.get(key)?.fields.get(field)?.with_keys(&|id| self.bindings.key_of(id))),
        }
    }

    /// A zone is only ever taken from something that the resource uses, so this ends.
    fn zone_of(&self, key: &Key) -> Option<&str> {
        match self.declared.get(key) {
            None => self.bindings.live.get(key)?.zone.as_deref(),
            Some(resource) => match resource.zone.as_ref()? {
                Zone::Named(name) => Some(name),
                Zone::Of(host) => self.zone_of(host),
            },
        }
    }
}
