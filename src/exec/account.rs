//! All that came of an apply, a destroy or a reap, and the one word for it.

use super::{Gap, Outcome, Step, StepError};
use crate::model::{Key, Kind, LiveOutput};
use crate::plan::Conflict;

#[derive(Debug, Default)]
pub struct Account {
    /// The stack's expiry, where a wait or a playbook took so long that it was renewed.
    pub renewed_until: Option<jiff::Timestamp>,
    pub steps: Vec<Step>,
    /// Why the job cannot be called done, beyond what its steps say.
    pub leftovers: Vec<Leftover>,
    pub kept: Vec<(Key, String)>,
    /// Of an apply that is done.
    pub outputs: Vec<LiveOutput>,
    /// Where a failed apply was to be rolled back.
    pub rollback: Option<Rollback>,
    /// A reap stopped, since the stack is not expired after all.
    pub is_renewed: bool,
}

#[derive(Debug)]
pub enum Leftover {
    Unlisted(Vec<Gap>),
    /// Still listed, although no step failed on it.
    Listed(Key, String),
    /// Gone, wrecked or stopped, although no step failed on it.
    Missing(Key),
    /// It may be stopped, and without what guards it.
    Unguarded(Key),
    /// An unused twin that another run made.
    Twin(Key, String),
    /// A reap had deleted a part of the stack when it was renewed.
    Renewed,
    Conflict(Conflict),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rollback {
    Done,
    Unfinished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Done,
    Failed,
    Interrupted { signal: u8 },
    Uncertain,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Uncertain => "uncertain",
            Self::Interrupted { .. } => "interrupted",
        }
    }
}

impl Account {
    pub fn verdict(&self, signal: Option<u8>) -> Verdict {
        let of_step = |step: &Step| match step.outcome {
            Outcome::Done | Outcome::Skipped(StepError::Renewed) => Verdict::Done,
            Outcome::Failed(_) | Outcome::Skipped(_) => Verdict::Failed,
            Outcome::Uncertain(_) => Verdict::Uncertain,
        };
        let others = self.leftovers.iter().map(|_| Verdict::Failed);
        let others = others.chain(signal.map(|signal| Verdict::Interrupted { signal }));
        self.steps.iter().map(of_step).chain(others).max().unwrap_or(Verdict::Done)
    }

    pub fn is_done(&self) -> bool {
        self.verdict(None) == Verdict::Done
    }

    /// Whether it met an object that another run was making at the same time.
    pub fn has_met_a_rival(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.outcome.error(), Some(StepError::Rival)))
            || self.leftovers.iter().any(|it| matches!(it, Leftover::Twin(..) | Leftover::Conflict(_)))
    }

    /// The objects that its creates were seen to make, which a listing may not show yet.
    pub fn created(&self) -> Vec<(Kind, String)> {
        let creates = self.steps.iter().filter(|step| step.is_create());
        creates.filter_map(|step| Some((step.resource.kind, step.id.clone()?))).collect()
    }

    /// A create is in doubt no more once the object of its only send has been found and deleted.
    pub fn settle_by(&mut self, teardown: &Self) {
        let is_deleted =
            |key: &Key| teardown.steps.iter().any(|it| it.resource == *key && it.is_delete() && it.outcome.is_done());
        for step in self.steps.iter_mut().filter(|step| step.is_create()) {
            let is_single = matches!(step.outcome, Outcome::Uncertain(StepError::Unsettled { open_sends: ..=1, .. }));
            if is_single && is_deleted(&step.resource) {
                step.outcome = Outcome::Failed(StepError::Overtaken);
            }
        }
    }
}
