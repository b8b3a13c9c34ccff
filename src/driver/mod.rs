//! What earmark asks of a cloud. A driver only lists, reads, creates, edits and deletes: every promise is kept in `exec`.

mod error;
mod interrupt;
mod private_file;
pub mod process;
pub mod watchdog;
pub mod yandex;

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;

pub use error::{CloudError, Reason};
pub use interrupt::Interrupt;

use crate::model::{Capability, Key, Kind, Labels, Object, Resource};

/// A connection to one scope of one cloud. Each call gives up after its `timeout`.
pub trait Driver: Sync {
    fn scope(&self) -> &str;

    fn capabilities(&self) -> &[Capability];

    /// For a kind whose capability names a `parent`, those within `parents`.
    fn list(&self, kind: Kind, parents: &[&Object], timeout: Duration) -> Listing;

    /// The whole object, wherever it lives. `None` only where the cloud has said that this id does not exist.
    fn get(&self, kind: Kind, id: &str, timeout: Duration) -> Result<Option<Object>, CloudError>;

    /// Sends the create once.
    fn create(&self, creation: &Creation<'_>, timeout: Duration) -> Answer<Object>;

    /// Sends the edit once. `object` has just been read.
    fn edit(&self, object: &Object, edit: &Edit<'_>, timeout: Duration) -> Answer<()>;

    /// Sends the delete once.
    fn delete(&self, kind: Kind, id: &str, timeout: Duration) -> Answer<()>;

    /// What has become of the operation that a [`CloudError`] about an object of this kind named.
    fn operation(&self, kind: Kind, id: &str, timeout: Duration) -> Result<Operation, CloudError>;

    /// Whether an operation on the object is still running, which its status need not show.
    fn is_in_motion(&self, kind: Kind, id: &str, timeout: Duration) -> Result<bool, CloudError>;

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

impl<T> Answer<T> {
    /// For a mutation whose reply holds nothing that we go by.
    pub fn without_reply(self) -> Answer<()> {
        match self {
            Self::Accepted(_) => Answer::Accepted(()),
            Self::Refused(error) => Answer::Refused(error),
            Self::Unknown(error) => Answer::Unknown(error),
        }
    }
}

/// A change to a live object. Made twice, it has the effect of once.
pub enum Edit<'a> {
    /// Sets or removes one label, and keeps the others.
    Label(&'static str, Option<String>),
    Start,
    /// Sets the fields that its capability calls amendable, as a create would.
    Amend(Creation<'a>),
}

impl Edit<'_> {
    /// All that the object has afterwards.
    pub fn labels(&self, object: &Object) -> Labels {
        let mut labels = object.labels.clone();
        if let Self::Label(key, value) = self {
            labels.remove(*key);
            labels.extend(value.clone().map(|value| ((*key).to_owned(), value)));
        }
        labels
    }
}

pub struct Operation {
    /// The id of the object that it is about.
    pub target: Option<String>,
    pub state: OperationState,
}

pub enum OperationState {
    Running,
    Succeeded,
    Failed(CloudError),
}

pub struct Creation<'a> {
    pub resource: &'a Resource,
    /// All of them, ownership included. They must travel in the create call itself.
    pub labels: &'a Labels,
    /// What the resource uses, freshly read.
    pub dependencies: &'a BTreeMap<Key, Object>,
    /// For a part, of which the cloud keeps no time.
    pub now: Timestamp,
}
