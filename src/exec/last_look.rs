//! The end of an apply: promise 3, and a check that nothing went missing while the steps ran.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::patience::Patience;
use super::{Account, Cloud, Leftover, Outcome, Run, Step, StepError};
use crate::model::{Key, Kind, LiveOutput, Object, Resource, STATE, Stack, Status};
use crate::plan::{self, Bindings, Conflict, Plan, Work};

impl Run<'_> {
    pub(super) fn take_last_look(&self, stack: &Stack, plan: &Plan, account: &mut Account) {
        let kinds: Vec<Kind> = stack.keys().map(|key| key.kind).collect::<BTreeSet<_>>().into_iter().collect();
        let cloud = Cloud { kinds: &kinds, ..self.cloud };
        let mut known = account.created();
        known.extend(plan.bindings.iter().map(|binding| (binding.key.kind, binding.id.clone())));
        let mut patience = Patience::before_acting(cloud, cloud.limits.settle);
        while !cloud.is_interrupted() {
            // What a delete has been tried on is either gone or reported already.
            let deletes = account.steps.iter().filter(|step| step.is_delete());
            let tried: HashSet<_> = deletes.filter_map(|step| step.id.clone()).collect();
            known.retain(|(_, id)| !tried.contains(id));
            let mut survey = cloud.survey_including(&known);
            survey.objects.retain(|object| !tried.contains(&object.id));
            cloud.confirm_twins(self.identity, &mut survey);
            if !survey.gaps.is_empty() {
                return account.leftovers.extend((!cloud.is_interrupted()).then_some(Leftover::Unlisted(survey.gaps)));
            }
            let world = cloud.world(self.identity, &survey);
            let bindings = Bindings::new(stack, world);
            let surplus = plan::surplus(&bindings, world, self.operation);
            if !surplus.is_empty() {
                surplus.iter().for_each(|it| cloud.progress.note(&format!("{} has a twin, which wins", it.resource)));
                account.steps.extend(self.execute(&surplus, &[]));
                continue;
            }
            // The run that made a twin deletes it, if it is still alive.
            let is_awaited = bindings.twins.iter().any(|(_, twin)| account.is_done() || self.has_made(twin));
            if !is_awaited || !patience.pause() {
                self.accept_winners(plan, &bindings, account);
                account.leftovers.extend(self.flaws(stack, &bindings, account.is_done()));
                if account.is_done() {
                    account.outputs = self.read_outputs(stack, &bindings, &account.steps);
                }
                return;
            }
        }
    }

    /// A listing may still show an object as it was before this run changed it.
    fn read_outputs(&self, stack: &Stack, bindings: &Bindings<'_>, steps: &[Step]) -> Vec<LiveOutput> {
        let changed: HashSet<_> = steps.iter().filter(|it| it.action == "update").map(|it| &it.resource).collect();
        stack.read_outputs(|key| match *bindings.live.get(key)? {
            listed if !changed.contains(key) && listed.status.is_usable() => Some(listed.known_facts()),
            listed => Some(self.cloud.get(listed.kind, &listed.id).ok()??.known_facts()),
        })
    }

    /// Where a create's object has lost to a twin, the step answers for the twin.
    fn accept_winners(&self, plan: &Plan, bindings: &Bindings<'_>, account: &mut Account) {
        let created = plan.changes.iter().filter_map(|change| match &change.work {
            Work::Create { resource, .. } => Some((&change.resource, resource)),
            _ => None,
        });
        let created: HashMap<_, _> = created.collect();
        let deletes = account.steps.iter().filter(|step| step.is_delete() && step.outcome.is_done());
        let deleted: HashSet<_> = deletes.map(|step| step.id.clone()).collect();
        let has_lost = |step: &Step| step.is_create() && step.outcome.is_done() && deleted.contains(&step.id);
        for step in account.steps.iter_mut().filter(|step| has_lost(step)) {
            let winner = bindings.live.get(&step.resource);
            let Some((winner, resource)) = winner.zip(created.get(&step.resource)) else { continue };
            let live = |key: &Key| Some((key.clone(), Object::clone(bindings.live.get(key)?)));
            (step.id, step.facts) = (Some(winner.id.clone()), winner.facts.clone());
            step.outcome = match self.cloud.get(winner.kind, &winner.id) {
                Ok(Some(fresh)) => self.accept(resource, &fresh, &resource.uses.iter().filter_map(live).collect()),
                Ok(None) => Outcome::Failed(StepError::Gone),
                Err(error) => Outcome::Failed(error.into()),
            };
        }
    }

    fn flaws(&self, stack: &Stack, bindings: &Bindings<'_>, should_be_whole: bool) -> Vec<Leftover> {
        let is_there = |resource: &Resource| {
            let is_well = |object: &Object| {
                object.status != Status::Failed && object.fields.get(STATE) == resource.spec.fields().get(STATE)
            };
            // A listing may still show what this run has changed.
            let is_well_now =
                |it: &Object| matches!(self.cloud.get(it.kind, &it.id), Ok(Some(fresh)) if is_well(&fresh));
            bindings.live.get(&resource.key).is_some_and(|object| is_well(object) || is_well_now(object))
        };
        let missing = stack.resources.iter().filter(|resource| should_be_whole && !is_there(resource));
        let in_use = bindings.conflicts.iter().filter(|conflict| matches!(conflict, Conflict::TwinsInUse { .. }));
        missing
            .map(|resource| Leftover::Missing(resource.key.clone()))
            .chain(bindings.twins.iter().map(|(key, twin)| Leftover::Twin(key.clone(), twin.id.clone())))
            .chain(in_use.cloned().map(Leftover::Conflict))
            .collect()
    }
}
