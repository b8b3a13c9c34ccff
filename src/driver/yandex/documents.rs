//! Objects as the cloud's API describes them, for an import, which must know what decoding leaves out.

use std::time::Duration;

use serde_json::Value as Json;

use super::codec::Request;
use super::paging::List;
use super::{CODECS, Yandex, codec};
use crate::driver::CloudError;
use crate::model::{Kind, Object};

pub fn decode(kind: Kind, document: &Json) -> Option<Object> {
    codec(kind).ok()?.decode(document).ok()
}

/// As [`crate::driver::Driver::link`], without a connection.
pub fn link(objects: &mut [Object]) {
    CODECS.iter().filter_map(|codec| codec.link).for_each(|link| link(objects));
}

impl Yandex {
    pub fn documents(&self, kind: Kind, timeout: Duration) -> Result<Vec<Json>, CloudError> {
        let codec = codec(kind)?;
        let list = List { request: &|| Request::new(codec, "list"), wrapper: None, takes_page_token: false };
        let (documents, gap) = self.list_to_the_end(&list, timeout);
        gap.map_or(Ok(documents), Err)
    }
}
