//! Decoding without a connection, for an import of objects that a file describes as the cloud's API would.

use serde_json::Value as Json;

use super::{CODECS, codec};
use crate::model::{Kind, Object};

pub fn decode(kind: Kind, document: &Json) -> Option<Object> {
    codec(kind).ok()?.decode(document).ok()
}

/// As [`crate::driver::Driver::link`], for the kinds that are not parts.
pub fn link(objects: &mut [Object]) {
    CODECS.iter().filter_map(|codec| codec.link).for_each(|link| link(objects));
}
