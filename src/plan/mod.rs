//! From what is wanted and what is there to ordered changes. No I/O, and no knowledge of any one kind.

mod binding;
mod clash;
mod conflict;
mod converge;
mod deletion;
pub mod diff;
mod teardown;

use jiff::Timestamp;

pub use binding::{Binding, Bindings};
pub use conflict::{Conflict, SPARE_VICTIM};
pub use converge::converge;
pub use deletion::{Deletion, Motive};
pub use diff::FieldChange;
pub use teardown::{Teardown, teardown};

use crate::model::{Capability, Claim, Identity, Key, Kind, Object, Resource, Status};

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
    /// Each comes after all that it needs.
    pub changes: Vec<Change>,
    /// Any one of them blocks the whole plan.
    pub conflicts: Vec<Conflict>,
    /// The ids of the resources that are there already.
    pub bindings: Vec<Binding>,
    /// Objects that are on their way to another state, so that what to do with them is not yet known.
    pub unsettled: Vec<(Key, Status)>,
    pub unchanged: usize,
    /// When the stack's oldest object was made: a surprise here means that the identity is someone else's.
    pub since: Option<Timestamp>,
}

impl Plan {
    pub fn data_losses(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.resource.kind.holds_data && change.work.deletes())
    }
}

#[derive(Debug)]
pub struct Change {
    pub resource: Key,
    pub work: Work,
    pub fields: Vec<FieldChange>,
    /// Positions of the changes that must be done first.
    pub needs: Vec<usize>,
}

#[derive(Debug)]
pub enum Work {
    Create(Box<Resource>),
    Update { id: String },
    Replace { id: String },
    Delete(Deletion),
}

impl Work {
    pub fn action(&self) -> &'static str {
        match self {
            Self::Create(_) => "create",
            Self::Update { .. } => "update",
            Self::Replace { .. } => "replace",
            Self::Delete(_) => "delete",
        }
    }

    pub fn id(&self) -> Option<&str> {
        match self {
            Self::Create(_) => None,
            Self::Update { id } | Self::Replace { id } | Self::Delete(Deletion { id, .. }) => Some(id),
        }
    }

    pub fn deletes(&self) -> bool {
        matches!(self, Self::Replace { .. } | Self::Delete(_))
    }
}
