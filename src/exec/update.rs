//! An update: labels and name first, then a stop if it needs one, the rest, and a start. And the detaching before one.

use std::collections::HashMap;

use super::alteration::Alteration;
use super::dependencies::{Dependencies, complete};
use super::edit::{Repeat, Target};
use super::patience::Patience;
use super::{Outcome, Run, StepError};
use crate::driver::with_ids;
use crate::model::{ChangeMode, DESCRIPTION, FieldChange, Key, Kind, Link, NAME, Object, Resource, STATE, Status};
use crate::plan::{Binding, Detachment, Motive, Update, diff};

impl Run<'_> {
    pub(super) fn update(
        &self,
        update: &Update,
        planned: &[FieldChange],
        used: &[Binding],
    ) -> Result<Outcome, Outcome> {
        let dependencies = &self.with_twins_in_use(update, self.dependencies_at_rest(used)?)?;
        let (resource, key) = (&*complete(&update.resource, dependencies)?, &update.resource.key);
        let others = update.held.iter().filter(|(_, id)| dependencies.values().all(|it| it.id != *id));
        let related = &[dependencies.values().cloned().collect(), self.read_related(others)?].concat();
        let permit = &|object: &Object| self.check_ownership(object, key);
        let mut alteration = Alteration::begin(Target { run: self, key, id: &update.id, related, permit })?;
        alteration.goal = Some(&*resource.spec);

        // What has drifted since the plan was shown is left for the next plan.
        let [planned_on, known] = [&update.resource, resource].map(|it| it.spec.fields());
        let is_planned = |field: &str| {
            update.follows_a_step
                || FieldChange::find(planned, field).is_some()
                || planned_on.get(field) != known.get(field)
        };
        let differences = |object: &Object| self.changes_towards(resource, object, dependencies);
        let (mut wanted, unplanned): (Vec<_>, Vec<_>) =
            differences(&alteration.object).into_iter().partition(|it| is_planned(&it.field));
        let labels = diff::take_labels(&mut wanted, resource, &alteration.object);
        let remaining = |object: &Object| {
            let mut changes = differences(object);
            diff::take_labels(&mut changes, resource, object);
            changes.retain(|it| it.field != STATE && FieldChange::find(&unplanned, &it.field).is_none());
            changes
        };
        let (should_run, is_running) = (!resource.is_to_be_stopped(), alteration.object.status == Status::Running);
        let needs_a_stop = is_running && (!should_run || wanted.iter().any(|it| it.takes(ChangeMode::Restart)));
        let capability = self.cloud.capability(key.kind);
        if let Some(guard) = unplanned.iter().find(|it| should_run && !is_running && capability.restores_a_guard(it)) {
            return Err(StepError::BeyondThePlan(vec![guard.field.clone()]).into());
        }
        if (needs_a_stop && !update.stops) || wanted.iter().any(|it| it.takes(ChangeMode::Replace)) {
            return Err(StepError::BeyondThePlan(wanted.into_iter().map(|it| it.field).collect()).into());
        }

        let is_head = |it: &FieldChange| [NAME, DESCRIPTION].contains(&it.field.as_str());
        let result = (|| {
            alteration.set_labels(&labels, Repeat::unless_reversed(key.kind.is_part() && !wanted.is_empty()))?;
            alteration.amend(|object| remaining(object).into_iter().filter(is_head).collect(), Repeat::Freely)?;
            if needs_a_stop {
                alteration.stop(Repeat::unless_reversed(should_run))?;
            }
            alteration.amend(remaining, Repeat::Freely)
        })();
        let has_state = resource.spec.fields().get(STATE).is_some();
        let result = result.and_then(|()| if should_run && has_state { alteration.start() } else { Ok(()) });
        Ok(alteration.conclude(result, should_run))
    }

    pub(super) fn detach(&self, key: &Key, detachment: &Detachment) -> Result<Outcome, Outcome> {
        let Detachment { id, from, name, stops, motive } = detachment;
        let permit = &|object: &Object| match motive {
            _ if !self.owns(object, key) => Err(StepError::NoLongerOurs),
            Some(Motive::Expired) if !object.has_expired(self.cloud.clock.time()) => Err(StepError::Renewed),
            Some(motive) if motive.is_barred_by_protection(object) => Err(StepError::Protected),
            _ => Ok(()),
        };
        let related = &self.read_related(from.iter())?;
        let mut alteration = match Alteration::begin(Target { run: self, key, id, related, permit }) {
            Err(Outcome::Failed(StepError::Gone)) => return Ok(Outcome::Done),
            Err(Outcome::Failed(StepError::Renewed)) => return Ok(Outcome::Skipped(StepError::Renewed)),
            begun => begun?,
        };
        let ids: Vec<_> = from.iter().map(|(_, id)| id.as_str()).collect();
        let remaining = |object: &Object| {
            let renaming = name.iter().filter(|name| **name != object.name);
            let renaming = renaming.map(|name| {
                FieldChange::of(NAME, object.setting(NAME), Some(name.as_str().into()), ChangeMode::InPlace)
            });
            renaming.chain(self.cloud.capability(key.kind).detachment(object, &ids)).collect::<Vec<_>>()
        };
        // Nothing puts back what an object that is to go has let go of.
        let repeat = Repeat::unless_reversed(motive.is_none());
        let result = if *stops && !remaining(&alteration.object).is_empty() { alteration.stop(repeat) } else { Ok(()) };
        let result = result.and_then(|()| alteration.amend(remaining, repeat));
        // It may be unguarded by now, so only its update may start it.
        Ok(alteration.conclude(result, false))
    }

    /// The comparison that a plan makes, with ids for references.
    fn changes_towards(&self, resource: &Resource, object: &Object, dependencies: &Dependencies) -> Vec<FieldChange> {
        let keys: HashMap<_, _> = dependencies.iter().map(|(key, it)| (Link::Id(it.id.clone()), key)).collect();
        let key_of = |link: &Link| keys.get(link).map(|&key| key.clone());
        let changes = diff::between(resource, object, &self.cloud.capability(object.kind), &key_of);
        let in_ids = |it: FieldChange| FieldChange {
            old: object.setting(&it.field),
            new: it.new.map(|value| with_ids(&value, dependencies)),
            ..it
        };
        changes.into_iter().map(in_ids).collect()
    }

    fn dependencies_at_rest(&self, used: &[Binding]) -> Result<Dependencies, Outcome> {
        let mut patience = Patience::before_acting(self.cloud, self.cloud.limits.timeout);
        loop {
            match self.read_dependencies(used) {
                Err(StepError::DependencyUnusable(_, Status::Creating | Status::Changing)) if patience.pause() => {}
                _ if self.cloud.is_interrupted() => return Err(Outcome::Skipped(StepError::Interrupted)),
                read => return Ok(read?),
            }
        }
    }

    /// Promise 3: where another apply has given the object a twin of what this run has just made, that one wins.
    fn with_twins_in_use(&self, update: &Update, mut dependencies: Dependencies) -> Result<Dependencies, StepError> {
        let mut made = dependencies.clone();
        made.retain(|_, object| self.has_made(object));
        let mut twins = self.twins_of(&made)?;
        twins.retain(|(key, twin)| made.get(key).is_some_and(|own| own.id != twin.id) && twin.status.is_usable());
        if !twins.is_empty() {
            for object in self.read_related([(update.resource.key.kind, update.id.clone())].iter())? {
                let object = self.cloud.linked(object, twins.iter().map(|(_, twin)| twin.clone()));
                dependencies.extend(twins.iter().filter(|(_, twin)| object.uses.contains(&twin.id)).cloned());
            }
        }
        Ok(dependencies)
    }

    /// Those that are still there.
    fn read_related<'i>(&self, ids: impl Iterator<Item = &'i (Kind, String)>) -> Result<Vec<Object>, StepError> {
        let read = |(kind, id): &(Kind, String)| {
            self.cloud.get(*kind, id).map_err(|error| StepError::unchecked(format!("{kind} {id}"), error)).transpose()
        };
        ids.filter_map(read).collect()
    }
}
