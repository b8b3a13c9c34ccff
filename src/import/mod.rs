//! From objects that something else made to a stack file that describes them exactly.
//!
//! A source gives an [`Inventory`]. [`compose`] drafts a file from it, has the caller judge that draft as `validate`
//! and `plan` would, and drafts again with each faulted object as `existing`, until nothing is faulted.

mod draft;
mod error;
mod files;
pub mod flayer;
mod links;
pub mod live;
mod naming;
mod settings;
mod table;
pub mod terraform;
mod text;

use std::collections::BTreeMap;
use std::fmt::Display;

use serde_json::Value as Json;

pub use self::draft::{Draft, Heading, Member, compose};
pub use self::error::Error;
pub use self::files::Files;
use crate::model::{Key, Kind, Object};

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
    notes: Vec<Note>,
    /// It was read from the cloud, so what it lacks is not in the scope.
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

impl Inventory {
    fn note(&mut self, subject: impl Display, why: impl Display) {
        self.notes.push(Note { subject: subject.to_string(), resource: None, why: why.to_string() });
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
