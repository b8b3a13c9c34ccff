//! Sends one change and sees it through: the waiting, looking and sending again that create, edit and delete share.

use std::collections::HashSet;
use std::time::Duration;

use super::outcome::Sighting;
use super::patience::Patience;
use super::slots::Slot;
use super::trail::Trail;
use super::{Cloud, Outcome, Run, StepError};
use crate::driver::{CloudError, Reason};
use crate::model::{Key, Status};

/// Sends after the first, where one got no answer or failed for no stated cause.
const MOST_REPEATS: usize = 2;
/// How long to look before sending again, or a quarter of `--settle` if that is less.
const LOOK_BEFORE_REPEATING: Duration = Duration::from_secs(3);

pub trait Mutation {
    /// Checks afresh that it may be sent, and sends it once.
    fn attempt(&mut self, step_time: &Patience<'_>) -> Attempt;

    /// `is_last` says that no attempt can follow.
    fn look(&mut self, cloud: Cloud<'_>, trail: &Trail, is_last: bool) -> Result<Look, CloudError>;

    /// Whether, once a send has been accepted, its step should need the cloud for no other operation.
    fn has_only_reads_left(&self) -> bool {
        false
    }

    /// Whether sending it again can do no harm, whatever became of the sends so far.
    fn may_repeat(&self, _trail: &Trail) -> bool {
        true
    }

    /// What to make of an operation that failed and left nothing.
    fn setback(&mut self, failure: CloudError) -> Setback {
        failure.into()
    }
}

pub enum Attempt {
    Over(Outcome),
    /// With the doubt, unless the cloud accepted it.
    Sent(Option<CloudError>),
    /// Nothing came of this attempt, but an operation that is under way may do the job.
    Underway,
    Held(Setback),
}

pub enum Look {
    Over(Outcome),
    Moving(Status),
    Unchanged(Sighting),
    /// A send took effect, and came to nothing.
    Undone(StepError),
}

/// Why an attempt changed nothing.
pub struct Setback {
    pub error: StepError,
    pub retry: Retry,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Retry {
    Never,
    /// A few times: the cause is unknown.
    Again,
    /// For as long as `--settle`: the cause may be an echo of something that is gone.
    Soon,
    /// For as long as `--timeout`: the cause is known to pass.
    WhenFree,
    /// The same, but in turn with the other steps that the cloud has no room for.
    InTurn,
}

impl From<CloudError> for Setback {
    fn from(error: CloudError) -> Self {
        let retry = match error.reason {
            Reason::Busy => Retry::WhenFree,
            Reason::Crowded => Retry::InTurn,
            Reason::InUse | Reason::AlreadyExists => Retry::Soon,
            Reason::NoAnswer => Retry::Again,
            _ => Retry::Never,
        };
        Self { error: error.into(), retry }
    }
}

impl From<StepError> for Attempt {
    fn from(error: StepError) -> Self {
        Self::Held(Setback { error, retry: Retry::Never })
    }
}

enum Watched {
    Over(Outcome),
    /// Looking has shown nothing for a while, and it is time to send again.
    Silence,
    CameToNothing(Setback),
}

struct Course<'a> {
    cloud: Cloud<'a>,
    slot: Option<&'a Slot<'a>>,
    key: &'a Key,
    trail: Trail,
    step_time: Patience<'a>,
    /// Starts afresh with each send.
    looking: Patience<'a>,
    /// Starts with the first setback that may clear soon.
    clearing: Option<Patience<'a>>,
    repeats_left: usize,
    /// What has been said, which is not said again.
    notes: HashSet<String>,
}

pub fn carry_out(&Run { cloud, slot, .. }: &Run<'_>, key: &Key, mutation: &mut impl Mutation) -> Outcome {
    let mut course = Course {
        cloud,
        slot,
        key,
        trail: Trail::default(),
        step_time: Patience::before_acting(cloud, cloud.limits.timeout),
        looking: Patience::for_settling(cloud),
        clearing: None,
        repeats_left: MOST_REPEATS,
        notes: HashSet::new(),
    };
    loop {
        let has_turn = slot.is_none_or(|slot| slot.wait_for_turn(&mut course.step_time));
        let attempt = if has_turn { mutation.attempt(&course.step_time) } else { StepError::Interrupted.into() };
        let watched = match attempt {
            Attempt::Over(outcome) => return outcome,
            Attempt::Sent(doubt) => course.watch_send(doubt, mutation),
            // An earlier send may be the very cause of this refusal, and may still land.
            Attempt::Held(setback) if course.trail.is_open() => {
                course.note_refused_repeat(&setback);
                course.watch(mutation)
            }
            Attempt::Held(setback) => Watched::CameToNothing(setback),
            Attempt::Underway => {
                (course.trail.failure, course.looking) = (None, Patience::for_settling(cloud));
                course.watch(mutation)
            }
        };
        match watched {
            Watched::Over(outcome) => return outcome,
            Watched::Silence => course.note(format!("sending again for {key}, since nothing has shown")),
            Watched::CameToNothing(setback) if course.wait_out(&setback) => {}
            Watched::CameToNothing(setback) => return course.give_up(setback),
        }
    }
}

impl Course<'_> {
    fn watch_send(&mut self, doubt: Option<CloudError>, mutation: &mut impl Mutation) -> Watched {
        if let Some(doubt) = doubt.as_ref().filter(|doubt| !doubt.operation_failed) {
            self.note(format!("looking for {}: {doubt}", self.key));
        }
        if let Some(slot) = self.slot {
            slot.note_sent();
            if doubt.is_none() && !self.trail.is_open() && mutation.has_only_reads_left() {
                slot.release();
            }
        }
        self.trail.record(doubt);
        self.looking = Patience::for_settling(self.cloud);
        self.watch(mutation)
    }

    fn note(&mut self, text: String) {
        if !self.notes.contains(&text) {
            self.cloud.progress.note(&text);
            self.notes.insert(text);
        }
    }

    fn note_refused_repeat(&mut self, Setback { error, retry }: &Setback) {
        self.note(format!("still looking for {}: {error}", self.key));
        match retry {
            // A busy cloud is waited for as ever, and uses up no repeat.
            Retry::WhenFree | Retry::InTurn if self.waits_for_the_cloud(*retry) => {
                self.repeats_left += 1;
                self.looking.extend_to(&self.step_time);
            }
            Retry::WhenFree | Retry::InTurn | Retry::Never => self.repeats_left = 0,
            Retry::Again | Retry::Soon => {}
        }
    }

    /// Looks until the change is seen, is known not to be coming, or may be sent again.
    fn watch(&mut self, mutation: &mut impl Mutation) -> Watched {
        let clock = self.cloud.clock;
        let repeat_at = clock.now() + LOOK_BEFORE_REPEATING.min(self.cloud.limits.settle / 4);
        let mut undone = None;
        loop {
            self.trail.follow(self.looking.cloud(), self.key.kind);
            let is_last = self.repeats_left == 0 || self.cloud.is_interrupted();
            let (sighting, is_still) = match mutation.look(self.looking.cloud(), &self.trail, is_last) {
                Ok(Look::Over(outcome)) => return Watched::Over(outcome),
                Ok(Look::Moving(status)) => (Sighting::Present(status), false),
                Ok(Look::Unchanged(sighting)) => (sighting, !self.trail.is_running),
                Ok(Look::Undone(error)) => {
                    // Its operation has ended since it was asked about, and can now tell why.
                    if self.trail.is_running {
                        self.trail.follow(self.looking.cloud(), self.key.kind);
                    }
                    self.trail.close_one();
                    undone = Some(error);
                    (Sighting::Absent, true)
                }
                Err(error) => (Sighting::Unreadable(Box::new(error)), false),
            };
            if is_still && !self.trail.is_open() {
                return Watched::CameToNothing(self.explain(undone, mutation));
            }
            if is_still && !is_last && clock.now() >= repeat_at && mutation.may_repeat(&self.trail) {
                self.repeats_left -= 1;
                return Watched::Silence;
            }
            let is_moving = matches!(sighting, Sighting::Present(status) if status.is_in_motion());
            if is_moving || self.trail.is_running {
                self.looking.extend_to(&self.step_time);
            }
            if !self.looking.pause() {
                return Watched::Over(self.unsettled(sighting));
            }
        }
    }

    fn explain(&self, undone: Option<StepError>, mutation: &mut impl Mutation) -> Setback {
        let Some(failure) = self.trail.failure.clone() else {
            return Setback { error: undone.unwrap_or(StepError::Fizzled), retry: Retry::Again };
        };
        let is_safe = undone.is_some() || mutation.may_repeat(&self.trail);
        let setback = mutation.setback(failure);
        if is_safe { setback } else { Setback { retry: Retry::Never, ..setback } }
    }

    fn unsettled(&self, sighting: Sighting) -> Outcome {
        let is_known = !self.trail.is_open() && !matches!(sighting, Sighting::Unreadable(_));
        match self.trail.failure.clone().filter(|_| is_known) {
            Some(failure) => Outcome::Failed(failure.into()),
            None => {
                let cause = self.trail.doubt().or_else(|| self.trail.failure.clone()).map(Box::new);
                let open_sends = self.trail.open_sends();
                Outcome::Uncertain(StepError::Unsettled { cause, sighting, open_sends })
            }
        }
    }

    /// False when it is time to give up instead.
    fn wait_out(&mut self, Setback { error, retry }: &Setback) -> bool {
        let (cloud, key) = (self.cloud, self.key);
        match retry {
            Retry::Never => false,
            Retry::Again if self.repeats_left == 0 || cloud.is_interrupted() => false,
            Retry::Again => {
                self.repeats_left -= 1;
                self.note(format!("trying {key} again: {error}"));
                self.step_time.pause() || !cloud.is_interrupted()
            }
            Retry::Soon => {
                self.note(format!("{key} is waiting: {error}"));
                self.clearing.get_or_insert_with(|| Patience::before_acting(cloud, cloud.limits.settle)).pause()
            }
            Retry::WhenFree | Retry::InTurn => {
                self.note(format!("{key} is waiting: {error}"));
                self.waits_for_the_cloud(*retry)
            }
        }
    }

    /// False when it is time to give up instead. The wait for a turn comes before the next attempt.
    fn waits_for_the_cloud(&mut self, retry: Retry) -> bool {
        let Some(slot) = self.slot.filter(|_| retry == Retry::InTurn) else { return self.step_time.pause() };
        slot.note_turned_away(self.cloud.clock.now());
        !self.step_time.is_up() && !self.cloud.is_interrupted()
    }

    fn give_up(&self, setback: Setback) -> Outcome {
        let was_cut_short = setback.retry != Retry::Never && self.cloud.is_interrupted();
        match setback.error {
            _ if self.trail.sends > 0 => Outcome::Failed(setback.error),
            StepError::Interrupted | StepError::Renewed => Outcome::Skipped(setback.error),
            _ if was_cut_short => Outcome::Skipped(StepError::Interrupted),
            error => Outcome::Failed(error),
        }
    }
}
