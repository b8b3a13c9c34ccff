//! The ready queue: each change starts as soon as all that it needs is done.

use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::delete::Deletions;
use super::edit::Repeat;
use super::parallel::Permits;
use super::{Outcome, Run, Step, StepError};
use crate::model::{Key, Kind};
use crate::plan::{Binding, Change, Update, Work};

impl Step {
    pub(super) fn new(change: &Change, outcome: Outcome) -> Self {
        Self {
            resource: change.resource.clone(),
            action: change.work.verb(),
            id: change.work.id().filter(|_| !is_create(change)).map(str::to_owned),
            outcome,
            facts: Default::default(),
            took: Duration::ZERO,
            loose_end: None,
        }
    }
}

impl Run<'_> {
    /// One step for each change, in their order.
    pub(super) fn execute(&self, changes: &[Change], bindings: &[Binding]) -> Vec<Step> {
        let mut queue = Queue::new(changes);
        let mut bindings: HashMap<_, _> = bindings.iter().map(|it| (it.key.clone(), it.clone())).collect();
        let deletions = &Deletions::of(changes);
        let checks = &Permits::new(self.cloud.limits.parallelism);
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            let mut running = 0;
            loop {
                while running < self.cloud.limits.parallelism
                    && let Some(position) = queue.ready.pop_first()
                {
                    let change = &changes[position];
                    let skip = deletions.is_renewed().then_some(StepError::Renewed);
                    let skip = skip.or_else(|| queue.blocker(position).map(StepError::Blocked));
                    if let Some(why) = self.cloud.is_interrupted().then_some(StepError::Interrupted).or(skip) {
                        self.finish(&mut queue, position, Step::new(change, Outcome::Skipped(why)));
                        continue;
                    }
                    self.cloud.progress.started(position, change);
                    let (sender, used) = (sender.clone(), bindings_for(change, &bindings));
                    let work = move || _ = sender.send((position, self.perform(change, &used, deletions, checks)));
                    match thread::Builder::new().spawn_scoped(scope, work) {
                        Ok(_) => running += 1,
                        Err(_) => {
                            self.finish(&mut queue, position, Step::new(change, Outcome::Failed(StepError::Internal)))
                        }
                    }
                }
                if running == 0 {
                    break;
                }
                let Ok((position, step)) = receiver.recv() else { break };
                running -= 1;
                if let (Work::Create { .. }, Outcome::Done, Some(id)) =
                    (&changes[position].work, &step.outcome, &step.id)
                {
                    let key = step.resource.clone();
                    bindings.insert(key.clone(), Binding { key, id: id.clone(), owned: true });
                }
                self.finish(&mut queue, position, step);
            }
        });
        let never_ready = |change| Step::new(change, Outcome::Skipped(StepError::Internal));
        queue.steps.into_iter().zip(changes).map(|(step, change)| step.unwrap_or_else(|| never_ready(change))).collect()
    }

    fn perform(&self, change: &Change, used: &[Binding], deletions: &Deletions<'_>, checks: &Permits) -> Step {
        let started = self.cloud.clock.now();
        let (key, settled) = (&change.resource, |result| Step::new(change, Result::unwrap_or_else(result, |it| it)));
        let repeat = Repeat::unless_reversed(change.is_written_over);
        let work = || match &change.work {
            Work::Create { resource, .. } => self.create(change, resource, used, checks),
            Work::Renew { id } => Step::new(change, self.renew(key, id, repeat)),
            Work::Relabel(relabelling) => Step::new(change, self.relabel(key, relabelling, repeat)),
            Work::Update(update) => settled(self.update(update, &change.fields, used, checks)),
            Work::Finish(resource) => {
                let Some((own, used)) = used.split_last() else { return settled(Err(StepError::Internal.into())) };
                let update = Update {
                    id: own.id.clone(),
                    resource: *resource.clone(),
                    held: Vec::new(),
                    stops: true,
                    follows_a_step: true,
                };
                Step { id: Some(own.id.clone()), ..settled(self.update(&update, &[], used, checks)) }
            }
            Work::Detach(detachment) => settled(self.detach(key, detachment)),
            Work::Delete(deletion) => Step::new(change, self.delete(key, deletion, deletions)),
        };
        // Even a bug must end in a report, and the only true word for it is "uncertain".
        let step = catch_unwind(AssertUnwindSafe(work));
        let step = step.unwrap_or_else(|_| Step::new(change, Outcome::Uncertain(StepError::Internal)));
        Step { took: self.cloud.clock.now().saturating_duration_since(started), ..step }
    }

    fn finish(&self, queue: &mut Queue<'_>, position: usize, step: Step) {
        self.cloud.progress.finished(position, &step);
        queue.finish(position, step);
    }
}

/// What it uses; and last, where it finishes a new object, that object.
fn bindings_for(change: &Change, bindings: &HashMap<Key, Binding>) -> Vec<Binding> {
    let (resource, own) = match &change.work {
        Work::Create { resource, .. } => (&**resource, None),
        Work::Finish(resource) => (&**resource, Some(&resource.key)),
        Work::Update(update) => (&update.resource, None),
        _ => return Vec::new(),
    };
    resource.uses.iter().chain(own).filter_map(|key| bindings.get(key).cloned()).collect()
}

struct Queue<'a> {
    changes: &'a [Change],
    steps: Vec<Option<Step>>,
    ready: BTreeSet<usize>,
    /// How many things each change still waits for.
    waiting: Vec<usize>,
    dependents: Vec<Vec<usize>>,
    /// Deletions free quota, ranges and attachments, so the creates of a kind wait for them, however they end.
    deletions_left: HashMap<Kind, usize>,
    /// A deletion that itself waits for a create holds none back.
    follows_a_create: Vec<bool>,
}

impl<'a> Queue<'a> {
    fn new(changes: &'a [Change]) -> Self {
        let mut deletions_left = HashMap::new();
        let mut dependents = vec![Vec::new(); changes.len()];
        let mut follows_a_create = vec![false; changes.len()];
        for (position, change) in changes.iter().enumerate() {
            follows_a_create[position] = is_create(change) || change.needs.iter().any(|&it| follows_a_create[it]);
            change.needs.iter().for_each(|&needed| dependents[needed].push(position));
            if change.work.deletes() && !follows_a_create[position] {
                *deletions_left.entry(change.resource.kind).or_default() += 1;
            }
        }
        let held_back = |change: &Change| is_create(change) && deletions_left.contains_key(&change.resource.kind);
        let waiting: Vec<_> =
            changes.iter().map(|change| change.needs.len() + usize::from(held_back(change))).collect();
        let ready = (0..changes.len()).filter(|&position| waiting[position] == 0).collect();
        Self {
            changes,
            steps: changes.iter().map(|_| None).collect(),
            ready,
            waiting,
            dependents,
            deletions_left,
            follows_a_create,
        }
    }

    /// The resource whose own failure keeps this change from starting.
    fn blocker(&self, position: usize) -> Option<Key> {
        let mut needed = self.changes[position].needs.iter().filter_map(|&needed| self.steps[needed].as_ref());
        needed.find_map(|step| match &step.outcome {
            Outcome::Done => None,
            Outcome::Skipped(StepError::Blocked(root)) => Some(root.clone()),
            _ => Some(step.resource.clone()),
        })
    }

    fn finish(&mut self, position: usize, step: Step) {
        self.steps[position] = Some(step);
        let mut released = std::mem::take(&mut self.dependents[position]);
        let Change { resource: Key { kind, .. }, work, .. } = &self.changes[position];
        if let Some(left) =
            self.deletions_left.get_mut(kind).filter(|_| work.deletes() && !self.follows_a_create[position])
        {
            *left -= 1;
            if *left == 0 {
                let held_back = |&at: &usize| is_create(&self.changes[at]) && self.changes[at].resource.kind == *kind;
                released.extend((0..self.changes.len()).filter(held_back));
            }
        }
        for position in released {
            self.waiting[position] -= 1;
            if self.waiting[position] == 0 {
                self.ready.insert(position);
            }
        }
    }
}

fn is_create(change: &Change) -> bool {
    matches!(change.work, Work::Create { .. })
}
