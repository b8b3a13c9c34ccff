//! A whole destroy. It is done when a complete listing, made after its last delete, shows nothing of ours.

use std::collections::HashSet;
use std::time::Duration;

use super::patience::Patience;
use super::{Cloud, Gap, Outcome, Run, Step};
use crate::model::{Identity, Key, Status};
use crate::plan::{self, Change, Conflict, Teardown};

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
        let mut steps: Vec<Step> = Vec::new();
        let mut rounds = 0;
        let mut patience = Patience::for_settling(self.cloud);
        while !teardown.plan.changes.is_empty() && !self.cloud.is_interrupted() {
            let tried: HashSet<_> = steps.iter().map(|step| step.id.as_deref()).collect();
            let has_newcomer = teardown.plan.changes.iter().any(|change| !tried.contains(&change.work.id()));
            let all_done = steps.iter().all(|step| matches!(step.outcome, Outcome::Done));
            if has_newcomer && teardown.plan.conflicts.is_empty() && rounds < MOST_ROUNDS {
                let latest = self.execute(&teardown.plan);
                let retried: HashSet<_> = latest.iter().map(|step| step.id.clone()).collect();
                steps.retain(|step| !retried.contains(&step.id));
                steps.extend(latest);
                rounds += 1;
                patience = Patience::for_settling(self.cloud);
            } else if has_newcomer || !all_done || !patience.pause() {
                // The one case worth waiting out is a listing that lags behind deletes that were all seen done.
                break;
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
