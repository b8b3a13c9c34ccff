//! The objects that one object's description leaves out, such as a server's ports.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use serde_json::Value as Json;

use super::api::Api;
use super::collection::Collection;
use super::wire::Fields as _;
use crate::driver::CloudError;

type ByValue = HashMap<String, Vec<Json>>;

#[derive(Default)]
pub struct Lookups {
    /// For a listing, one call for the project serves all its objects.
    pub are_shared: Cell<bool>,
    listed: RefCell<Vec<(Collection, &'static str, ByValue)>>,
}

impl Api<'_> {
    /// The members whose `key` is `value`.
    pub fn related(&self, collection: Collection, key: &'static str, value: &str) -> Result<Vec<Json>, CloudError> {
        if !self.lookups.are_shared.get() {
            return Ok(self.list(collection, &[(key, value)])?.into_iter().filter(|it| it[key] == value).collect());
        }
        let known = || {
            let listed = self.lookups.listed.borrow();
            let (.., by_value) = listed.iter().find(|(other, by, _)| (*other, *by) == (collection, key))?;
            Some(by_value.get(value).cloned().unwrap_or_default())
        };
        if known().is_none() {
            let mut by_value = ByValue::new();
            for member in self.list(collection, &[("project_id", self.project())])? {
                by_value.entry(member.text(key).to_owned()).or_default().push(member);
            }
            self.lookups.listed.borrow_mut().push((collection, key, by_value));
        }
        Ok(known().unwrap_or_default())
    }
}
