//! One delete: read the object again, check that it is ours, delete it by id, and see it gone.

use std::collections::{HashSet, VecDeque};
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::mutation::{self, Attempt, Look, Mutation, Retry, Setback};
use super::outcome::Sighting;
use super::patience::{MOMENT, Patience};
use super::trail::Trail;
use super::{Cloud, Outcome, Run, StepError, parallel};
use crate::driver::{Answer, CloudError, Listing, Reason};
use crate::model::{Claim, Key, Kind, Object, Status};
use crate::plan::{Change, Deletion, Motive};

/// What the deletes of one plan share.
#[derive(Default)]
pub struct Deletions<'a> {
    ids: HashSet<&'a str>,
    /// One of them has met a renewed object, so no other may be sent.
    is_renewed: AtomicBool,
}

impl<'a> Deletions<'a> {
    pub fn of(changes: &'a [Change]) -> Self {
        let deletions = changes.iter().filter(|change| change.work.deletes());
        Self { ids: deletions.filter_map(|change| change.work.id()).collect(), ..Self::default() }
    }

    pub fn is_renewed(&self) -> bool {
        self.is_renewed.load(Ordering::SeqCst)
    }
}

impl Run<'_> {
    pub(super) fn delete(&self, key: &Key, deletion: &Deletion, all: &Deletions<'_>) -> Outcome {
        mutation::carry_out(self, key, &mut Delete { run: self, key, deletion, all, is_whole_step: true })
    }

    /// Within the create that made the wreck.
    pub(super) fn scrap(&self, key: &Key, wreck: &Object) -> Outcome {
        let (deletion, all) = (&Deletion::of(wreck, Motive::Wreck), &Deletions::default());
        mutation::carry_out(self, key, &mut Delete { run: self, key, deletion, all, is_whole_step: false })
    }
}

struct Delete<'a> {
    run: &'a Run<'a>,
    key: &'a Key,
    deletion: &'a Deletion,
    all: &'a Deletions<'a>,
    is_whole_step: bool,
}

impl Mutation for Delete<'_> {
    fn attempt(&mut self, step_time: &Patience<'_>) -> Attempt {
        let (cloud, kind, id) = (self.run.cloud, self.key.kind, self.deletion.id.as_str());
        // A read that stalls ages the others. The allowance grows, so that a cloud which is always slow gets its deletes.
        let mut allowance = MOMENT;
        let object = loop {
            match self.check() {
                Break(instead) => return instead,
                Continue((object, since)) if cloud.clock.now() <= since + allowance => break object,
                Continue(_) => allowance = allowance.saturating_mul(4),
            }
        };
        match cloud.driver.delete(kind, id, step_time.mutation_timeout()) {
            Answer::Accepted(()) => Attempt::Sent(None),
            Answer::Unknown(doubt) => Attempt::Sent(Some(doubt)),
            Answer::Refused(refusal) => match refusal.reason {
                Reason::NotFound if matches!(cloud.get(kind, id), Ok(None)) => Attempt::Over(Outcome::Done),
                Reason::InUse | Reason::Precondition if object.status.is_in_motion() => {
                    Attempt::Held(Setback { error: refusal.into(), retry: Retry::WhenFree })
                }
                _ => Attempt::Held(self.setback(refusal)),
            },
        }
    }

    /// Promise 4: only the cloud's "not found" for this id ends a delete well.
    fn look(&mut self, cloud: Cloud<'_>, _: &Trail, _: bool) -> Result<Look, CloudError> {
        Ok(match cloud.get(self.key.kind, &self.deletion.id)?.map(|object| object.status) {
            None => Look::Over(Outcome::Done),
            Some(Status::Deleting) => Look::Moving(Status::Deleting),
            Some(status) => Look::Unchanged(Sighting::Present(status)),
        })
    }

    fn has_only_reads_left(&self) -> bool {
        self.is_whole_step
    }

    /// The words for "in use" are not known for every kind, so any precondition is taken for one.
    fn setback(&mut self, cause: CloudError) -> Setback {
        if !matches!(cause.reason, Reason::InUse | Reason::Precondition) {
            return cause.into();
        }
        let cloud = self.run.cloud;
        let is_user = |object: &Object| !object.cloud_made && object.uses.contains(&self.deletion.id);
        let listed = cloud.survey().objects.into_iter().filter(is_user);
        let users = listed.filter_map(|object| cloud.sound(object.kind, &object.id).unwrap_or(Some(object)));
        // One without labels may be a create of ours that does not show them yet.
        let is_passing = |it: &Object| it.status == Status::Deleting || (it.status.is_in_motion() && it.is_bare());
        let (passing, resting): (Vec<_>, Vec<_>) = users.partition(is_passing);
        let staying = resting.iter().filter(|object| !self.all.ids.contains(object.id.as_str()));
        let holders: Vec<_> = staying.map(ToString::to_string).collect();
        if !holders.is_empty() {
            return Setback { error: StepError::Held { cause: Box::new(cause), holders }, retry: Retry::Never };
        }
        Setback { error: cause.into(), retry: if passing.is_empty() { Retry::Soon } else { Retry::WhenFree } }
    }
}

impl Delete<'_> {
    /// The object, if it may be deleted, and when the first of the answers came that say so.
    fn check(&self) -> ControlFlow<Attempt, (Object, Instant)> {
        let cloud = self.run.cloud;
        let (object, neighbours, since) = self.read();
        let object = match object {
            Ok(Some(object)) => object,
            Ok(None) => return Break(Attempt::Over(Outcome::Done)),
            Err(_) if cloud.is_interrupted() => return Break(StepError::Interrupted.into()),
            Err(error) => return Break(StepError::unchecked("its ownership", error).into()),
        };
        Break(match self.authorise(&object, neighbours) {
            _ if cloud.is_interrupted() => StepError::Interrupted.into(),
            Err(error @ StepError::InMotion(_)) => Attempt::Held(Setback { error, retry: Retry::WhenFree }),
            Err(error) => {
                self.all.is_renewed.fetch_or(matches!(error, StepError::Renewed), Ordering::SeqCst);
                error.into()
            }
            Ok(()) if self.all.is_renewed() => StepError::Renewed.into(),
            Ok(()) if object.status == Status::Deleting => Attempt::Underway,
            Ok(()) => return Continue((object, since)),
        })
    }

    /// The object, at the same time the listing that the plan expects it to need, and when the first of them came.
    fn read(&self) -> (Result<Option<Object>, CloudError>, Option<Listing>, Instant) {
        let (run, clock) = (self.run, self.run.cloud.clock);
        let get = || (run.cloud.get(self.key.kind, &self.deletion.id), clock.now());
        let Some(other) = self.deletion.may_take_along.filter(|&other| !self.is_part_of(other, self.key.kind)) else {
            let (object, got_at) = get();
            return (object, None, got_at);
        };
        let list = || (run.list_shared(other), clock.now());
        let ((object, got_at), (listing, listed_at)) = parallel::both(run.cloud.limits.reads_at_once(), get, list);
        (object, Some(listing), got_at.min(listed_at))
    }

    fn is_part_of(&self, kind: Kind, parent: Kind) -> bool {
        self.run.cloud.capability(kind).parent == Some(parent)
    }

    /// Promise 1. `object` must come from a read made just now.
    fn authorise(&self, object: &Object, neighbours: Option<Listing>) -> Result<(), StepError> {
        // The key of a part that borrows its labels changes when its parent is renamed.
        let borrowed = object.key().filter(|_| object.kind.borrows_labels());
        self.run.check_ownership(object, borrowed.as_ref().unwrap_or(self.key))?;
        self.check_motive(object)?;
        // A spare or a wreck of this very run never held anything to protect.
        let is_scrap = self.run.has_made(object) && matches!(self.deletion.motive, Motive::Twin { .. } | Motive::Wreck);
        if self.deletion.motive.is_barred_by_protection(object) && !is_scrap {
            return Err(StepError::Protected);
        }
        self.check_victims(object, neighbours)
    }

    /// All that would go with it, and with those in turn.
    fn check_victims(&self, object: &Object, neighbours: Option<Listing>) -> Result<(), StepError> {
        let mut waiting = VecDeque::from(self.taken_along(object, neighbours)?);
        let mut seen = HashSet::from([object.id.clone()]);
        while let Some((kind, id)) = waiting.pop_front() {
            let unchecked = |error| StepError::unchecked(format!("{kind} {id}"), error);
            let read = seen.insert(id.clone()).then(|| self.run.cloud.get(kind, &id).map_err(unchecked));
            match read.transpose()?.flatten() {
                Some(victim) if self.may_go_along(&victim) => waiting.extend(self.taken_along(&victim, None)?),
                Some(victim) => return Err(StepError::TakesAlong(victim.to_string())),
                None => {}
            }
        }
        Ok(())
    }

    fn check_motive(&self, object: &Object) -> Result<(), StepError> {
        let cloud = self.run.cloud;
        let holds = match &self.deletion.motive {
            Motive::Destroy | Motive::Undeclared | Motive::Replaced => true,
            Motive::Expired if !object.has_expired(cloud.clock.time()) => return Err(StepError::Renewed),
            Motive::Expired => true,
            Motive::Rollback => self.run.has_made(object) || object.kind.borrows_labels(),
            Motive::Wreck | Motive::Twin { .. } if matches!(object.status, Status::Failed | Status::Deleting) => true,
            Motive::Wreck => false,
            Motive::Twin { winner } => {
                let winner =
                    cloud.sound(object.kind, winner).map_err(|error| StepError::unchecked("its twin", error))?;
                if winner.as_ref().is_some_and(|it| it.status == Status::Changing) {
                    return Err(StepError::InMotion(Status::Changing));
                }
                !object.in_use && winner.is_some_and(|it| self.run.owns(&it, self.key) && it.status.is_usable())
            }
        };
        if holds { Ok(()) } else { Err(StepError::MotiveGone) }
    }

    fn may_go_along(&self, victim: &Object) -> bool {
        let cloud = self.run.cloud;
        matches!(victim.claim(self.run.identity, cloud.driver.scope()), Claim::Ours(_))
            && !victim.is_protected()
            && self.all.ids.contains(victim.id.as_str())
            && (self.deletion.motive != Motive::Expired || victim.has_expired(cloud.clock.time()))
    }

    /// Asks the cloud now, whatever the plan saw or searched.
    fn taken_along(&self, object: &Object, neighbours: Option<Listing>) -> Result<Vec<(Kind, String)>, StepError> {
        let Some(kind) = object.may_take_along else { return Ok(object.takes_along.clone()) };
        let cloud = self.run.cloud;
        let listing = match neighbours.filter(|_| self.deletion.may_take_along == Some(kind)) {
            Some(listing) => listing,
            None if self.is_part_of(kind, object.kind) => cloud.list_within(kind, &[object]),
            None => cloud.list(kind),
        };
        if let Some(gap) = listing.gap {
            return Err(StepError::unchecked(format!("the {kind} that might go with it"), gap));
        }
        Ok(cloud.linked(object.clone(), listing.objects).takes_along)
    }
}
