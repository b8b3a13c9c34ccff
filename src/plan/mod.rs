//! From what is wanted and what is there to ordered changes. No I/O, and no knowledge of any one kind.

mod binding;
mod clash;
mod conflict;
mod converge;
mod deletion;
pub mod diff;
mod expiry;
mod teardown;

use jiff::Timestamp;

pub use binding::{Binding, Bindings};
pub use conflict::{Conflict, SPARE_VICTIM};
pub use converge::converge;
pub use deletion::{Deletion, Motive, surplus};
pub use diff::FieldChange;
pub use expiry::expired_stacks;
pub use teardown::{Aim, Teardown, teardown};

use crate::model::{Capability, Claim, Identity, Key, Kind, Knowledge, Object, Resource, Status};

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
    /// They bring the objects' expiry in line with the `ttl`, before any change. Most are no change themselves.
    pub renewals: Vec<Change>,
    /// Each comes after all that it needs.
    pub changes: Vec<Change>,
    /// Any one of them blocks the whole plan.
    pub conflicts: Vec<Conflict>,
    /// The ids of the resources that are there already.
    pub bindings: Vec<Binding>,
    /// Of those same resources, where the stack has outputs.
    pub facts: Knowledge,
    /// Objects that are on their way to another state, so that what to do with them is not yet known.
    pub unsettled: Vec<(Key, Status)>,
    pub unchanged: usize,
    /// When the stack's oldest object was made: a surprise here means that the identity is someone else's.
    pub since: Option<Timestamp>,
}

impl Plan {
    /// What a person is shown. A replacement stands for its deletion too, and a renewal counts only where it adds or
    /// removes an expiry.
    pub fn visible(&self) -> impl Iterator<Item = &Change> {
        let is_part = |change: &&Change| matches!(change.work, Work::Delete(Deletion { motive: Motive::Wreck, .. }));
        let renewals = self.renewals.iter().filter(|renewal| !renewal.fields.is_empty());
        renewals.chain(self.changes.iter().filter(move |change| !is_part(change)))
    }

    /// The changes that apply can show but not make.
    pub fn unsupported(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| matches!(change.work, Work::Update { .. } | Work::Replace { .. }))
    }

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
    Create {
        resource: Box<Resource>,
        /// The id of the wreck that it follows.
        replaces: Option<String>,
    },
    Renew {
        id: String,
    },
    Start {
        id: String,
    },
    /// An update of fields that the driver can change.
    Amend {
        id: String,
        resource: Box<Resource>,
    },
    Update {
        id: String,
    },
    Replace {
        id: String,
    },
    Delete(Deletion),
}

impl Work {
    /// As a plan calls it.
    pub fn action(&self) -> &'static str {
        match self {
            Self::Create { replaces: None, .. } => "create",
            Self::Renew { .. } | Self::Start { .. } | Self::Amend { .. } | Self::Update { .. } => "update",
            Self::Create { replaces: Some(_), .. } | Self::Replace { .. } => "replace",
            Self::Delete(_) => "delete",
        }
    }

    /// As its step is called.
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Create { .. } => "create",
            Self::Renew { .. } => "renew",
            _ => self.action(),
        }
    }

    /// The live object that it is about.
    pub fn id(&self) -> Option<&str> {
        match self {
            Self::Create { replaces, .. } => replaces.as_deref(),
            Self::Renew { id } | Self::Start { id } | Self::Update { id } | Self::Replace { id } => Some(id),
            Self::Amend { id, .. } => Some(id),
            Self::Delete(deletion) => Some(&deletion.id),
        }
    }

    pub fn deletes(&self) -> bool {
        matches!(self, Self::Replace { .. } | Self::Delete(_))
    }
}
