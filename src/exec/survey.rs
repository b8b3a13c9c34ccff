//! Reads a scope: one listing per kind, all at once.

use std::collections::HashSet;

use super::patience::Patience;
use super::{Cloud, parallel};
use crate::driver::CloudError;
use crate::model::{Claim, Identity, Kind, Object, Stack, Status};

#[derive(Default)]
pub struct Survey {
    pub objects: Vec<Object>,
    /// Of a kind named here, nothing may be taken for absent.
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Debug)]
pub struct Gap {
    pub kind: Kind,
    pub error: CloudError,
}

impl Cloud<'_> {
    pub fn survey(&self) -> Survey {
        let mut survey = self.list_all();
        self.driver.link(&mut survey.objects);
        survey
    }

    /// As [`Self::survey`], and whole for the objects that the stack's resources are compared with.
    pub fn survey_in_full(&self, stack: &Stack) -> Survey {
        let mut survey = self.list_all();
        let declared: HashSet<_> = stack.resources.iter().map(|resource| &resource.key).collect();
        let (partial, whole): (Vec<_>, Vec<_>) = survey.objects.into_iter().partition(|object| {
            self.capability(object.kind).needs_full_read
                && matches!(object.claim(&stack.identity, self.driver.scope()), Claim::Ours(key) if declared.contains(&key))
        });
        survey.objects = whole;
        let reads = parallel::map(&partial, self.limits.parallelism, |object| self.get(object.kind, &object.id));
        for (object, read) in partial.iter().zip(reads) {
            match read {
                Ok(fresh) => survey.objects.extend(fresh),
                Err(error) => survey.gaps.push(Gap { kind: object.kind, error }),
            }
        }
        self.driver.link(&mut survey.objects);
        survey
    }

    /// Looks again until none of our objects has a status that `waits_for`, or one step's time is up.
    pub fn survey_patiently(
        &self,
        identity: &Identity,
        look: impl Fn() -> Survey,
        waits_for: impl Fn(Status) -> bool,
    ) -> Survey {
        let mut patience = Patience::before_acting(*self, self.limits.timeout);
        let mut announced = HashSet::new();
        loop {
            let survey = look();
            let pending: Vec<_> = self.world(identity, &survey).ours().filter(|(_, it)| waits_for(it.status)).collect();
            for (key, object) in pending.iter().filter(|(_, object)| announced.insert(object.id.clone())) {
                self.progress.note(&format!("waiting for {key}, which is {}", object.status));
            }
            let Some((_, first)) = pending.first() else { return survey };
            // Reading one object is cheaper than listing every kind again.
            loop {
                if !patience.pause() {
                    return survey;
                }
                if !matches!(self.get(first.kind, &first.id), Ok(Some(fresh)) if waits_for(fresh.status)) {
                    break;
                }
            }
        }
    }

    fn list_all(&self) -> Survey {
        let list = |kind: &Kind| self.driver.list(*kind, self.limits.read_timeout());
        let mut survey = Survey::default();
        for (&kind, listing) in self.kinds.iter().zip(parallel::map(self.kinds, self.kinds.len(), list)) {
            // One object listed twice must not pass for a pair of twins, one of which would be deleted.
            let mut seen = HashSet::new();
            survey.objects.extend(listing.objects.into_iter().filter(|object| seen.insert(object.id.clone())));
            survey.gaps.extend(listing.gap.map(|error| Gap { kind, error }));
        }
        survey
    }
}
