//! A driver whose replies to mutations get lost, as they do when a network breaks or a process is killed.

use std::time::Duration;

use crate::driver::{Answer, CloudError, Creation, Driver, Edit, Listing, Operation, Reason};
use crate::model::{Capability, Kind, Labels, Object};

pub struct Forgetful<'a>(pub &'a dyn Driver);

fn lose<T>(answer: Answer<T>) -> Answer<T> {
    match answer {
        Answer::Accepted(_) => Answer::Unknown(CloudError::new(Reason::NoAnswer, "the suite dropped the reply")),
        other => other,
    }
}

/// It has what carrying out a plan takes. Plans are made with the driver itself.
impl Driver for Forgetful<'_> {
    fn create(&self, creation: &Creation<'_>, timeout: Duration) -> Answer<Object> {
        lose(self.0.create(creation, timeout))
    }

    fn edit(&self, object: &Object, edit: &Edit<'_>, timeout: Duration) -> Answer<()> {
        lose(self.0.edit(object, edit, timeout))
    }

    fn delete(&self, kind: Kind, id: &str, timeout: Duration) -> Answer<()> {
        lose(self.0.delete(kind, id, timeout))
    }

    fn scope(&self) -> &str {
        self.0.scope()
    }

    fn capabilities(&self) -> &[Capability] {
        self.0.capabilities()
    }

    fn list(&self, kind: Kind, parents: &[&Object], timeout: Duration) -> Listing {
        self.0.list(kind, parents, timeout)
    }

    fn get(&self, kind: Kind, id: &str, timeout: Duration) -> Result<Option<Object>, CloudError> {
        self.0.get(kind, id, timeout)
    }

    fn id_with_labels(&self, object: &Object, labels: &Labels) -> Option<String> {
        self.0.id_with_labels(object, labels)
    }

    fn operation(&self, kind: Kind, id: &str, timeout: Duration) -> Result<Operation, CloudError> {
        self.0.operation(kind, id, timeout)
    }

    fn is_in_motion(&self, kind: Kind, id: &str, timeout: Duration) -> Result<bool, CloudError> {
        self.0.is_in_motion(kind, id, timeout)
    }

    fn link(&self, objects: &mut [Object]) {
        self.0.link(objects);
    }
}
