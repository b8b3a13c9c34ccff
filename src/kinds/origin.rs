//! What a disk, a snapshot or an image is made from.
//!
//! A source of the stack's own is recorded by its logical name and not compared by id. Making that source again, like
//! a newer image in a family, must not condemn the data that was made from it.

use super::{Dialect, Draft, grammar};
use crate::model::{Kind, Labels, Link, mark};
use crate::source::Item;

pub const IMAGE_FAMILY: &str = "image_family";
pub const IMAGE_ID: &str = "image_id";

#[derive(Clone, Debug)]
pub struct Source {
    pub link: Link,
    pub is_recorded: bool,
}

impl Source {
    /// The key that names a source is its kind's name.
    pub(super) fn read(item: Item<'_>, kind: Kind, draft: &mut Draft<'_>) -> Option<Self> {
        let link = draft.link(item, kind)?;
        Some(Self { is_recorded: matches!(&link, Link::Resource(key) if !draft.is_existing(key)), link })
    }

    /// Of a live object, given the id that the cloud tells.
    pub fn of(kind: Kind, labels: &Labels, id: Option<Link>) -> Option<Self> {
        match mark::input(labels, kind.name) {
            Some(name) => Some(Self { link: Link::Resource(kind.key(name)), is_recorded: true }),
            None => id.map(|link| Self { link, is_recorded: false }),
        }
    }

    pub(super) fn input(&self) -> Option<(&'static str, String)> {
        match &self.link {
            Link::Resource(key) if self.is_recorded => Some((key.kind.name, key.name.clone())),
            _ => None,
        }
    }
}

pub(super) fn read_family(item: Item<'_>, dialect: &Dialect) -> Option<String> {
    if !dialect.has_catalog {
        return grammar::foreign_name(item);
    }
    let family = item.keyword()?;
    if grammar::is_word(&family, "-", grammar::LONGEST_NAME) {
        return Some(family);
    }
    item.reject(format!("\"{family}\" cannot be an image family"), "write it like \"ubuntu-2404-lts\"")
}
