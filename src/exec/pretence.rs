//! The cloud as it would be read if some objects bore other labels. It is only ever looked at.

use std::collections::HashMap;
use std::time::Duration;

use super::{Cloud, Survey};
use crate::driver::{Answer, CloudError, Creation, Driver, Edit, Listing, Operation, Reason};
use crate::model::{Capability, Kind, LabelChanges, Object, Stack, mark};
use crate::plan::{Change, Work};

impl Cloud<'_> {
    /// Parts that borrow an object's labels show as they would, too.
    pub fn survey_after(&self, relabellings: &[Change], stack: &Stack) -> Survey {
        let labels = relabellings.iter().filter_map(|change| match &change.work {
            Work::Relabel(relabelling) => Some((relabelling.id.as_str(), &relabelling.labels)),
            _ => None,
        });
        Cloud { driver: &Pretence { real: self.driver, labels: labels.collect() }, ..*self }.survey_in_full(stack)
    }
}

struct Pretence<'a> {
    real: &'a dyn Driver,
    labels: HashMap<&'a str, &'a LabelChanges>,
}

impl Pretence<'_> {
    fn relabel(&self, object: Object) -> Object {
        match self.labels.get(object.id.as_str()) {
            Some(changes) => Object { labels: mark::changed(&object.labels, changes), ..object },
            None => object,
        }
    }
}

fn refuse<T>() -> Answer<T> {
    Answer::Refused(CloudError::new(Reason::Invalid, "a preview changes nothing"))
}

impl Driver for Pretence<'_> {
    fn scope(&self) -> &str {
        self.real.scope()
    }

    fn capabilities(&self) -> &[Capability] {
        self.real.capabilities()
    }

    fn list(&self, kind: Kind, parents: &[&Object], timeout: Duration) -> Listing {
        let Listing { objects, gap } = self.real.list(kind, parents, timeout);
        Listing { objects: objects.into_iter().map(|object| self.relabel(object)).collect(), gap }
    }

    fn get(&self, kind: Kind, id: &str, timeout: Duration) -> Result<Option<Object>, CloudError> {
        Ok(self.real.get(kind, id, timeout)?.map(|object| self.relabel(object)))
    }

    fn create(&self, _: &Creation<'_>, _: Duration) -> Answer<Object> {
        refuse()
    }

    fn edit(&self, _: &Object, _: &Edit<'_>, _: Duration) -> Answer<()> {
        refuse()
    }

    fn delete(&self, _: Kind, _: &str, _: Duration) -> Answer<()> {
        refuse()
    }

    fn operation(&self, kind: Kind, id: &str, timeout: Duration) -> Result<Operation, CloudError> {
        self.real.operation(kind, id, timeout)
    }

    fn is_in_motion(&self, kind: Kind, id: &str, timeout: Duration) -> Result<bool, CloudError> {
        self.real.is_in_motion(kind, id, timeout)
    }

    fn link(&self, objects: &mut [Object]) {
        self.real.link(objects);
    }
}
