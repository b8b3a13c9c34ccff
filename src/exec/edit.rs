//! One call on a live object: read it again, check that it is ours, change it by id, and see it changed.

use super::mutation::{self, Attempt, Look, Mutation, Retry, Setback};
use super::outcome::Sighting;
use super::patience::Patience;
use super::trail::Trail;
use super::{Cloud, Outcome, Run, StepError};
use crate::driver::{Answer, CloudError, Edit, Reason};
use crate::model::{Key, LabelChanges, Object, Status, mark};
use crate::plan::Relabelling;

impl Run<'_> {
    /// Gives the object this run's expiry, or none where the run has none.
    pub(super) fn renew(&self, key: &Key, id: &str, repeat: Repeat) -> Outcome {
        let labels = [(mark::EXPIRES.to_owned(), self.lease.map(|lease| mark::expiry(lease.until)))].into();
        let permit = &|object: &Object| self.check_ownership(object, key);
        let target = Target { run: self, key, id, related: &[], permit };
        target.edit(&Edit::Labels(&labels), &|object| self.has_our_expiry(object), repeat).0
    }

    pub(super) fn relabel(
        &self,
        key: &Key,
        Relabelling { id, from, labels, .. }: &Relabelling,
        repeat: Repeat,
    ) -> Outcome {
        let is_free = |it: &Object| !it.bears_a_mark() && !it.cloud_made && it.scope == self.cloud.driver.scope();
        let permit = &|object: &Object| match from {
            _ if bears(object, labels) => Ok(()),
            Some(from) => self.check_ownership(object, from),
            None => is_free(object).then_some(()).ok_or(StepError::NoLongerFree),
        };
        Target { run: self, key, id, related: &[], permit }.set_labels(labels, repeat).0
    }

    pub(super) fn check_ownership(&self, object: &Object, key: &Key) -> Result<(), StepError> {
        self.owns(object, key).then_some(()).ok_or(StepError::NoLongerOurs)
    }
}

fn has_gone_wrong(trail: &Trail) -> bool {
    !trail.is_open() && trail.failure.as_ref().is_some_and(|it| it.operation_failed && it.reason == Reason::Invalid)
}

fn bears(object: &Object, labels: &LabelChanges) -> bool {
    labels.iter().all(|(key, value)| object.labels.get(key) == value.as_ref())
}

#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub run: &'a Run<'a>,
    pub key: &'a Key,
    pub id: &'a str,
    /// The objects without which its references cannot be told.
    pub related: &'a [Object],
    /// Promise 1, on each fresh read before a send.
    pub permit: &'a dyn Fn(&Object) -> Result<(), StepError>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeat {
    Freely,
    /// A later call reverses this one, and a request that landed late would reverse that in turn.
    NotInDoubt,
}

impl Repeat {
    pub fn unless_reversed(is_reversed: bool) -> Self {
        if is_reversed { Self::NotInDoubt } else { Self::Freely }
    }
}

impl Target<'_> {
    /// With the object as it was seen to be done.
    pub fn edit(self, edit: &Edit<'_>, is_done: &dyn Fn(&Object) -> bool, repeat: Repeat) -> (Outcome, Option<Object>) {
        let mut editing = Editing { target: self, edit, is_done, repeat, next_id: None, was_sound: false, seen: None };
        (mutation::carry_out(self.run, self.key, &mut editing), editing.seen)
    }

    pub fn set_labels(self, labels: &LabelChanges, repeat: Repeat) -> (Outcome, Option<Object>) {
        self.edit(&Edit::Labels(labels), &|object| bears(object, labels), repeat)
    }

    pub fn link(&self, object: Object) -> Object {
        self.run.cloud.linked(object, self.related.iter().cloned())
    }
}

struct Editing<'a> {
    target: Target<'a>,
    edit: &'a Edit<'a>,
    is_done: &'a dyn Fn(&Object) -> bool,
    repeat: Repeat,
    /// Where the edit changes the object's id.
    next_id: Option<String>,
    /// It was no wreck before a send, and this is more than a change of labels.
    was_sound: bool,
    seen: Option<Object>,
}

impl Editing<'_> {
    fn read(&self, cloud: Cloud<'_>) -> Result<Option<Object>, CloudError> {
        let object = match (cloud.get(self.target.key.kind, self.target.id)?, &self.next_id) {
            (None, Some(id)) => cloud.get(self.target.key.kind, id)?,
            (object, _) => object,
        };
        Ok(object.map(|object| self.target.link(object)))
    }
}

impl Mutation for Editing<'_> {
    fn attempt(&mut self, step_time: &Patience<'_>) -> Attempt {
        let cloud = self.target.run.cloud;
        let object = match self.read(cloud) {
            _ if cloud.is_interrupted() => return StepError::Interrupted.into(),
            Err(error) => return StepError::unchecked("its ownership", error).into(),
            Ok(None) => return StepError::Gone.into(),
            Ok(Some(object)) => object,
        };
        if let Err(error) = (self.target.permit)(&object) {
            return error.into();
        }
        if (self.is_done)(&object) {
            return Attempt::Underway;
        }
        if object.status.is_in_motion() {
            return Attempt::Held(Setback { error: StepError::InMotion(object.status), retry: Retry::WhenFree });
        }
        if let Edit::Labels(changes) = self.edit {
            self.next_id = cloud.driver.id_with_labels(&object, &mark::changed(&object.labels, changes));
        }
        self.was_sound |= object.status != Status::Failed && !matches!(self.edit, Edit::Labels(_));
        match cloud.driver.edit(&object, self.edit, step_time.mutation_timeout()) {
            Answer::Accepted(()) => Attempt::Sent(None),
            Answer::Unknown(doubt) => Attempt::Sent(Some(doubt)),
            // Another apply of this stack may have got there first.
            Answer::Refused(_) if self.read(cloud).is_ok_and(|it| it.is_some_and(|it| (self.is_done)(&it))) => {
                Attempt::Underway
            }
            Answer::Refused(refusal) => Attempt::Held(refusal.into()),
        }
    }

    fn look(&mut self, cloud: Cloud<'_>, trail: &Trail, _: bool) -> Result<Look, CloudError> {
        // A change can show before its operation ends, and be undone when that fails.
        let Target { key, id, .. } = self.target;
        let is_running = trail.is_running || (!trail.is_answered() && cloud.is_in_motion(key.kind, id));
        Ok(match self.read(cloud)? {
            None => Look::Over(Outcome::Failed(StepError::Gone)),
            Some(object) if object.status.is_in_motion() => Look::Moving(object.status),
            Some(_) if is_running => Look::Moving(Status::Changing),
            // What shows of a change that went wrong is no proof that all of it was made.
            Some(_) if has_gone_wrong(trail) => Look::Unchanged(Sighting::Present(Status::Failed)),
            Some(object) if (self.is_done)(&object) && !(self.was_sound && object.status == Status::Failed) => {
                self.seen = Some(object);
                Look::Over(Outcome::Done)
            }
            Some(object) if object.status == Status::Failed => Look::Over(Outcome::Failed(StepError::Wreck)),
            Some(object) => Look::Unchanged(Sighting::Present(object.status)),
        })
    }

    fn may_repeat(&self, trail: &Trail) -> bool {
        self.repeat == Repeat::Freely || trail.doubt().is_none()
    }
}
