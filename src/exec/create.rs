//! One create: check what it uses, send it with its labels, and see that it came out as asked.

use std::collections::BTreeMap;
use std::time::Duration;

use super::outcome::Sighting;
use super::parallel::{self, Permits};
use super::patience::Patience;
use super::{Outcome, Run, Step, StepError};
use crate::driver::{Answer, CloudError, Creation, Reason};
use crate::model::{Claim, Key, Object, Resource, Status, mark};
use crate::plan::{Binding, Change, diff};

impl Run<'_> {
    pub(super) fn create(&self, change: &Change, resource: &Resource, used: &[Binding], checks: &Permits) -> Step {
        let mut attempt = Attempt {
            run: self,
            resource,
            checks,
            dependencies: BTreeMap::new(),
            step_time: Patience::before_acting(self.cloud, self.cloud.limits.timeout),
            made: None,
        };
        let mut step = Step::new(change, attempt.send(used));
        if let Some(object) = attempt.made {
            (step.id, step.facts) = (Some(object.id), object.facts);
        }
        step
    }
}

struct Attempt<'a> {
    run: &'a Run<'a>,
    resource: &'a Resource,
    /// Shared by all steps, since each read may cost a process.
    checks: &'a Permits,
    dependencies: BTreeMap<Key, Object>,
    step_time: Patience<'a>,
    /// The latest sight of the object.
    made: Option<Object>,
}

impl Attempt<'_> {
    fn send(&mut self, used: &[Binding]) -> Outcome {
        let (cloud, resource) = (self.run.cloud, self.resource);
        let labels = mark::for_create(self.run.identity, resource, self.run.operation);
        let mut announced = false;
        loop {
            let checked = self.check_dependencies(used);
            if cloud.is_interrupted() {
                return Outcome::Skipped(StepError::Interrupted);
            }
            let obstacle = match checked {
                Err(error @ StepError::DependencyUnusable(_, Status::Creating | Status::Changing)) => error,
                Err(error) => return Outcome::Failed(error),
                Ok(()) => {
                    let creation = Creation { resource, labels: &labels, dependencies: &self.dependencies };
                    match cloud.driver.create(&creation, self.step_time.mutation_timeout()) {
                        Answer::Accepted(object) => return self.confirm(object),
                        Answer::Unknown(doubt) => return self.settle(Some(doubt)),
                        Answer::Refused(error) if error.reason == Reason::Busy => error.into(),
                        Answer::Refused(error) => return self.accept_rival_or_fail(error),
                    }
                }
            };
            if !std::mem::replace(&mut announced, true) {
                cloud.progress.note(&format!("{} is waiting: {obstacle}", resource.key));
            }
            if !self.step_time.pause() {
                return Outcome::Failed(obstacle);
            }
        }
    }

    fn check_dependencies(&mut self, used: &[Binding]) -> Result<(), StepError> {
        let (cloud, identity) = (self.run.cloud, self.run.identity);
        let reads = parallel::map(used, used.len(), |binding| {
            let _permit = self.checks.take();
            cloud.get(binding.key.kind, &binding.id)
        });
        for (Binding { key, owned, .. }, read) in used.iter().zip(reads) {
            let is_as_planned = |object: &Object| match object.claim(identity, cloud.driver.scope()) {
                Claim::Ours(claimed) => *owned && claimed == *key,
                _ => !owned && object.scope == cloud.driver.scope(),
            };
            let object = read.map_err(|error| StepError::unchecked(key, error))?.filter(is_as_planned);
            let object = object.ok_or_else(|| StepError::DependencyChanged(key.clone()))?;
            if !object.status.is_usable() {
                return Err(StepError::DependencyUnusable(key.clone(), object.status));
            }
            self.dependencies.insert(key.clone(), object);
        }
        Ok(())
    }

    fn confirm(&mut self, reply: Object) -> Outcome {
        let is_final = reply.status.is_settled() && !self.run.cloud.capability(reply.kind).needs_full_read;
        if is_final || !self.is_marked(&reply) {
            return self.judge(reply);
        }
        self.made = Some(reply);
        self.settle(None)
    }

    /// Another apply of this stack may have got there first. Its object counts only if the labels prove it ours.
    fn accept_rival_or_fail(&mut self, refusal: CloudError) -> Outcome {
        if matches!(refusal.reason, Reason::AlreadyExists | Reason::Precondition) {
            self.made = self.search(true, self.run.cloud.limits.read_timeout()).ok().flatten();
        }
        if self.made.is_some() { self.settle(None) } else { Outcome::Failed(refusal.into()) }
    }

    /// Looks until the object is seen whole and at rest, or is known not to be coming. It never sends again.
    fn settle(&mut self, doubt: Option<CloudError>) -> Outcome {
        let cloud = self.run.cloud;
        if let Some(doubt) = doubt.as_ref().filter(|doubt| !doubt.operation_failed) {
            cloud.progress.note(&format!("looking for {}: {doubt}", self.resource.key));
        }
        let has_failed = doubt.as_ref().is_some_and(|doubt| doubt.operation_failed);
        let mut patience = Patience::for_settling(cloud);
        let mut was_seen = false;
        loop {
            let sighting = match (self.look(patience.read_timeout()), &doubt) {
                (Ok(Some(object)), Some(cause)) if has_failed && object.status.is_settled() => {
                    self.made = Some(object);
                    return Outcome::Failed(cause.clone().into());
                }
                (Ok(Some(object)), _) if object.status.is_settled() => return self.judge(object),
                (Ok(Some(object)), _) => {
                    was_seen = true;
                    patience.extend_to(&self.step_time);
                    Sighting::Present(self.made.insert(object).status)
                }
                (Ok(None), _) if has_failed || was_seen => {
                    self.made = None;
                    return Outcome::Failed(doubt.filter(|_| has_failed).map_or(StepError::RolledBack, Into::into));
                }
                (Ok(None), _) => Sighting::Absent,
                (Err(error), _) => Sighting::Unreadable(Box::new(error)),
            };
            if !patience.pause() {
                return Outcome::Uncertain(StepError::unsettled(doubt, sighting));
            }
        }
    }

    fn look(&mut self, timeout: Duration) -> Result<Option<Object>, CloudError> {
        let (cloud, kind) = (self.run.cloud, self.resource.key.kind);
        if self.made.is_none() {
            // Where names are unique, a rival's object proves that ours can never land.
            self.made = self.search(cloud.capability(kind).unique_names, timeout)?;
        }
        self.made.as_ref().map_or(Ok(None), |object| cloud.driver.get(kind, &object.id, timeout))
    }

    fn search(&self, rivals_count: bool, timeout: Duration) -> Result<Option<Object>, CloudError> {
        let listing = self.run.cloud.driver.list(self.resource.key.kind, timeout);
        let is_own = |object: &Object| object.labels.get(mark::OPERATION).is_some_and(|run| run == self.run.operation);
        let candidates = listing.objects.into_iter().filter(|object| self.is_marked(object));
        let candidates =
            candidates.filter(|object| is_own(object) || (rivals_count && object.name == self.resource.name));
        match (candidates.max_by_key(is_own), listing.gap) {
            (None, Some(gap)) => Err(gap),
            (found, _) => Ok(found),
        }
    }

    fn is_marked(&self, object: &Object) -> bool {
        object.claim(self.run.identity, self.run.cloud.driver.scope()) == Claim::Ours(self.resource.key.clone())
    }

    /// The comparison that the next plan will make, so "done" means that it will find nothing.
    fn judge(&mut self, object: Object) -> Outcome {
        let cloud = self.run.cloud;
        let mut objects: Vec<_> = [object].into_iter().chain(self.dependencies.values().cloned()).collect();
        cloud.driver.link(&mut objects);
        let object = objects.swap_remove(0);
        let key_of = |id: &str| self.dependencies.iter().find(|(_, used)| used.id == id).map(|(key, _)| key.clone());
        let differences = diff::between(self.resource, &object, &cloud.capability(object.kind), &key_of);
        let outcome = if !self.is_marked(&object) {
            Outcome::Failed(StepError::Unmarked)
        } else if object.status == Status::Failed {
            Outcome::Failed(StepError::Wreck)
        } else if !differences.is_empty() {
            Outcome::Failed(StepError::NotAsAsked(differences.into_iter().map(|change| change.field).collect()))
        } else {
            Outcome::Done
        };
        self.made = Some(object);
        outcome
    }
}
