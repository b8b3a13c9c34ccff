//! The steps that a plan is made of.

use super::{Deletion, Motive};
use crate::model::guest::{Provision, Readiness};
use crate::model::{FieldChange, Key, Kind, LabelChanges, Resource};

#[derive(Debug)]
pub struct Change {
    pub resource: Key,
    pub work: Work,
    pub fields: Vec<FieldChange>,
    /// What a person should know before agreeing to it.
    pub notes: Vec<String>,
    /// Positions of the changes that must be done first.
    pub needs: Vec<usize>,
    /// It writes labels that a later change writes again. Landing late, it would put back what that one replaced.
    pub is_written_over: bool,
}

impl Change {
    pub fn new(resource: &Key, work: Work) -> Self {
        let (fields, notes, needs, is_written_over) = Default::default();
        Self { resource: resource.clone(), work, fields, notes, needs, is_written_over }
    }
}

#[derive(Debug)]
pub enum Work {
    Create {
        resource: Box<Resource>,
        /// The id of the object that it follows.
        replaces: Option<String>,
    },
    /// Gives a new object what its create could not.
    Finish(Box<Resource>),
    Update(Box<Update>),
    Detach(Detachment),
    Renew {
        id: String,
    },
    Relabel(Relabelling),
    Delete(Deletion),
    Wait(Wait),
    Provision(Box<Provisioning>),
}

#[derive(Debug)]
pub struct Wait {
    /// Unless the plan makes the guest.
    pub id: Option<String>,
    pub readiness: Readiness,
}

#[derive(Debug)]
pub struct Provisioning {
    pub provision: Provision,
    /// It runs whatever its hosts' labels say.
    pub is_forced: bool,
}

#[derive(Debug)]
pub struct Update {
    pub id: String,
    pub resource: Resource,
    /// What it holds now, and can be seen to hold only together with these.
    pub held: Vec<(Kind, String)>,
    pub stops: bool,
    /// An earlier step leaves the object otherwise than the plan saw it, so any field may need setting.
    pub follows_a_step: bool,
}

/// Makes an object let go of what another step cannot wait for.
#[derive(Debug, Default)]
pub struct Detachment {
    pub id: String,
    pub from: Vec<(Kind, String)>,
    /// One to bear meanwhile, where its name is wanted.
    pub name: Option<String>,
    pub stops: bool,
    /// Where the object itself is to be deleted.
    pub motive: Option<Motive>,
}

/// A change to the labels of ownership.
#[derive(Debug)]
pub struct Relabelling {
    pub id: String,
    /// The resource that the object stands for before, if it is ours.
    pub from: Option<Key>,
    pub labels: LabelChanges,
    pub verb: &'static str,
}

impl Work {
    /// As a plan calls it.
    pub fn action(&self) -> &'static str {
        match self {
            Self::Create { replaces: None, .. } => "create",
            Self::Create { replaces: Some(_), .. } => "replace",
            Self::Delete(_) => "delete",
            Self::Wait(_) => "wait",
            Self::Provision(_) => "run",
            Self::Finish(_) | Self::Update(_) | Self::Detach(_) | Self::Renew { .. } | Self::Relabel(_) => "update",
        }
    }

    /// As its step is called.
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Create { .. } => "create",
            Self::Detach(_) => "detach",
            Self::Renew { .. } => "renew",
            Self::Relabel(relabelling) => relabelling.verb,
            Self::Finish(_) | Self::Update(_) | Self::Delete(_) | Self::Wait(_) | Self::Provision(_) => self.action(),
        }
    }

    /// The live object that it is about.
    pub fn id(&self) -> Option<&str> {
        match self {
            Self::Create { replaces, .. } => replaces.as_deref(),
            Self::Finish(_) | Self::Provision(_) => None,
            Self::Wait(wait) => wait.id.as_deref(),
            Self::Update(update) => Some(&update.id),
            Self::Renew { id } | Self::Detach(Detachment { id, .. }) | Self::Relabel(Relabelling { id, .. }) => {
                Some(id)
            }
            Self::Delete(deletion) => Some(&deletion.id),
        }
    }

    pub fn creates(&self) -> bool {
        matches!(self, Self::Create { .. })
    }

    pub fn deletes(&self) -> bool {
        matches!(self, Self::Delete(_))
    }

    pub fn is_inside(&self) -> bool {
        matches!(self, Self::Wait(_) | Self::Provision(_))
    }

    pub fn stops(&self) -> bool {
        matches!(self, Self::Update(update) if update.stops)
    }

    /// Whether it only serves another change, which a plan shows in its place.
    pub(super) fn is_auxiliary(&self) -> bool {
        match self {
            Self::Delete(deletion) => matches!(deletion.motive, Motive::Wreck | Motive::Replaced),
            work => matches!(work, Self::Finish(_) | Self::Detach(_)),
        }
    }
}
