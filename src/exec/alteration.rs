//! A change of several calls to one object. Each follows from the object as it then is, so a rerun goes on from any.

use super::edit::{Repeat, Target};
use super::patience::Patience;
use super::{Outcome, StepError};
use crate::driver::{Amendment, Edit};
use crate::model::{ChangeMode, FieldChange, LabelChanges, Object, Spec, Status};

/// A field may take a call to clear it and one to set it, and disturb another.
const MOST_CALLS_PER_FIELD: usize = 4;

pub struct Alteration<'a> {
    target: Target<'a>,
    /// As last seen, at rest.
    pub object: Object,
    pub goal: Option<&'a dyn Spec>,
    calls: usize,
    has_stopped_it: bool,
    has_tried_to_start: bool,
}

impl<'a> Alteration<'a> {
    pub fn begin(target: Target<'a>) -> Result<Self, Outcome> {
        let cloud = target.run.cloud;
        let mut patience = Patience::before_acting(cloud, cloud.limits.timeout);
        let object = loop {
            match cloud.sound(target.key.kind, target.id) {
                _ if cloud.is_interrupted() => return Err(Outcome::Skipped(StepError::Interrupted)),
                Ok(Some(object)) if object.status.is_in_motion() && (patience.pause() || cloud.is_interrupted()) => {}
                Ok(object) => break object.ok_or(StepError::Gone)?,
                Err(error) => return Err(StepError::unchecked("its ownership", error).into()),
            }
        };
        (target.permit)(&object)?;
        match object.status {
            Status::Failed => Err(StepError::Wreck.into()),
            status if !status.is_usable() => Err(StepError::InMotion(status).into()),
            _ => Ok(Self {
                object: target.link(object),
                target,
                goal: None,
                calls: 0,
                has_stopped_it: false,
                has_tried_to_start: false,
            }),
        }
    }

    fn note(&mut self, (outcome, seen): (Outcome, Option<Object>)) -> Result<(), Outcome> {
        self.object = seen.ok_or(outcome)?;
        self.calls += 1;
        Ok(())
    }

    pub fn set_labels(&mut self, labels: &LabelChanges, repeat: Repeat) -> Result<(), Outcome> {
        if labels.is_empty() { Ok(()) } else { self.note(self.target.set_labels(labels, repeat)) }
    }

    pub fn stop(&mut self, repeat: Repeat) -> Result<(), Outcome> {
        if self.object.status == Status::Running {
            self.target.run.cloud.progress.note(&format!("stopping {}", self.target.key));
            self.note(self.target.edit(&Edit::Stop, &|it| it.status == Status::Stopped, repeat))?;
            self.has_stopped_it = true;
        }
        Ok(())
    }

    pub fn start(&mut self) -> Result<(), Outcome> {
        if self.object.status == Status::Stopped {
            self.has_tried_to_start = true;
            self.note(self.target.edit(&Edit::Start, &|it| it.status == Status::Running, Repeat::Freely))?;
        }
        self.has_stopped_it = false;
        Ok(())
    }

    /// Until `remaining` finds no more to change.
    pub fn amend(&mut self, remaining: impl Fn(&Object) -> Vec<FieldChange>, repeat: Repeat) -> Result<(), Outcome> {
        let size = |change: &FieldChange| MOST_CALLS_PER_FIELD + change.removed().count();
        let most_calls = self.calls + remaining(&self.object).iter().map(size).sum::<usize>();
        loop {
            let changes = &remaining(&self.object);
            let is_running = self.object.status == Status::Running;
            let is_barred =
                |it: &FieldChange| it.takes(ChangeMode::Replace) || (is_running && it.takes(ChangeMode::Restart));
            let names = || changes.iter().map(|change| change.field.clone()).collect();
            if changes.is_empty() {
                return Ok(());
            } else if changes.iter().any(is_barred) {
                return Err(StepError::BeyondThePlan(names()).into());
            } else if self.calls >= most_calls {
                return Err(StepError::Unyielding(names()).into());
            }
            let takes_two = self.target.run.cloud.capability(self.object.kind).takes_two_calls(changes);
            let has_moved = &|object: &Object| changes.iter().any(|it| object.setting(&it.field) != it.old);
            let edit = Edit::Amend(Amendment { changes, related: self.target.related, goal: self.goal });
            self.note(self.target.edit(&edit, has_moved, if takes_two { Repeat::NotInDoubt } else { repeat }))?;
        }
    }

    /// What it stopped is started again even after a failure, if it `should_run`.
    pub fn conclude(mut self, result: Result<(), Outcome>, should_run: bool) -> Outcome {
        let Err(outcome) = result else { return Outcome::Done };
        let was_halfway = self.calls > 0;
        let is_left_stopped = self.has_stopped_it && should_run && (self.has_tried_to_start || self.start().is_err());
        let halfway = |cause| StepError::Halfway { cause: Box::new(cause), is_left_stopped };
        match outcome {
            Outcome::Failed(cause) | Outcome::Skipped(cause) if was_halfway => Outcome::Failed(halfway(cause)),
            Outcome::Uncertain(cause) if was_halfway => Outcome::Uncertain(halfway(cause)),
            outcome => outcome,
        }
    }
}
