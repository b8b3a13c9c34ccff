//! One delete: read the object again, check that it is ours, delete it by id, and see it gone.

use std::collections::HashSet;

use super::outcome::Sighting;
use super::patience::Patience;
use super::{Outcome, Run, StepError};
use crate::driver::{Answer, CloudError, Reason};
use crate::model::{Claim, Key, Kind, Object, Status};
use crate::plan::Deletion;

impl Run<'_> {
    /// `doomed` holds the ids of all that the plan deletes.
    pub(super) fn delete(&self, key: &Key, deletion: &Deletion, doomed: &HashSet<&str>) -> Outcome {
        let (cloud, id) = (self.cloud, deletion.id.as_str());
        let mut step_time = Patience::before_acting(cloud, cloud.limits.timeout);
        let mut announced = false;
        loop {
            let object = match cloud.get(key.kind, id) {
                Ok(Some(object)) => object,
                Ok(None) => return Outcome::Done,
                Err(error) => return Outcome::Failed(StepError::unchecked("its ownership", error)),
            };
            let is_deleting = object.status == Status::Deleting;
            if let Err(error) = self.authorise(key, object, doomed) {
                return Outcome::Failed(error);
            }
            if cloud.is_interrupted() {
                return Outcome::Skipped(StepError::Interrupted);
            }
            if is_deleting {
                return self.see_gone(key, id, None, &step_time);
            }
            let refusal = match cloud.driver.delete(key.kind, id, step_time.mutation_timeout()) {
                Answer::Accepted(()) => return self.see_gone(key, id, None, &step_time),
                Answer::Unknown(doubt) => return self.see_gone(key, id, Some(doubt), &step_time),
                Answer::Refused(refusal) => refusal,
            };
            if refusal.reason == Reason::Busy && !std::mem::replace(&mut announced, true) {
                cloud.progress.note(&format!("{key} is waiting: {refusal}"));
            }
            match refusal.reason {
                Reason::Busy if step_time.pause() => {}
                Reason::NotFound if matches!(cloud.get(key.kind, id), Ok(None)) => return Outcome::Done,
                Reason::Precondition if !deletion.held_by.is_empty() => {
                    let holders = deletion.held_by.clone();
                    return Outcome::Failed(StepError::Held { cause: Box::new(refusal), holders });
                }
                _ => return Outcome::Failed(refusal.into()),
            }
        }
    }

    /// Promise 1. `object` must come from a read made just now.
    fn authorise(&self, key: &Key, object: Object, doomed: &HashSet<&str>) -> Result<(), StepError> {
        let claim = |object: &Object| object.claim(self.identity, self.cloud.driver.scope());
        if claim(&object) != Claim::Ours(key.clone()) {
            return Err(StepError::NoLongerOurs);
        }
        if object.is_protected() {
            return Err(StepError::Protected);
        }
        for (kind, id) in self.taken_along(object)? {
            let victim =
                self.cloud.get(kind, &id).map_err(|error| StepError::unchecked(format!("{kind} {id}"), error))?;
            let may_go = |victim: &Object| {
                matches!(claim(victim), Claim::Ours(_)) && !victim.is_protected() && doomed.contains(victim.id.as_str())
            };
            if let Some(victim) = victim.filter(|victim| !may_go(victim)) {
                return Err(StepError::TakesAlong(victim.to_string()));
            }
        }
        Ok(())
    }

    /// Asks the cloud now, whatever the plan saw or searched.
    fn taken_along(&self, object: Object) -> Result<Vec<(Kind, String)>, StepError> {
        let Some(kind) = object.may_take_along else { return Ok(object.takes_along) };
        let listing = self.cloud.driver.list(kind, self.cloud.limits.read_timeout());
        if let Some(gap) = listing.gap {
            return Err(StepError::unchecked(format!("the {kind} that might go with it"), gap));
        }
        let mut objects: Vec<_> = [object].into_iter().chain(listing.objects).collect();
        self.cloud.driver.link(&mut objects);
        Ok(objects.swap_remove(0).takes_along)
    }

    /// Promise 4: only the cloud's "not found" for this id ends a delete well.
    fn see_gone(&self, key: &Key, id: &str, doubt: Option<CloudError>, step_time: &Patience<'_>) -> Outcome {
        if let Some(doubt) = doubt.as_ref().filter(|doubt| !doubt.operation_failed) {
            self.cloud.progress.note(&format!("looking for {key}: {doubt}"));
        }
        let mut patience = Patience::for_settling(self.cloud);
        loop {
            let sighting = match (self.cloud.driver.get(key.kind, id, patience.read_timeout()), &doubt) {
                (Ok(None), _) => return Outcome::Done,
                (Ok(Some(object)), _) if object.status == Status::Deleting => {
                    patience.extend_to(step_time);
                    Sighting::Present(object.status)
                }
                (Ok(Some(_)), Some(cause)) if cause.operation_failed => return Outcome::Failed(cause.clone().into()),
                (Ok(Some(object)), _) => Sighting::Present(object.status),
                (Err(error), _) => Sighting::Unreadable(Box::new(error)),
            };
            if !patience.pause() {
                return Outcome::Uncertain(StepError::unsettled(doubt, sighting));
            }
        }
    }
}
