//! A file per kind: its typed spec, how it is read and validated, and its fields.

pub mod address;
pub mod disk;
pub mod instance;
pub mod network;
pub mod security_group;
pub mod subnet;

mod catalog;
mod declaration;
mod draft;
pub mod grammar;
mod ssh_key;
mod user_data;

use std::sync::Arc;

pub use catalog::read_zone;
pub use declaration::{Body, Declaration, Declarations, Draw, Reference};
pub use draft::{Draft, Surroundings, declare};
pub use ssh_key::find_private_key;

use crate::model::{Kind, Spec};
use crate::source::{Diagnostics, Table};

/// In the order in which listings show them.
pub const ALL: &[&Definition] = &[
    &network::DEFINITION,
    &subnet::DEFINITION,
    &security_group::DEFINITION,
    &address::DEFINITION,
    &disk::DEFINITION,
    &instance::DEFINITION,
];

pub struct Definition {
    pub kind: Kind,
    /// Reads the keys that are particular to the kind. After an error, the spec serves only further checks.
    read: fn(&mut Table<'_>, &mut Draft<'_>) -> Arc<dyn Spec>,
    /// Checks that need several resources at once.
    pub check: Option<fn(&Declarations, &Diagnostics)>,
}

pub fn by_name(name: &str) -> Option<&'static Definition> {
    ALL.iter().copied().find(|definition| definition.kind.name == name)
}

pub fn names() -> Vec<&'static str> {
    ALL.iter().map(|definition| definition.kind.name).collect()
}
