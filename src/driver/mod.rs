//! What earmark asks of a cloud. A driver only lists, reads, creates and deletes: every promise is kept in `exec`.

mod error;
mod interrupt;
mod private_file;
mod process;
pub mod yandex;

use std::collections::BTreeMap;
use std::time::Duration;

pub use error::{CloudError, Reason};
pub use interrupt::Interrupt;

use crate::model::{Capability, Key, Kind, Labels, Object, Resource};

/// A connection to one scope of one cloud. Each call gives up after its `timeout`.
pub trait Driver: Sync {
    fn scope(&self) -> &str;

    fn capabilities(&self) -> &[Capability];

    fn list(&self, kind: Kind, timeout: Duration) -> Listing;

    /// The whole object, wherever it lives. `None` only where the cloud has said that this id does not exist.
    fn get(&self, kind: Kind, id: &str, timeout: Duration) -> Result<Option<Object>, CloudError>;

    /// Sends the create once.
    fn create(&self, creation: &Creation<'_>, timeout: Duration) -> Answer<Object>;

    /// Sends the delete once.
    fn delete(&self, kind: Kind, id: &str, timeout: Duration) -> Answer<()>;

    /// Fills in the references that can only be worked out from several objects together.
    fn link(&self, objects: &mut [Object]);
}

pub struct Listing {
    pub objects: Vec<Object>,
    /// Why there may be more. Without one, what is not listed is absent.
    pub gap: Option<CloudError>,
}

/// What came back from a mutation.
pub enum Answer<T> {
    Accepted(T),
    /// Nothing was changed by this request.
    Refused(CloudError),
    /// It may have happened, in whole or in part.
    Unknown(CloudError),
}

pub struct Creation<'a> {
    pub resource: &'a Resource,
    /// All of them, ownership included. They must travel in the create call itself.
    pub labels: &'a Labels,
    /// What the resource uses, freshly read.
    pub dependencies: &'a BTreeMap<Key, Object>,
}
