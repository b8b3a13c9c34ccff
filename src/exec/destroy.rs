//! A whole destroy. It is done when a complete listing, made after its last delete, shows nothing of ours.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::patience::Patience;
use super::{Cloud, Gap, Outcome, Run, Step};
use crate::model::{Identity, Key, Status};
use crate::plan::{self, Change, Conflict, Plan, Teardown};

/// Before believing that there is nothing: a create that was sent a moment ago may not be listed yet.
const SECOND_LOOK_PAUSE: Duration = Duration::from_secs(2);
/// More than this, and something is creating objects as fast as we delete them.
const MOST_ROUNDS: usize = 3;

#[derive(Default)]
pub struct Destruction {
    pub steps: Vec<Step>,
    /// Why the stack cannot be called gone, beyond what its steps say.
    pub leftovers: Vec<Leftover>,
    pub kept: Vec<(Key, String)>,
}

#[derive(Debug)]
pub enum Leftover {
    Unlisted(Vec<Gap>),
    /// Still listed, although no step failed on it.
    Listed(Key, String),
    Conflict(Conflict),
}

impl Cloud<'_> {
    pub fn plan_teardown(&self, identity: &Identity, keep_protected: bool) -> Result<Teardown, Vec<Gap>> {
        let first = self.look_for_teardown(identity, keep_protected)?;
        if !first.plan.changes.is_empty() {
            return Ok(first);
        }
        Patience::before_acting(*self, Duration::ZERO).sleep(SECOND_LOOK_PAUSE.min(self.limits.settle));
        self.look_for_teardown(identity, keep_protected)
    }

    fn look_for_teardown(&self, identity: &Identity, keep_protected: bool) -> Result<Teardown, Vec<Gap>> {
        // An object that is still being made may not yet tell what it uses.
        let survey = self.survey_patiently(identity, || self.survey(), |status| status == Status::Creating);
        if !survey.gaps.is_empty() {
            return Err(survey.gaps);
        }
        Ok(plan::teardown(self.world(identity, &survey), keep_protected))
    }
}

impl Run<'_> {
    /// `teardown` comes from [`Cloud::plan_teardown`], and has no conflicts.
    pub fn destroy(&self, mut teardown: Teardown, keep_protected: bool) -> Destruction {
        let mut steps = Vec::new();
        let mut rounds = 0;
        let mut patience = Patience::for_settling(self.cloud);
        while !self.cloud.is_interrupted() {
            match next_move(&teardown.plan, &steps) {
                Move::Delete if rounds < MOST_ROUNDS => {
                    merge(&mut steps, self.execute(&teardown.plan));
                    rounds += 1;
                    patience = Patience::for_settling(self.cloud);
                }
                Move::Wait if patience.pause() => {}
                Move::Delete | Move::Wait | Move::Stop => break,
            }
            match self.cloud.look_for_teardown(self.identity, keep_protected) {
                Ok(next) => teardown = next,
                Err(gaps) => {
                    return Destruction { steps, leftovers: vec![Leftover::Unlisted(gaps)], kept: teardown.kept };
                }
            }
        }

        let unfinished = steps.iter().filter(|step| !matches!(step.outcome, Outcome::Done));
        let explained: HashSet<_> = unfinished.map(|step| step.id.as_deref()).collect();
        let unexplained = teardown.plan.changes.iter().filter(|change| !explained.contains(&change.work.id()));
        let listed = |change: &Change| Some(Leftover::Listed(change.resource.clone(), change.work.id()?.to_owned()));
        let conflicts = teardown.plan.conflicts.into_iter().chain(teardown.unreadable).map(Leftover::Conflict);
        let leftovers = unexplained.filter_map(listed).chain(conflicts).collect();
        Destruction { steps, leftovers, kept: teardown.kept }
    }
}

enum Move {
    /// The listing shows something that no step has tried yet.
    Delete,
    /// The listing lags behind deletes that were all seen done.
    Wait,
    Stop,
}

fn next_move(remaining: &Plan, steps: &[Step]) -> Move {
    let tried: HashSet<_> = steps.iter().map(|step| step.id.as_deref()).collect();
    if remaining.changes.is_empty() || !remaining.conflicts.is_empty() {
        Move::Stop
    } else if remaining.changes.iter().any(|change| !tried.contains(&change.work.id())) {
        Move::Delete
    } else if steps.iter().all(|step| matches!(step.outcome, Outcome::Done)) {
        Move::Wait
    } else {
        Move::Stop
    }
}

/// One step for each object. A later try that sent nothing must not hide what an earlier one did, or may have done.
fn merge(steps: &mut Vec<Step>, latest: Vec<Step>) {
    let weight = |step: &Step| match step.outcome {
        Outcome::Skipped(_) => 0,
        Outcome::Failed(_) => 1,
        Outcome::Uncertain(_) => 2,
        Outcome::Done => 3,
    };
    let positions: HashMap<_, _> = steps.iter().enumerate().map(|(at, step)| (step.id.clone(), at)).collect();
    for step in latest {
        match positions.get(&step.id) {
            None => steps.push(step),
            Some(&at) if weight(&step) >= weight(&steps[at]) => steps[at] = step,
            Some(_) => {}
        }
    }
}
