//! What every driver asks of a [`Creation`].

use std::fmt::Display;

use super::{CloudError, Creation, Reason, with_ids};
use crate::model::{Fields, Link, Object, Spec, Value};

pub fn unsendable(why: impl Display) -> CloudError {
    CloudError::new(Reason::Invalid, format!("nothing was sent, since {why}"))
}

/// The parts of a creation, for encoders. Validation and planning have seen to it that each is there.
impl<'a> Creation<'a> {
    pub(super) fn spec<T: Spec>(&self) -> Result<&'a T, CloudError> {
        self.resource.spec.downcast().ok_or_else(|| self.lacks("settings of its kind"))
    }

    pub(super) fn zone(&self) -> Result<&'a str, CloudError> {
        self.resource.zone_name().ok_or_else(|| self.lacks("zone"))
    }

    pub(super) fn object(&self, link: &Link) -> Result<&'a Object, CloudError> {
        let object = if let Link::Resource(key) = link { self.dependencies.get(key) } else { None };
        object.ok_or_else(|| self.lacks("object behind a reference"))
    }

    pub(super) fn id<'l>(&self, link: impl Into<Option<&'l Link>>) -> Result<String, CloudError> {
        match link.into() {
            Some(Link::Id(id)) => Ok(id.clone()),
            Some(link) => Ok(self.object(link)?.id.clone()),
            None => Err(self.lacks("required reference")),
        }
    }

    pub(super) fn ids(&self, links: &[Link]) -> Result<Vec<String>, CloudError> {
        links.iter().map(|link| self.id(link)).collect()
    }

    pub(super) fn with_ids(&self, value: impl Into<Value>) -> Value {
        with_ids(&value.into(), self.dependencies)
    }

    /// In the form in which an amendment has them, so that one encoder serves both.
    pub(super) fn fields(&self) -> Fields {
        self.with_ids(Value::Record(self.resource.spec.fields())).record().cloned().unwrap_or_default()
    }

    pub(super) fn optional_id(&self, link: Option<&Link>) -> Result<Option<String>, CloudError> {
        link.map(|link| self.id(link)).transpose()
    }

    pub(super) fn lacks(&self, what: &str) -> CloudError {
        unsendable(format!("{} has no {what}", self.resource.key))
    }
}
