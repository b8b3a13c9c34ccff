//! The survey that a stack is planned on: its objects in full, and those that a lagging listing hides.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::patience::Patience;
use super::{Cloud, Gap, Survey};
use crate::driver::{CloudError, Reason};
use crate::model::{Claim, Key, Kind, Object, Resource, Stack, Status};

impl Cloud<'_> {
    /// As [`Self::survey`], and whole for the objects that the stack's resources are compared with.
    pub fn survey_in_full(&self, stack: &Stack) -> Survey {
        self.look_in_full(stack, false)
    }

    /// What to plan an apply on. Another run, perhaps a killed one, may have left operations going.
    pub fn survey_for_apply(&self, stack: &Stack) -> Survey {
        let names: HashSet<_> = stack.resources.iter().map(|it| (it.key.kind, it.name.as_str())).collect();
        self.survey_at_rest(&stack.identity, &names, || self.look_in_full(stack, true), Status::is_in_motion)
    }

    /// A lagging listing would make an object look as if it had lost what it holds, so that is waited for.
    fn look_in_full(&self, stack: &Stack, waits_for_parts: bool) -> Survey {
        let mut patience = Patience::before_acting(*self, self.limits.settle);
        loop {
            let survey = self.fill_in(self.list_all(Some(&stack.identity), waits_for_parts), stack);
            let ours: HashMap<_, _> = self.world(&stack.identity, &survey).ours().collect();
            let lagging = stack.resources.iter().find_map(|resource| {
                let user = ours.get(&resource.key).filter(|it| it.holds_unlisted)?;
                unmet(stack, resource, user, &ours).find(|key| Some(key.kind) == user.may_take_along)
            });
            if lagging.is_none() || !survey.gaps.is_empty() || !patience.pause() {
                return survey;
            }
        }
    }

    fn fill_in(&self, mut survey: Survey, stack: &Stack) -> Survey {
        self.check_right_to_parts(stack, &mut survey);
        let declared: HashSet<_> =
            stack.resources.iter().flat_map(|it| it.renamed_from.iter().chain([&it.key])).collect();
        let is_partial = |object: &mut Object| {
            self.capability(object.kind).needs_full_read
                && matches!(object.claim(&stack.identity, self.driver.scope()), Claim::Ours(key) if declared.contains(&key))
        };
        let partial: Vec<_> = survey.objects.extract_if(.., is_partial).map(|it| (it.kind, it.id)).collect();
        self.read_into(&mut survey, &partial, Self::get);
        // What was read again names its addresses by IP alone, and would seem not to use them.
        self.driver.link(&mut survey.objects);
        let guesses = self.used_but_unlisted(stack, &survey);
        self.read_into(&mut survey, &guesses, Self::get_guessed);
        self.confirm_twins(&stack.identity, &mut survey);
        self.driver.link(&mut survey.objects);
        survey
    }

    /// Deleting a parent takes reading its parts. Where none was listed, that right has not been tried yet.
    fn check_right_to_parts(&self, stack: &Stack, survey: &mut Survey) {
        for &kind in self.kinds.iter().filter(|kind| kind.borrows_labels()) {
            let is_parent = |other: Kind| self.capability(kind).parent == Some(other);
            let is_tried =
                survey.objects.iter().any(|it| is_parent(it.kind) && it.identity().as_ref() == Some(&stack.identity));
            if !is_tried && stack.resources.iter().any(|resource| is_parent(resource.key.kind)) {
                survey.gaps.extend(self.list_within(kind, &[]).gap.map(|error| Gap::new(kind, error)));
            }
        }
    }

    /// A listing may lag behind a create or a replacement, but the object's user names it. Only the file can tell of what kind it is.
    fn used_but_unlisted(&self, stack: &Stack, survey: &Survey) -> Vec<(Kind, String)> {
        let ours: HashMap<_, _> = self.world(&stack.identity, survey).ours().collect();
        let listed: HashSet<_> = survey.objects.iter().map(|object| &object.id).collect();
        let mut guesses = BTreeSet::new();
        for (resource, user) in stack.resources.iter().filter_map(|it| Some((it, ours.get(&it.key)?))) {
            for missing in unmet(stack, resource, user, &ours) {
                guesses.extend(user.uses.iter().filter(|id| !listed.contains(id)).map(|id| (missing.kind, id)));
            }
        }
        guesses.into_iter().map(|(kind, id)| (kind, id.clone())).collect()
    }

    /// The id may be of another kind or scope, and the cloud has three ways to say so.
    fn get_guessed(&self, kind: Kind, id: &str) -> Result<Option<Object>, CloudError> {
        match self.get(kind, id) {
            Err(error) if matches!(error.reason, Reason::Invalid | Reason::NotFound | Reason::Denied) => Ok(None),
            read => Ok(read?.filter(|object| object.scope == self.driver.scope())),
        }
    }
}

/// The stack's own resources that `resource` should use, and whose listed object, if any, its object does not use.
fn unmet<'a>(
    stack: &'a Stack,
    resource: &'a Resource,
    user: &'a Object,
    ours: &'a HashMap<Key, &Object>,
) -> impl Iterator<Item = &'a Key> {
    resource.uses.iter().filter(|&key| match ours.get(key) {
        Some(listed) => !user.uses.contains(&listed.id),
        None => stack.existing.iter().all(|existing| existing.key != *key),
    })
}
