//! What a step builds on: the objects that its resource uses, read afresh, and its expressions worked out from them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::parallel;
use super::{Run, StepError};
use crate::model::{Claim, Key, Object, Resource};
use crate::plan::Binding;

pub type Dependencies = BTreeMap<Key, Object>;

impl Run<'_> {
    pub(super) fn read_dependencies(&self, used: &[Binding]) -> Result<Dependencies, StepError> {
        let (limits, scope) = (self.cloud.limits, self.cloud.driver.scope());
        let reads = parallel::map(used, limits.reads_at_once(), |it| self.get_shared(it.key.kind, &it.id));
        let check = |(Binding { key, owned, .. }, read): (&Binding, Result<Option<Object>, _>)| {
            let is_as_planned = |object: &Object| match object.claim(self.identity, scope) {
                Claim::Ours(claimed) => *owned && claimed == *key,
                _ => !owned && object.scope == scope,
            };
            match read.map_err(|error| StepError::unchecked(key, error))?.filter(is_as_planned) {
                None => Err(StepError::DependencyChanged(key.clone())),
                Some(object) if object.status.is_usable() => Ok((key.clone(), object)),
                Some(object) => Err(StepError::DependencyUnusable(key.clone(), object.status)),
            }
        };
        used.iter().zip(reads).map(check).collect()
    }
}

/// The resource with its expressions worked out from what it uses.
pub fn complete<'r>(resource: &'r Resource, used: &Dependencies) -> Result<Cow<'r, Resource>, StepError> {
    let completed = resource.completed(|key| used.get(key).map(Object::known_facts)).map_err(StepError::Unworkable)?;
    match resource.reads.iter().find(|key| !used.contains_key(key)) {
        Some(key) => Err(StepError::DependencyChanged(key.clone())),
        None if completed.pending.is_empty() => Ok(completed),
        None => Err(StepError::Internal),
    }
}
