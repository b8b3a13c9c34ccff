//! One change to a live object: read it again, check that it is ours, change it by id, and see it changed.

use super::dependencies::complete;
use super::mutation::{self, Attempt, Look, Mutation, Retry, Setback};
use super::outcome::Sighting;
use super::parallel::Permits;
use super::patience::Patience;
use super::trail::Trail;
use super::{Cloud, Outcome, Run, StepError};
use crate::driver::{Answer, CloudError, Creation, Edit};
use crate::model::{Key, Object, Resource, Status, mark};
use crate::plan::Binding;

impl Run<'_> {
    /// Gives the object this run's expiry, or none where the run has none.
    pub(super) fn renew(&self, key: &Key, id: &str) -> Outcome {
        let edit = Edit::Label(mark::EXPIRES, self.lease.map(|lease| mark::expiry(lease.until)));
        let is_done = &|object: &Object| self.has_our_expiry(object);
        mutation::carry_out(self.cloud, key, &mut Editing { run: self, key, id, edit, is_done })
    }

    pub(super) fn amend(&self, resource: &Resource, id: &str, used: &[Binding], checks: &Permits) -> Outcome {
        let prepare = || {
            let dependencies = self.read_dependencies(used, checks)?;
            Ok((complete(resource, &dependencies)?, dependencies))
        };
        let (resource, dependencies) = &match prepare() {
            _ if self.cloud.is_interrupted() => return Outcome::Skipped(StepError::Interrupted),
            Ok(prepared) => prepared,
            Err(error) => return Outcome::Failed(error),
        };
        let (key, amendable) = (&resource.key, self.cloud.capability(resource.key.kind).amendable_fields);
        let is_done = &|object: &Object| {
            let differences = self.differences(resource, object, dependencies.clone().into_iter().collect());
            !differences.iter().any(|field| amendable.contains(&field.as_str()))
        };
        let edit =
            Edit::Amend(Creation { resource, labels: &resource.labels, dependencies, now: self.cloud.clock.time() });
        mutation::carry_out(self.cloud, key, &mut Editing { run: self, key, id, edit, is_done })
    }

    pub(super) fn start(&self, key: &Key, id: &str) -> Outcome {
        let is_done = &|object: &Object| object.status == Status::Running;
        mutation::carry_out(self.cloud, key, &mut Editing { run: self, key, id, edit: Edit::Start, is_done })
    }
}

struct Editing<'a> {
    run: &'a Run<'a>,
    key: &'a Key,
    id: &'a str,
    edit: Edit<'a>,
    is_done: &'a dyn Fn(&Object) -> bool,
}

impl Mutation for Editing<'_> {
    fn attempt(&mut self, step_time: &Patience<'_>) -> Attempt {
        let cloud = self.run.cloud;
        let object = match cloud.get(self.key.kind, self.id) {
            _ if cloud.is_interrupted() => return StepError::Interrupted.into(),
            Err(error) => return StepError::unchecked("its ownership", error).into(),
            Ok(None) => return StepError::Gone.into(),
            Ok(Some(object)) if !self.run.owns(&object, self.key) => return StepError::NoLongerOurs.into(),
            Ok(Some(object)) => object,
        };
        if (self.is_done)(&object) {
            return Attempt::Underway;
        }
        if object.status.is_in_motion() {
            return Attempt::Held(Setback { error: StepError::InMotion(object.status), retry: Retry::WhenFree });
        }
        match cloud.driver.edit(&object, &self.edit, step_time.mutation_timeout()) {
            Answer::Accepted(()) => Attempt::Sent(None),
            Answer::Unknown(doubt) => Attempt::Sent(Some(doubt)),
            Answer::Refused(refusal) => Attempt::Held(refusal.into()),
        }
    }

    fn look(&mut self, cloud: Cloud<'_>, trail: &Trail, _: bool) -> Result<Look, CloudError> {
        // A change can show before its operation ends, and be undone when that fails.
        let is_running = trail.is_running || (!trail.is_answered() && cloud.is_in_motion(self.key.kind, self.id));
        Ok(match cloud.get(self.key.kind, self.id)? {
            None => Look::Over(Outcome::Failed(StepError::Gone)),
            Some(object) if object.status.is_in_motion() => Look::Moving(object.status),
            Some(_) if is_running => Look::Moving(Status::Changing),
            Some(object) if (self.is_done)(&object) => Look::Over(Outcome::Done),
            Some(object) if object.status == Status::Failed => Look::Over(Outcome::Failed(StepError::Wreck)),
            Some(object) => Look::Unchanged(Sighting::Present(object.status)),
        })
    }
}
