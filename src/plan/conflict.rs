use std::fmt;

use crate::model::{Flaw, Identity, Key, Object, Selector, Value, mark};

pub const SPARE_VICTIM: &str = "in the cloud, move it elsewhere or delete it; a disk can have its auto-delete turned off, and an address be reserved";

/// Enough of an object to name it in a message.
#[derive(Clone, Debug)]
pub struct Named {
    id: String,
    shown: String,
}

impl From<&Object> for Named {
    fn from(object: &Object) -> Self {
        Self { id: object.id.clone(), shown: object.to_string() }
    }
}

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

/// Something that a person must decide before anything is changed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Conflict {
    #[error("the name of {resource} is held by {holder}, which {}", whose(owner.as_ref()))]
    NameTaken { resource: Key, holder: Named, owner: Option<Identity> },
    #[error("{resource} stands for several objects that are all in use: {}", ids.join(", "))]
    TwinsInUse { resource: Key, ids: Vec<String> },
    #[error("{resource} is declared as existing, but {scope} has no {} with the {selector}", resource.kind)]
    ExistingMissing { resource: Key, selector: Selector, scope: String },
    #[error("{resource} is declared as existing, and several objects have that name: {}", ids.join(", "))]
    ExistingAmbiguous { resource: Key, ids: Vec<String> },
    #[error("{resource} is declared as existing, but {object} belongs to this stack")]
    ExistingIsOurs { resource: Key, object: Named },
    #[error("{resource} and {other} are both {object}")]
    ExistingTwice { resource: Key, other: Key, object: Named },
    #[error("{resource}: the {field} of {} is {}, but that of {} is {}", sides[1].0, sides[1].1, sides[0].0, sides[0].1)]
    Disagreement { resource: Key, field: &'static str, sides: Box<[(Key, Value); 2]> },
    #[error("{resource} cannot be made as declared because of {object}: {why}")]
    Clash { resource: Key, object: Named, why: String },
    #[error("{resource} cannot be made as declared: {flaw}")]
    Unworkable { resource: Key, flaw: Flaw },
    #[error("{resource} would be deleted, but {object} is protected")]
    Protected { resource: Key, object: Named },
    #[error("{resource} would be replaced, but {object} uses it and is not the stack's to change")]
    Held { resource: Key, object: Named },
    #[error("{resource} is renamed from {former}, but both have an object; that of {former} is {object}")]
    RenamedOnto { resource: Key, former: Key, object: Named },
    #[error("{id} cannot be adopted as {resource}: {why}")]
    NotAdoptable { resource: Key, id: String, why: String, fix: &'static str },
    #[error("changing {resource} would make the cloud release {victim}, which is not to be deleted")]
    Releases { resource: Key, victim: String },
    #[error("deleting {resource} would take along {victim}, which is not to be deleted")]
    TakesAlong { resource: Key, victim: String },
    #[error("{object} names this stack, but its labels are incomplete or from a later earmark")]
    Unreadable { object: Named },
    #[error("{object} is unfinished and shows no labels yet, and by its name it may be this stack's")]
    Unfinished { object: Named },
}

fn whose(owner: Option<&Identity>) -> String {
    owner.map_or("has no earmark labels".to_owned(), |identity| format!("belongs to {identity}"))
}

impl Conflict {
    pub fn resource(&self) -> Option<&Key> {
        match self {
            Self::NameTaken { resource, .. }
            | Self::TwinsInUse { resource, .. }
            | Self::ExistingMissing { resource, .. }
            | Self::ExistingAmbiguous { resource, .. }
            | Self::ExistingIsOurs { resource, .. }
            | Self::ExistingTwice { resource, .. }
            | Self::Disagreement { resource, .. }
            | Self::Clash { resource, .. }
            | Self::Unworkable { resource, .. }
            | Self::Protected { resource, .. }
            | Self::Held { resource, .. }
            | Self::RenamedOnto { resource, .. }
            | Self::NotAdoptable { resource, .. }
            | Self::Releases { resource, .. }
            | Self::TakesAlong { resource, .. } => Some(resource),
            Self::Unreadable { .. } | Self::Unfinished { .. } => None,
        }
    }

    pub fn ids(&self) -> Vec<String> {
        match self {
            Self::NameTaken { holder: object, .. }
            | Self::ExistingIsOurs { object, .. }
            | Self::ExistingTwice { object, .. }
            | Self::Clash { object, .. }
            | Self::Protected { object, .. }
            | Self::Held { object, .. }
            | Self::RenamedOnto { object, .. }
            | Self::Unfinished { object }
            | Self::Unreadable { object } => vec![object.id.clone()],
            Self::TwinsInUse { ids, .. } | Self::ExistingAmbiguous { ids, .. } => ids.clone(),
            Self::TakesAlong { victim: id, .. } | Self::Releases { victim: id, .. } | Self::NotAdoptable { id, .. } => {
                vec![id.clone()]
            }
            Self::ExistingMissing { .. } | Self::Disagreement { .. } | Self::Unworkable { .. } => Vec::new(),
        }
    }

    pub fn way_out(&self) -> String {
        match self {
            Self::NameTaken { resource, holder: Named { id, .. }, owner } => {
                let adopt = owner.is_none().then(|| format!("; or take it in: earmark adopt STACK {resource} {id}"));
                format!("set another `name`, or use that object as it is: `existing = {{ id = \"{id}\" }}`")
                    + &adopt.unwrap_or_default()
            }
            Self::TwinsInUse { .. } => "move their users to one of them; the next apply deletes the rest".to_owned(),
            Self::ExistingMissing { .. } => {
                "check the spelling and the scope; an object in another scope cannot be used".to_owned()
            }
            Self::ExistingAmbiguous { .. } => "choose one with `existing = { id = \"...\" }`".to_owned(),
            Self::ExistingIsOurs { .. } => {
                "declare it as the stack's own again, or use `earmark release` first".to_owned()
            }
            Self::ExistingTwice { .. } => "keep one of the two declarations".to_owned(),
            Self::Disagreement { field, .. } => format!("put both in one {field}"),
            Self::Clash { resource, object, .. } if resource.kind.is_part() => format!(
                "change that setting in the file, or that object in the cloud; if it is this stack's to overwrite, \
                 take it in first: earmark adopt STACK {resource} {}",
                shlex::try_quote(&object.id).unwrap_or_default()
            ),
            Self::Clash { .. } => "change that setting in the file, or change that object in the cloud".to_owned(),
            Self::Unworkable { flaw, .. } => flaw.fix.clone(),
            Self::Protected { .. } => format!(
                "keep it (in the file for apply, with --keep-protected for destroy), \
                 or lift that first: apply `protect = false` by itself, or remove its `{}` label in the cloud",
                mark::PROTECT
            ),
            Self::Unfinished { .. } => "run this again when it is at rest".to_owned(),
            Self::Held { .. } => "move that object elsewhere, or leave out what forces the replacement".to_owned(),
            Self::RenamedOnto { .. } => {
                "`release` one of the two, or take out `renamed_from` to delete the former".to_owned()
            }
            Self::NotAdoptable { fix, .. } => (*fix).to_owned(),
            Self::Releases { .. } => "in the cloud, make it a reserved address".to_owned(),
            Self::TakesAlong { .. } => SPARE_VICTIM.to_owned(),
            Self::Unreadable { .. } => "upgrade earmark, or mend or remove that object's earmark labels".to_owned(),
        }
    }
}
