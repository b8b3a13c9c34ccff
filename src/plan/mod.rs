//! From what is wanted and what is there to ordered changes. No I/O, and no knowledge of any one kind.

mod adoption;
mod agreement;
mod binding;
mod clash;
mod conflict;
mod converge;
mod decision;
mod deletion;
pub mod diff;
mod expiry;
mod footprint;
mod guests;
mod pressure;
mod renaming;
mod schedule;
mod tally;
mod teardown;
mod work;

use std::collections::HashSet;

use jiff::Timestamp;

pub use adoption::{adoptions, releases};
pub use binding::{Binding, Bindings};
pub use conflict::{Conflict, SPARE_VICTIM};
pub use converge::converge;
pub use deletion::{Deletion, Motive, surplus};
pub use expiry::expired_stacks;
pub use footprint::{Footprint, Share};
pub use tally::{Amount, Standing, TOLERANCE, Tally};
pub use teardown::{Aim, Teardown, teardown};
pub use work::{Change, Detachment, Provisioning, Relabelling, Update, Wait, Work};

use crate::model::{Capability, Claim, Identity, Key, Kind, Knowledge, Object, Status};

/// One scope as it was seen, and the stack that looks at it.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub identity: &'a Identity,
    pub scope: &'a str,
    pub capabilities: &'a [Capability],
    pub objects: &'a [Object],
}

impl<'a> World<'a> {
    pub fn claim(&self, object: &Object) -> Claim {
        object.claim(self.identity, self.scope)
    }

    pub fn ours(&self) -> impl Iterator<Item = (Key, &'a Object)> + use<'a> {
        let world = *self;
        self.objects.iter().filter_map(move |object| match world.claim(object) {
            Claim::Ours(key) => Some((key, object)),
            _ => None,
        })
    }

    /// Every object that names the stack, even where its labels cannot be read in full.
    pub fn members(&self) -> impl Iterator<Item = &'a Object> + use<'a> {
        let world = *self;
        self.objects.iter().filter(move |object| matches!(world.claim(object), Claim::Ours(_) | Claim::Unreadable))
    }

    fn capability(&self, kind: Kind) -> Capability {
        Capability::find(self.capabilities, kind)
    }

    fn oldest(&self) -> Option<Timestamp> {
        self.ours().filter_map(|(_, object)| object.created_at).min()
    }

    fn unreadable(&self) -> impl Iterator<Item = Conflict> {
        let objects = self.objects.iter().filter(|object| self.claim(object) == Claim::Unreadable);
        objects.map(|object| Conflict::Unreadable { object: object.into() })
    }
}

#[derive(Debug, Default)]
pub struct Plan {
    /// They change which resource an object stands for, before all else.
    pub relabellings: Vec<Change>,
    /// They bring the objects' expiry in line with the `ttl`, before any change. Most are no change themselves.
    pub renewals: Vec<Change>,
    /// Each comes after all that it needs.
    pub changes: Vec<Change>,
    /// The steps inside guests that no change waits for. They come once all else is seen to be whole.
    pub inside: Vec<Change>,
    /// Any one of them blocks the whole plan.
    pub conflicts: Vec<Conflict>,
    /// The ids of the resources that are there already.
    pub bindings: Vec<Binding>,
    /// Of those same resources, where the stack has outputs.
    pub facts: Knowledge,
    /// Objects that are on their way to another state, so that what to do with them is not yet known.
    pub unsettled: Vec<(Key, Status)>,
    /// Those that are replaced, or whose replacement an earlier run may have begun.
    pub replaced: HashSet<Key>,
    pub unchanged: usize,
    /// When the stack's oldest object was made: a surprise here means that the identity is someone else's.
    pub since: Option<Timestamp>,
}

impl Plan {
    /// What a person is shown. A change stands for its preparations too, and a renewal counts only where it adds or
    /// removes an expiry.
    pub fn visible(&self) -> impl Iterator<Item = &Change> {
        let first = self.relabellings.iter().chain(&self.renewals).filter(|change| !change.fields.is_empty());
        let is_a_mere_check = |change: &Change| change.work.is_inside() && change.fields.is_empty();
        first.chain(
            self.changes.iter().chain(&self.inside).filter(move |it| !it.work.is_auxiliary() && !is_a_mere_check(it)),
        )
    }

    pub fn data_losses(&self) -> impl Iterator<Item = &Key> {
        let deleted = self.changes.iter().filter(|change| change.work.deletes()).map(|change| &change.resource);
        deleted.filter(|key| key.kind.holds_data)
    }

    /// What is running, and is stopped for a while or for good.
    pub fn stops(&self) -> impl Iterator<Item = &Key> {
        self.changes.iter().filter(|change| change.work.stops()).map(|change| &change.resource)
    }
}
