//! Whether a new object came out as asked. It is the comparison that the next plan will make.

use std::collections::{BTreeSet, HashMap};

use super::dependencies::{Dependencies, complete};
use super::edit::Repeat;
use super::{Outcome, Run, StepError};
use crate::model::{Claim, Key, Link, Object, Resource, Status};
use crate::plan::diff;

impl Run<'_> {
    /// The outcome of a create that has come to this object. One that another run made is taken over, and renewed.
    pub(super) fn accept(&self, resource: &Resource, object: &Object, dependencies: &Dependencies) -> Outcome {
        match self.inspect(resource, object, dependencies) {
            Err(error) => Outcome::Failed(error),
            Ok(()) if self.has_our_expiry(object) || object.kind.borrows_labels() => Outcome::Done,
            Ok(()) => match self.renew(&resource.key, &object.id, Repeat::Freely) {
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
        let whole = complete(resource, dependencies)?;
        let first = whole.at_first();
        let mut fields = self.differences(first.as_ref().unwrap_or(&whole), object, used);
        // Another run may have gone on to give it what a create cannot.
        if let Some(first) = first.filter(|_| !self.has_made(object)) {
            let [first, whole] = [&first, &whole].map(|resource| resource.spec.fields());
            fields.retain(|field| first.get(field) == whole.get(field));
        }
        if fields.is_empty() { Ok(()) } else { Err(StepError::NotAsAsked(fields)) }
    }

    /// The names of the fields in which it differs.
    fn differences(&self, resource: &Resource, object: &Object, used: Vec<(Key, Object)>) -> Vec<String> {
        let keys: HashMap<_, _> = used.iter().map(|(key, it)| (Link::Id(it.id.clone()), key.clone())).collect();
        let object = &self.cloud.linked(object.clone(), used.into_iter().map(|(_, object)| object));
        let differences =
            diff::between(resource, object, &self.cloud.capability(object.kind), &|it| keys.get(it).cloned());
        differences.into_iter().map(|change| change.field).collect()
    }

    /// What another apply may have used in place of these.
    pub(super) fn twins_of(&self, dependencies: &Dependencies) -> Result<Vec<(Key, Object)>, StepError> {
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
