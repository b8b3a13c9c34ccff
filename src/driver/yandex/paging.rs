//! Reads a list to its end, or says why there may be more.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::Value as Json;
use serde_json::value::RawValue;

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

/// Kept as text, since thousands of parsed objects would take ten times the memory.
#[derive(Default)]
pub struct Items(Vec<Box<RawValue>>);

impl Items {
    pub fn parsed(self) -> impl Iterator<Item = Result<Json, CloudError>> {
        self.0.into_iter().map(|item| reply::parse(item.get().as_bytes()))
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

struct Page {
    items: Items,
    next: Option<String>,
}

impl Yandex {
    pub(super) fn list_to_the_end(&self, list: &List<'_>, timeout: Duration) -> (Items, Option<CloudError>) {
        let mut items = Items::default();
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
    fn pages(&self, list: &List<'_>, limit: usize, timeout: Duration) -> Result<(Items, bool), CloudError> {
        let (mut items, mut token) = (Items::default(), None);
        for _ in 0..MOST_PAGES {
            let request = (list.request)().flag("--limit", limit).flag_some("--page-token", token.as_ref());
            let page = read_page(reply::parse_as(&self.yc.read(&request, &self.folder, timeout)?)?, list.wrapper)?;
            let is_whole = page.next.is_none() && (token.is_some() || page.items.len() < limit);
            items.0.extend(page.items.0);
            if !list.takes_page_token || page.next.is_none() || page.next == token {
                return Ok((items, is_whole));
            }
            token = page.next;
        }
        Ok((items, false))
    }
}

fn read_page(reply: &RawValue, wrapper: Option<&str>) -> Result<Page, CloudError> {
    let fields: Option<HashMap<String, &RawValue>> = wrapper.and_then(|_| serde_json::from_str(reply.get()).ok());
    let (items, next) = match fields.zip(wrapper) {
        Some((mut fields, wrapper)) => {
            let next = fields.remove("next_page_token").and_then(|it| serde_json::from_str::<String>(it.get()).ok());
            let none = fields.is_empty().then_some("[]");
            (fields.remove(wrapper).map(RawValue::get).or(none).unwrap_or_default(), next.filter(|it| !it.is_empty()))
        }
        None => (reply.get(), None),
    };
    Ok(Page { items: Items(serde_json::from_str(items).map_err(|_| reply::unreadable("it is not a list"))?), next })
}
