//! Reads a list to its end, or says why there may be more.

use std::time::Duration;

use serde_json::Value as Json;

use super::codec::Request;
use super::{Yandex, reply};
use crate::driver::{CloudError, Reason};

/// Most commands have no page token, so a listing as long as its limit is asked for again with the next one.
const LIMITS: [usize; 3] = [1000, 10_000, 100_000];
const MOST_PAGES: usize = 1000;

pub struct List<'a> {
    pub request: &'a dyn Fn() -> Request,
    /// The field that holds the items, for a command that may print the API's whole reply.
    pub wrapper: Option<&'static str>,
    pub takes_page_token: bool,
}

struct Page {
    items: Vec<Json>,
    next: Option<String>,
}

impl Yandex {
    pub(super) fn list_to_the_end(&self, list: &List<'_>, timeout: Duration) -> (Vec<Json>, Option<CloudError>) {
        let mut items = Vec::new();
        let mut cause = String::new();
        for limit in LIMITS {
            match self.pages(list, limit, timeout) {
                Err(error) if items.is_empty() || error.reason == Reason::NoAnswer => return (items, Some(error)),
                Err(error) => {
                    cause = format!(" ({error})");
                    break;
                }
                // A tool that silently caps its limit would answer just this.
                Ok((listed, _)) if !items.is_empty() && listed.len() == items.len() => break,
                Ok((listed, true)) => return (listed, None),
                Ok((listed, false)) => items = listed,
            }
        }
        let message = format!("`yc` listed {} objects and no more, so the list may be cut off{cause}", items.len());
        (
            items,
            Some(CloudError::new(Reason::Tool, message).with_remedy("use a folder with fewer objects of this kind")),
        )
    }

    /// With whether that is all.
    fn pages(&self, list: &List<'_>, limit: usize, timeout: Duration) -> Result<(Vec<Json>, bool), CloudError> {
        let (mut items, mut token) = (Vec::new(), None);
        for _ in 0..MOST_PAGES {
            let request = (list.request)().flag("--limit", limit).flag_some("--page-token", token.as_ref());
            let page = read_page(reply::parse(&self.yc.read(&request, &self.folder, timeout)?)?, list.wrapper)?;
            let is_whole = page.next.is_none() && (token.is_some() || page.items.len() < limit);
            items.extend(page.items);
            if !list.takes_page_token || page.next.is_none() || page.next == token {
                return Ok((items, is_whole));
            }
            token = page.next;
        }
        Ok((items, false))
    }
}

fn read_page(json: Json, wrapper: Option<&str>) -> Result<Page, CloudError> {
    let (items, next) = match (json, wrapper) {
        (Json::Object(mut fields), Some(wrapper)) => {
            let next = fields.remove("next_page_token").and_then(|token| Some(token.as_str()?.to_owned()));
            let none = fields.is_empty().then(|| Json::Array(Vec::new()));
            (fields.remove(wrapper).or(none).unwrap_or_default(), next.filter(|token| !token.is_empty()))
        }
        (json, _) => (json, None),
    };
    if let Json::Array(items) = items { Ok(Page { items, next }) } else { Err(reply::unreadable("it is not a list")) }
}
