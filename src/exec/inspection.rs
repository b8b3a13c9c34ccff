//! Whether a new object came out as asked. It is the comparison that the next plan will make.

use std::collections::{BTreeSet, HashMap};

use super::dependencies::{Dependencies, complete};
use super::{Outcome, Run, StepError};
use crate::model::{Claim, Key, Object, Resource, Status};
use crate::plan::diff;

impl Run<'_> {
    /// The outcome of a create that has come to this object. One that another run made is taken over, and renewed.
    pub(super) fn accept(&self, resource: &Resource, object: &Object, dependencies: &Dependencies) -> Outcome {
        match self.inspect(resource, object, dependencies) {
            Err(error) => Outcome::Failed(error),
            Ok(()) if self.has_our_expiry(object) || object.kind.borrows_labels() => Outcome::Done,
            Ok(()) => match self.renew(&resource.key, &object.id) {
                Outcome::Skipped(error) => Outcome::Failed(error),
                outcome => outcome,
            },
        }
    }

    fn inspect(&self, resource: &Resource, object: &Object, dependencies: &Dependencies) -> Result<(), StepError> {
        if !self.owns(object, &resource.key) {
            return Err(StepError::Unmarked);
        }
        if self.is_exclusive && !self.has_made(object) {
            return Err(StepError::Rival);
        }
        if object.status == Status::Failed {
            return Err(StepError::Wreck);
        }
        let mut used: Vec<_> = dependencies.iter().map(|(key, object)| (key.clone(), object.clone())).collect();
        if !self.has_made(object) {
            used.extend(self.twins_of(dependencies)?);
        }
        let fields = self.differences(&*complete(resource, dependencies)?, object, used);
        if fields.is_empty() { Ok(()) } else { Err(StepError::NotAsAsked(fields)) }
    }

    /// The names of the fields in which it differs.
    pub(super) fn differences(&self, resource: &Resource, object: &Object, used: Vec<(Key, Object)>) -> Vec<String> {
        let keys: HashMap<_, _> = used.iter().map(|(key, object)| (object.id.clone(), key.clone())).collect();
        let mut objects: Vec<_> = [object.clone()].into_iter().chain(used.into_iter().map(|it| it.1)).collect();
        self.cloud.driver.link(&mut objects);
        let capability = self.cloud.capability(object.kind);
        let differences = diff::between(resource, &objects[0], &capability, &|id| keys.get(id).cloned());
        differences.into_iter().map(|change| change.field).collect()
    }

    /// What another apply may have used in place of these.
    fn twins_of(&self, dependencies: &Dependencies) -> Result<Vec<(Key, Object)>, StepError> {
        let kinds: BTreeSet<_> = dependencies.keys().map(|key| key.kind).collect();
        let mut twins = Vec::new();
        for kind in kinds.into_iter().filter(|kind| !self.cloud.capability(*kind).unique_names) {
            let listing = self.cloud.list(kind);
            if let Some(gap) = listing.gap {
                return Err(gap.into());
            }
            for object in listing.objects {
                if let Claim::Ours(key) = object.claim(self.identity, self.cloud.driver.scope()) {
                    twins.push((key, object));
                }
            }
        }
        Ok(twins)
    }
}
