//! One create: check what it uses, send it with its labels, and find what came of it.

use std::collections::HashSet;
use std::time::Instant;

use super::dependencies::{Dependencies, complete};
use super::mutation::{self, Attempt, Look, Mutation, Retry, Setback};
use super::outcome::Sighting;
use super::patience::Patience;
use super::trail::Trail;
use super::{Cloud, Outcome, Run, Step, StepError};
use crate::driver::{Answer, CloudError, Creation, Reason};
use crate::model::{Object, Resource, Status, mark};
use crate::plan::{Binding, Change};

impl Run<'_> {
    pub(super) fn create(&self, change: &Change, resource: &Resource, used: &[Binding]) -> Step {
        let mut create = Create {
            run: self,
            resource,
            used,
            dependencies: Dependencies::new(),
            found: None,
            gone: HashSet::new(),
            wreck: None,
            has_vanished: false,
            sends: 0,
            doubted_at: None,
            is_unaccounted_for: false,
        };
        let mut outcome = mutation::carry_out(self, &resource.key, &mut create);
        let mut object = create.found.or(create.wreck);
        // The next plan would refuse to replace it.
        let is_stuck = |it: &mut Object| it.status == Status::Failed && it.is_protected() && self.has_made(it);
        if let Some(wreck) = object.take_if(is_stuck) {
            match self.scrap(&resource.key, &wreck) {
                Outcome::Done => {}
                doubt @ Outcome::Uncertain(_) => (outcome, object) = (doubt, Some(wreck)),
                Outcome::Failed(_) | Outcome::Skipped(_) => object = Some(wreck),
            }
        }
        let is_loose =
            create.sends > 1 || create.is_unaccounted_for || object.as_ref().is_some_and(|it| !self.has_made(it));
        let (id, facts) = object.map(|object| (object.id, object.facts)).unzip();
        let (facts, loose_end) = (facts.unwrap_or_default(), create.doubted_at.filter(|_| is_loose));
        Step { id, facts, loose_end, ..Step::new(change, outcome) }
    }
}

struct Create<'a> {
    run: &'a Run<'a>,
    resource: &'a Resource,
    used: &'a [Binding],
    dependencies: Dependencies,
    /// The latest sight of the object, which another apply of this stack may have made.
    found: Option<Object>,
    /// Ids that came to nothing, and that a listing may go on showing.
    gone: HashSet<String>,
    /// What the last send left, to be deleted before the next.
    wreck: Option<Object>,
    /// An object of this run was seen and then was not, and no look has told so yet.
    has_vanished: bool,
    sends: usize,
    /// When the latest send ended that left a doubt.
    doubted_at: Option<Instant>,
    /// An operation failed, and only a listing says that it left nothing.
    is_unaccounted_for: bool,
}

impl Mutation for Create<'_> {
    fn attempt(&mut self, step_time: &Patience<'_>) -> Attempt {
        let (run, resource) = (self.run, self.resource);
        if let Some(wreck) = &self.wreck {
            match run.scrap(&resource.key, wreck) {
                Outcome::Done => self.wreck = None,
                outcome @ Outcome::Uncertain(_) => return Attempt::Over(outcome),
                Outcome::Failed(_) | Outcome::Skipped(_) => return StepError::Wreck.into(),
            }
        }
        match run.read_dependencies(self.used) {
            _ if run.cloud.is_interrupted() => return StepError::Interrupted.into(),
            Err(error @ StepError::DependencyUnusable(_, Status::Creating | Status::Changing)) => {
                return Attempt::Held(Setback { error, retry: Retry::WhenFree });
            }
            Err(error) => return error.into(),
            Ok(dependencies) => self.dependencies = dependencies,
        }
        let resource = &*match complete(resource, &self.dependencies) {
            Ok(resource) => resource,
            Err(error) => return error.into(),
        };
        let first = resource.at_first();
        let resource = first.as_ref().unwrap_or(resource);
        let labels = &mark::for_create(run.identity, resource, run.operation, run.lease.map(|lease| lease.until));
        let creation = Creation { resource, labels, dependencies: &self.dependencies, now: run.cloud.clock.time() };
        let answer = run.cloud.driver.create(&creation, step_time.mutation_timeout());
        self.sends += usize::from(!matches!(answer, Answer::Refused(_)));
        if matches!(&answer, Answer::Unknown(doubt) if !doubt.operation_failed) {
            self.doubted_at = Some(run.cloud.clock.now());
        }
        match answer {
            Answer::Accepted(reply) => {
                let is_whole = reply.status.is_usable() && !run.cloud.capability(reply.kind).needs_full_read;
                if is_whole || !self.is_marked(&reply) {
                    return Attempt::Over(self.judge(reply));
                }
                self.found = Some(reply);
                Attempt::Sent(None)
            }
            Answer::Unknown(doubt) => Attempt::Sent(Some(doubt)),
            Answer::Refused(refusal) => self.examine(refusal),
        }
    }

    fn look(&mut self, cloud: Cloud<'_>, trail: &Trail, is_last: bool) -> Result<Look, CloudError> {
        let Some(object) = self.find(cloud, trail)? else {
            if trail.target.is_none() && trail.failure.as_ref().is_some_and(|it| it.reason == Reason::NoAnswer) {
                (self.is_unaccounted_for, self.doubted_at) = (true, Some(cloud.clock.now()));
            }
            let has_vanished = std::mem::take(&mut self.has_vanished);
            return Ok(if has_vanished {
                Look::Undone(StepError::RolledBack)
            } else {
                Look::Unchanged(Sighting::Absent)
            });
        };
        let is_own = self.run.has_made(&object);
        if trail.is_running || !object.status.is_settled() {
            let status = self.found.insert(object).status;
            return Ok(Look::Moving(if status.is_settled() { Status::Creating } else { status }));
        }
        let has_passing_cause = trail.failure.as_ref().is_none_or(|failure| failure.reason == Reason::NoAnswer);
        if is_own && object.status == Status::Failed && has_passing_cause && !is_last {
            self.gone.insert(object.id.clone());
            (self.found, self.wreck) = (None, Some(object));
            return Ok(Look::Undone(StepError::Wreck));
        }
        Ok(Look::Over(match trail.failure.clone().filter(|_| is_own && !trail.is_open()) {
            Some(failure) => {
                self.found = Some(object);
                Outcome::Failed(failure.into())
            }
            None => self.judge(object),
        }))
    }

    fn has_only_reads_left(&self) -> bool {
        self.found.as_ref().is_some_and(|reply| reply.status.is_usable())
    }

    /// Promise 3. Without unique names, only once every send is known to have left nothing.
    fn may_repeat(&self, trail: &Trail) -> bool {
        let was_turned_away = trail.failure.as_ref().is_some_and(|failure| failure.reason != Reason::NoAnswer);
        let kind = self.resource.key.kind;
        // A failed operation can leave a wreck that no listing shows yet, but never of a part.
        let has_left_nothing = was_turned_away || trail.target.is_some() || kind.is_part();
        self.run.cloud.capability(kind).unique_names || (!trail.is_open() && has_left_nothing)
    }
}

impl Create<'_> {
    /// An earlier send or another apply may have got there first. Its object counts only if the labels prove it ours.
    fn examine(&mut self, refusal: CloudError) -> Attempt {
        let (cloud, kind) = (self.run.cloud, self.resource.key.kind);
        if !matches!(refusal.reason, Reason::AlreadyExists | Reason::InUse | Reason::Precondition | Reason::Quota) {
            return Attempt::Held(refusal.into());
        }
        let listed = cloud.list(kind).objects.into_iter().filter(|object| self.resource.is_namesake_of(object));
        let namesakes = listed.filter_map(|object| cloud.sound(kind, &object.id).ok().flatten());
        let (ours, others): (Vec<_>, Vec<_>) = namesakes.partition(|object| self.is_marked(object));
        self.found = ours.into_iter().next();
        if self.found.is_some() {
            Attempt::Underway
        } else if others.iter().any(|object| object.is_bare() && object.status.is_in_motion()) {
            // Its labels may not show until it is finished.
            Attempt::Held(Setback { error: refusal.into(), retry: Retry::WhenFree })
        } else if others.is_empty() {
            Attempt::Held(refusal.into())
        } else {
            StepError::from(refusal).into()
        }
    }

    /// By id where one is known, since a listing may lag.
    fn find(&mut self, cloud: Cloud<'_>, trail: &Trail) -> Result<Option<Object>, CloudError> {
        let (run, kind) = (self.run, self.resource.key.kind);
        // An object without a status looks finished while its operation can still fail and remove it.
        let read = |id: &str| if trail.is_running { cloud.get(kind, id) } else { cloud.sound(kind, id) };
        let known = self.found.as_ref().map(|object| object.id.clone()).or_else(|| trail.target.clone());
        if let Some(id) = known.filter(|id| !self.gone.contains(id)) {
            if let Some(object) = read(&id)? {
                return Ok(Some(object));
            }
            if let Some(object) = self.found.take() {
                self.note_gone(&object);
            }
        }
        let listing = cloud.list(kind);
        // Where names are unique, a rival's object proves that ours can never land.
        let rivals_count = cloud.capability(kind).unique_names
            || trail.failure.as_ref().is_some_and(|failure| failure.reason == Reason::AlreadyExists);
        let is_wanted = |it: &&Object| run.has_made(it) || (rivals_count && self.resource.is_namesake_of(it));
        let marked = listing.objects.iter().filter(|it| self.is_marked(it) && !self.gone.contains(&it.id));
        let Some(listed) = marked.filter(is_wanted).max_by_key(|it| run.has_made(it)) else {
            return listing.gap.map_or(Ok(None), Err);
        };
        let fresh = read(&listed.id)?;
        if fresh.is_none() {
            self.note_gone(listed);
        }
        Ok(fresh)
    }

    fn note_gone(&mut self, object: &Object) {
        self.gone.insert(object.id.clone());
        self.has_vanished |= self.run.has_made(object);
    }

    fn is_marked(&self, object: &Object) -> bool {
        self.run.owns(object, &self.resource.key)
    }

    fn judge(&mut self, object: Object) -> Outcome {
        let outcome = self.run.accept(self.resource, &object, &self.dependencies);
        self.found = Some(object);
        outcome
    }
}
