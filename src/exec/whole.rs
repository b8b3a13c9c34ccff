//! Reads what a survey leaves out of objects that are not yet the stack's.

use super::patience::Patience;
use super::{Cloud, Gap, Survey, parallel};
use crate::driver::CloudError;
use crate::model::{Object, mark};

impl Cloud<'_> {
    /// Makes the chosen objects whole and at rest, and adds the parts that are listed only for a labelled parent.
    pub fn read_whole(&self, survey: &mut Survey, is_chosen: impl Fn(&Object) -> bool) {
        let is_partial =
            |it: &mut Object| is_chosen(it) && (self.capability(it.kind).needs_full_read || it.status.is_in_motion());
        let partial: Vec<_> = survey.objects.extract_if(.., is_partial).collect();
        let reads = parallel::map(&partial, self.limits.reads_at_once(), |object| self.read_at_rest(object));
        for (object, read) in partial.iter().zip(reads) {
            match read {
                Ok(fresh) => survey.objects.extend(fresh),
                Err(error) => survey.gaps.push(Gap::new(object.kind, error)),
            }
        }
        for &kind in self.kinds.iter().filter(|kind| kind.borrows_labels()) {
            let is_parent = |it: &&Object| self.capability(kind).parent == Some(it.kind) && is_chosen(it);
            let unmarked = survey.objects.iter().filter(is_parent).filter(|it| it.identity().is_none());
            let named = |it: &Object| Object { labels: mark::lend(&it.labels, &it.kind.key("new")), ..it.clone() };
            let parents: Vec<_> = unmarked.map(named).collect();
            if !parents.is_empty() {
                let listing = self.list_within(kind, &parents.iter().collect::<Vec<_>>());
                survey.objects.extend(listing.objects);
                survey.gaps.extend(listing.gap.map(|error| Gap::new(kind, error)));
            }
        }
        self.driver.link(&mut survey.objects);
    }

    fn read_at_rest(&self, object: &Object) -> Result<Option<Object>, CloudError> {
        let mut patience = Patience::before_acting(*self, self.limits.timeout);
        if object.status.is_in_motion() {
            self.progress.note(&format!("waiting for {object}, which is {}", object.status));
        }
        loop {
            let fresh = self.get(object.kind, &object.id)?;
            if fresh.as_ref().is_none_or(|it| !it.status.is_in_motion()) || !patience.pause() {
                return Ok(fresh);
            }
        }
    }
}
