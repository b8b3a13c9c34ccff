//! A JSON document as text.

use std::cell::Cell;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::Value as Json;

use super::LongList;

/// Each member is made, written and dropped before the next.
struct Lazy<'a>(Cell<Option<Box<dyn Iterator<Item = Json> + 'a>>>);

impl Serialize for Lazy<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.take().into_iter().flatten())
    }
}

/// `document` is an object, and `list` its last key.
pub fn to_bytes(document: &Json, list: Option<LongList<'_>>) -> serde_json::Result<Vec<u8>> {
    let mut serializer = serde_json::Serializer::pretty(Vec::new());
    let mut map = serializer.serialize_map(None)?;
    document.as_object().into_iter().flatten().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
    list.into_iter().try_for_each(|(key, members)| map.serialize_entry(key, &Lazy(Cell::new(Some(members)))))?;
    map.end()?;
    let mut bytes = serializer.into_inner();
    bytes.push(b'\n');
    Ok(bytes)
}
