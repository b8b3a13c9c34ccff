//! Puts the changes of an apply in order.
//!
//! An object gives up what it holds by its own update or deletion, so that the new is there before the old goes. Where
//! that would make steps wait for each other, it is detached beforehand; and where it cannot be, it is replaced.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::clash::{Held, Neighbourhood, Obstacle};
use super::decision::Decision;
use super::deletion::{self, Doomed};
use super::pressure::Pressures;
use super::{Change, Conflict, Detachment, Update, Work};
use crate::model::{ChangeMode, FieldChange, Flaw, Key, Object, Status, graph};

/// The result counts only if `pressures` has not grown.
pub fn schedule<'a>(
    changed: Vec<Decision<'a>>,
    doomed: Vec<Doomed<'a>>,
    obstacles: Vec<Obstacle<'a>>,
    around: &'a Neighbourhood<'a>,
    pressures: &mut Pressures,
) -> Result<Vec<Change>, Box<Conflict>> {
    let updated: HashMap<_, _> = changed.iter().filter_map(|it| it.updated()).map(|it| (it.id.as_str(), it)).collect();
    let leaving: HashMap<_, _> = doomed.iter().map(|it| (it.object.id.as_str(), it.object)).collect();
    let changes = deletion::order(doomed, around.world, |user| updated.contains_key(user.id.as_str()));
    let deletes = changes.iter().enumerate().filter(|(_, change)| change.work.deletes());
    let last_steps = deletes.filter_map(|(at, change)| Some((change.work.id()?.to_owned(), at))).collect();
    let mut steps = Steps { around, pressures, changes, last_steps, detachments: HashMap::new(), waits: Vec::new() };

    let positions = steps.add_all(changed);
    for Obstacle { waiter, holder, held } in obstacles {
        steps.waits.push(Obstacle { waiter: positions[waiter], holder, held });
    }
    let mut holders: Vec<_> = updated.into_values().collect();
    holders.sort_by_key(|holder| &holder.id);
    holders.into_iter().for_each(|holder| steps.hold_back_deletions(holder, &leaving));
    steps.waits.retain(|wait| steps.last_steps.contains_key(&wait.holder.id));
    steps.sort()
}

struct Steps<'a, 'p> {
    around: &'a Neighbourhood<'a>,
    pressures: &'p mut Pressures,
    changes: Vec<Change>,
    /// By id, the position of an object's update or deletion.
    last_steps: HashMap<String, usize>,
    detachments: HashMap<&'a str, usize>,
    /// Each for the last step of its holder. A waiter is a position in `changes`.
    waits: Vec<Obstacle<'a>>,
}

impl<'a> Steps<'a, '_> {
    /// Gives the position of each one's own change.
    fn add_all(&mut self, changed: Vec<Decision<'a>>) -> Vec<usize> {
        let is_made = changed.iter().filter(|it| it.updated().is_none());
        let mut unmade: HashSet<_> = is_made.map(|it| it.resource.key.clone()).collect();
        // The step after which a resource can be used, and those that wait for one that comes later in the file's order.
        let (mut ready, mut ahead) = (HashMap::<Key, usize>::new(), Vec::new());
        let mut positions = Vec::new();
        for decision in changed {
            let (key, position) = (decision.resource.key.clone(), self.changes.len());
            unmade.remove(&key);
            let earlier = decision.resource.uses.iter().chain(&decision.resource.depends_on);
            let needs = earlier.filter_map(|key| ready.get(key).copied()).collect();
            let later: Vec<_> = decision.resource.uses.iter().filter(|key| unmade.contains(key)).cloned().collect();
            let is_update = decision.updated().is_some();
            self.add(decision, needs, &later);
            let last = self.changes.len() - 1;
            ready.extend(
                if later.is_empty() { Some(last) } else { Some(position).filter(|_| !is_update) }.map(|at| (key, at)),
            );
            ahead.extend(later.into_iter().map(|key| (last, key)));
            positions.push(position);
        }
        ahead.iter().for_each(|(waiter, key)| self.changes[*waiter].needs.extend(ready.get(key)));
        positions
    }

    fn add(&mut self, decision: Decision<'a>, mut needs: Vec<usize>, later: &[Key]) {
        let Decision { resource, live, is_replaced, fields, notes, stops } = decision;
        let (key, position) = (resource.key.clone(), self.changes.len());
        let mut finish = None;
        let work = match live.filter(|_| !is_replaced) {
            Some(object) => {
                self.last_steps.insert(object.id.clone(), position);
                let twins = self.around.bindings.twins.iter().filter(|(twin, _)| *twin == key);
                needs.extend(twins.filter_map(|(_, twin)| self.last_steps.get(&twin.id)));
                let held = self.around.linked_with(object).map(|it| (it.kind, it.id.clone())).collect();
                Work::Update(Box::new(Update { id: object.id.clone(), resource, held, stops, follows_a_step: false }))
            }
            None => {
                needs.extend(live.and_then(|old| self.last_steps.get(&old.id)));
                let mut first = Box::new(resource);
                finish = (!later.is_empty() || first.at_first().is_some()).then(|| first.clone());
                first.uses.retain(|key| !later.contains(key));
                Work::Create { resource: first, replaces: live.map(|old| old.id.clone()) }
            }
        };
        self.changes.push(Change { fields, notes, needs, ..Change::new(&key, work) });
        self.changes
            .extend(finish.map(|whole| Change { needs: vec![position], ..Change::new(&key, Work::Finish(whole)) }));
    }

    /// Detach comes before delete.
    fn hold_back_deletions(&mut self, holder: &'a Object, leaving: &HashMap<&str, &'a Object>) {
        let own = self.last_steps[&holder.id];
        let sustained = self.sustaining_steps(holder);
        self.changes[own].needs.extend(sustained);
        let ids: BTreeSet<_> = holder.uses.iter().chain(&holder.leans_on).collect();
        for &object in ids.into_iter().filter_map(|id| leaving.get(id.as_str())) {
            // It may reach the object only by way of what it leans on.
            let between = self.around.users(&object.id).iter().filter(|user| holder.leans_on.contains(&user.id));
            let held = Held::Objects([object].into_iter().chain(between.copied()).collect());
            let wait = Obstacle { waiter: self.last_steps[&object.id], holder, held };
            let is_remade = self.around.bindings.key_of(&object.id).is_some_and(|key| self.uses(own, &key));
            if (is_remade || holder.leans_on.contains(&object.id)) && self.can_detach(&wait) {
                self.detach(wait);
            } else {
                self.waits.push(wait);
            }
        }
    }

    fn uses(&self, position: usize, key: &Key) -> bool {
        matches!(&self.changes[position].work, Work::Update(update) if update.resource.uses.contains(key))
    }

    /// The updates after which it can let go of what it holds without losing it.
    fn sustaining_steps(&self, holder: &Object) -> Vec<usize> {
        let steps = holder.sustains().filter_map(|id| self.last_steps.get(id).copied());
        steps.filter(|&position| !self.changes[position].work.deletes()).collect()
    }

    fn detachment(&self, holder: &Object, ids: &[&str]) -> Vec<FieldChange> {
        self.around.world.capability(holder.kind).detachment(holder, ids)
    }

    fn can_detach(&self, Obstacle { holder, held, .. }: &Obstacle<'_>) -> bool {
        match held {
            Held::Name => true,
            Held::Objects(objects) => {
                let changes = self.detachment(holder, &objects.iter().map(|it| it.id.as_str()).collect::<Vec<_>>());
                !changes.is_empty() && !changes.iter().any(|it| it.takes(ChangeMode::Replace))
            }
            Held::Setting => false,
        }
    }

    fn detach(&mut self, Obstacle { waiter, holder, held }: Obstacle<'a>) {
        let (last, next) = (self.last_steps[&holder.id], self.changes.len());
        let (key, position) =
            (self.changes[last].resource.clone(), *self.detachments.entry(&holder.id).or_insert(next));
        if position == next {
            let motive = if let Work::Delete(it) = &self.changes[last].work { Some(it.motive.clone()) } else { None };
            let work = Work::Detach(Detachment { id: holder.id.clone(), motive, ..Default::default() });
            self.changes.push(Change { needs: self.sustaining_steps(holder), ..Change::new(&key, work) });
            self.changes[last].needs.push(position);
            if let Work::Update(update) = &mut self.changes[last].work {
                update.follows_a_step = true;
            }
        }
        self.changes[waiter].needs.push(position);
        let Work::Detach(detachment) = &mut self.changes[position].work else { return };
        let mut notes = Vec::new();
        match held {
            Held::Objects(objects) => {
                for object in objects {
                    if !detachment.from.iter().any(|(_, id)| *id == object.id) {
                        detachment.from.push((object.kind, object.id.clone()));
                        let name = self.around.bindings.key_of(&object.id).or(object.key());
                        notes.extend(name.map(|name| format!("it lets go of {name} beforehand")));
                    }
                }
            }
            Held::Name | Held::Setting => {
                let name = self.around.world.identity.default_name(&format!("aside-{}", holder.id));
                notes.push(format!("it is first renamed to \"{name}\", since its name is wanted"));
                detachment.name = Some(name);
            }
        }
        let ids: Vec<_> = detachment.from.iter().map(|(_, id)| id.as_str()).collect();
        let changes = self.around.world.capability(holder.kind).detachment(holder, &ids);
        detachment.stops = holder.status == Status::Running && changes.iter().any(|it| it.takes(ChangeMode::Restart));
        if detachment.stops {
            self.pressures.stop(&key);
        }
        self.changes[last].notes.extend(notes);
    }

    fn sort(mut self) -> Result<Vec<Change>, Box<Conflict>> {
        loop {
            let mut needs: Vec<_> = self.changes.iter().map(|change| change.needs.clone()).collect();
            self.waits.iter().for_each(|wait| needs[wait.waiter].push(self.last_steps[&wait.holder.id]));
            let sorted = graph::sort(&needs);
            let Some(cycle) = sorted.cycles.first() else { return Ok(in_order(self.changes, needs, &sorted.order)) };
            if !sorted.cycles.iter().fold(false, |any, cycle| self.open(cycle) | any) {
                return Err(self.escalate(cycle, &needs));
            }
        }
    }

    fn is_within(&self, wait: &Obstacle<'_>, cycle: &[usize]) -> bool {
        let edge = (&wait.waiter, &self.last_steps[&wait.holder.id]);
        cycle.iter().zip(cycle.iter().cycle().skip(1)).any(|pair| pair == edge)
    }

    /// Giving up a name disturbs least.
    fn open(&mut self, cycle: &[usize]) -> bool {
        let candidates =
            self.waits.iter().enumerate().filter(|(_, it)| self.is_within(it, cycle) && self.can_detach(it));
        let Some((chosen, _)) = candidates.min_by_key(|(_, wait)| !matches!(wait.held, Held::Name)) else {
            return false;
        };
        let wait = self.waits.remove(chosen);
        self.detach(wait);
        true
    }

    /// Has a holder replaced. The conflict stands only where there is none that could be.
    fn escalate(&mut self, cycle: &[usize], needs: &[Vec<usize>]) -> Box<Conflict> {
        let holder_of = |wait: &Obstacle<'_>| &self.changes[self.last_steps[&wait.holder.id]];
        let stuck = self.waits.iter().filter(|wait| !holder_of(wait).work.deletes() && !self.can_detach(wait));
        if let Some(first) = stuck.clone().find(|wait| self.is_within(wait, cycle)) {
            let behind = graph::dependents(needs, first.waiter);
            let is_alike =
                |wait: &&Obstacle<'_>| wait.waiter == first.waiter && behind[self.last_steps[&wait.holder.id]];
            let waiter = &self.changes[first.waiter];
            let why = format!(
                "it cannot change before the {} of {}, which it is in the way of",
                waiter.work.verb(),
                waiter.resource
            );
            let keys: Vec<_> = stuck.filter(is_alike).map(|wait| holder_of(wait).resource.clone()).collect();
            keys.iter().for_each(|key| self.pressures.replace(key, Some(why.clone())));
        }
        let names: Vec<_> = cycle.iter().map(|&position| self.changes[position].resource.to_string()).collect();
        let message = format!("these changes wait for each other: {}", names.join(", "));
        let flaw = Flaw { message, fix: "make them in two applies".to_owned() };
        Box::new(Conflict::Unworkable { resource: self.changes[cycle[0]].resource.clone(), flaw })
    }
}

pub(super) fn in_order(changes: Vec<Change>, needs: Vec<Vec<usize>>, order: &[usize]) -> Vec<Change> {
    let places = graph::places(order);
    let placed = |needs: Vec<usize>| needs.into_iter().map(|position| places[position]).collect();
    let mut changes: Vec<_> = changes
        .into_iter()
        .zip(needs)
        .zip(&places)
        .map(|((it, needs), place)| (place, Change { needs: placed(needs), ..it }))
        .collect();
    changes.sort_by_key(|(place, _)| **place);
    changes.into_iter().map(|(_, change)| change).collect()
}
