//! From objects that something else made to a stack file that describes them exactly.
//!
//! A source gives an [`Inventory`]. [`compose`] drafts a file from it, has the caller judge that draft as `validate`
//! and `plan` would, and drafts again with each faulted object as `existing`, until nothing is faulted.

mod counterparts;
mod draft;
mod error;
mod expressions;
mod files;
pub mod flayer;
mod links;
mod live;
mod metadata;
mod naming;
mod ownership;
mod settings;
mod table;
pub mod terraform;
mod text;

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde_json::Value as Json;

pub use self::draft::{Draft, Heading, Member};
pub use self::error::Error;
pub use self::files::Files;
pub use self::ownership::compose;
use crate::model::{Claim, Identity, Key, Kind, Object};

/// The driver's reading of the documents of its cloud's API, into which the offline sources are translated.
#[derive(Clone, Copy)]
pub struct Decoder {
    pub decode: fn(Kind, &Json) -> Option<Object>,
    pub link: fn(&mut [Object]),
}

/// What a source knows of one scope.
#[derive(Default)]
pub struct Inventory {
    pub scope: String,
    /// By id, picked or not.
    pub objects: BTreeMap<String, Object>,
    /// By id.
    picks: BTreeMap<String, Pick>,
    /// Of objects that the source wants, and that are not to be had in the scope.
    misses: Vec<Note>,
    notes: Vec<Note>,
    /// What `--services` left out.
    unsearched: Vec<Kind>,
    /// It was read from the cloud, so nothing stands in for what it lacks.
    is_live: bool,
    /// Its ids are not the cloud's.
    pub has_made_up_ids: bool,
}

/// An object that the source wants in the file.
#[derive(Clone, Default)]
struct Pick {
    /// What to derive its logical name from, if not from its cloud name.
    hint: String,
    /// What the source calls it.
    address: Option<String>,
    stance: Stance,
    /// The ids of those for whose sake alone it was picked. It is owned only if they all are.
    parents: Vec<String>,
    /// It is in the file only because the stack owns it already.
    is_unasked: bool,
    /// Said of it if the stack comes to own it.
    remarks: Vec<String>,
}

#[derive(Clone, Default, PartialEq)]
enum Stance {
    #[default]
    Own,
    /// The source only reads it.
    Read,
    /// It would be owned, but for this reason.
    Leave(String),
    /// As `Leave`, for want of something that the cloud can tell.
    Unsure(String),
}

/// Something that the file does not say. It never quotes user data or metadata.
#[derive(Clone)]
pub struct Note {
    pub subject: String,
    pub resource: Option<Key>,
    pub why: String,
}

impl Note {
    fn new(subject: impl Display, why: impl Display) -> Self {
        Self { subject: subject.to_string(), resource: None, why: why.to_string() }
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.subject, self.why)
    }
}

impl Pick {
    fn subject(&self, object: &Object) -> String {
        self.address.clone().unwrap_or_else(|| object.to_string())
    }

    /// Why an object that would be owned is not.
    fn refusal(&self) -> Option<&str> {
        match &self.stance {
            Stance::Leave(why) | Stance::Unsure(why) => Some(why),
            Stance::Own | Stance::Read => None,
        }
    }
}

impl Inventory {
    fn note(&mut self, subject: impl Display, why: impl Display) {
        self.notes.push(Note::new(subject, why));
    }

    /// Why it has no such object of that kind.
    fn absence(&self, kind: Kind) -> String {
        if self.unsearched.contains(&kind) {
            format!("it was not searched for, because --services leaves out {}", kind.service)
        } else {
            format!("folder {} does not have it", self.scope)
        }
    }

    fn in_scope(&self, id: &str) -> Option<&Object> {
        self.objects.get(id).filter(|object| object.scope == self.scope)
    }

    fn picked(&self) -> impl Iterator<Item = (&Object, &Pick)> {
        self.picks.iter().filter_map(|(id, pick)| Some((self.in_scope(id)?, pick)))
    }

    fn is_ours(&self, identity: &Identity, object: &Object) -> bool {
        matches!(object.claim(identity, &self.scope), Claim::Ours(_) | Claim::Unreadable)
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Object> {
        self.objects.values().filter(move |object| object.kind == kind)
    }

    pub fn set_objects(&mut self, objects: Vec<Object>) {
        self.objects = objects.into_iter().map(|object| (object.id.clone(), object)).collect();
    }

    /// For objects that were decoded one by one.
    fn link(&mut self, decoder: Decoder) {
        let mut objects: Vec<_> = std::mem::take(&mut self.objects).into_values().collect();
        (decoder.link)(&mut objects);
        self.set_objects(objects);
    }

    pub fn wants_to_own(&self, id: &str) -> bool {
        self.picks.get(id).is_some_and(|pick| pick.stance == Stance::Own)
    }
}
