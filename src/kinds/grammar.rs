//! Readers for the values that several kinds share. Names aside, each takes the narrowest grammar that any kind demands.

use std::net::Ipv4Addr;

use ipnet::Ipv4Net;

use crate::model::{Labels, mark};
use crate::source::Item;

pub const LONGEST_NAME: usize = 63;
const LONGEST_DESCRIPTION: usize = 256;
/// Of the cloud's 64, the rest are kept for earmark's own.
pub const MOST_LABELS: usize = 48;

/// Whether `text` holds only a-z, 0-9 and the given punctuation.
pub fn is_made_of(text: &str, punctuation: &str) -> bool {
    text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || punctuation.contains(c))
}

/// As [`is_made_of`], starting with a letter, and of at most `longest` characters.
pub fn is_word(text: &str, punctuation: &str, longest: usize) -> bool {
    text.len() <= longest && text.starts_with(|c: char| c.is_ascii_lowercase()) && is_made_of(text, punctuation)
}

/// Safe as an argument and inside a property list, whatever cloud it is from.
pub fn is_cloud_id(text: &str) -> bool {
    text.len() <= LONGEST_NAME
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && is_made_of(&text.to_ascii_lowercase(), "-_")
}

/// Whether text that should name a file is rather what the file would hold.
pub fn is_content(text: &str) -> bool {
    text.trim().contains('\n') || text.starts_with("#!")
}

pub fn cloud_id(item: Item<'_>) -> Option<String> {
    let id = item.keyword()?;
    if is_cloud_id(&id) {
        return Some(id);
    }
    item.reject(format!("`{}` is not a cloud id", item.key), "copy the id from the cloud: letters and digits only")
}

/// The name of something that a cloud's operator made, such as a flavor or a zone. Its letter case counts.
pub fn foreign_name(item: Item<'_>) -> Option<String> {
    let name = item.text()?;
    if (1..=255).contains(&name.chars().count()) && !name.contains(char::is_control) {
        return Some(name.to_owned());
    }
    item.reject(format!("`{}` takes a name of 1 to 255 characters on one line", item.key), "copy it from the cloud")
}

/// What a kind's names may look like. All start with a letter, and end with a letter or a digit.
#[derive(Clone, Copy, Debug)]
pub struct Names {
    shortest: usize,
    punctuation: &'static str,
    has_capitals: bool,
}

impl Names {
    /// Valid for every kind.
    pub const NARROW: Self = Self { shortest: 3, punctuation: "-", has_capitals: false };
    pub const SHORT: Self = Self { shortest: 1, ..Self::NARROW };
    pub const WITH_UNDERSCORES: Self = Self { punctuation: "-_", ..Self::SHORT };
    pub const WIDE: Self = Self { has_capitals: true, ..Self::WITH_UNDERSCORES };

    pub fn read(self, item: Item<'_>) -> Option<String> {
        let Self { shortest, punctuation, has_capitals } = self;
        let name = item.text()?;
        let folded = if has_capitals { name.to_ascii_lowercase() } else { name.to_owned() };
        if name.len() >= shortest && is_word(&folded, punctuation, LONGEST_NAME) && !name.ends_with(['-', '_']) {
            return Some(name.to_owned());
        }
        let letters = if has_capitals { "a-z, A-Z" } else { "a-z" };
        let marks = if punctuation.contains('_') { ", `-` and `_`" } else { " and `-`" };
        item.reject(
            format!("\"{name}\" is not a name that this kind of object can have"),
            format!("use {shortest} to 63 of {letters}, 0-9{marks}, starting with a letter and ending with a letter or a digit"),
        )
    }
}

pub fn description(item: Item<'_>) -> Option<String> {
    let text = item.text()?;
    let length = text.chars().count();
    if length > LONGEST_DESCRIPTION {
        item.reject(format!("the description has {length} characters"), format!("cut it to {LONGEST_DESCRIPTION}"))
    } else if text.contains(char::is_control) {
        item.reject("the description holds a line break or another control character", "keep it to one plain line")
    } else {
        Some(text.to_owned())
    }
}

pub fn add_labels(item: Item<'_>, labels: &mut Labels) {
    let entries = item.entries().unwrap_or_default();
    if labels.len() + entries.iter().filter(|entry| !labels.contains_key(entry.key)).count() > MOST_LABELS {
        return item.key_error("too many labels", format!("keep {MOST_LABELS} at most, those of [stack] included"));
    }
    for entry in entries {
        if mark::is_reserved(entry.key) {
            entry.key_error(format!("the label `{}` is earmark's own", entry.key), "choose another key");
        } else if !is_word(entry.key, "-_", LONGEST_NAME) {
            entry.key_error(
                format!("`{}` cannot be a label's key", entry.key),
                "use up to 63 of a-z, 0-9, `-` and `_`, starting with a letter",
            );
        }
        match entry.text() {
            Some(value) if value.len() <= LONGEST_NAME && is_made_of(value, "-_") => {
                labels.insert(entry.key.to_owned(), value.to_owned());
            }
            Some(value) => {
                entry.error(format!("\"{value}\" cannot be a label's value"), "use up to 63 of a-z, 0-9, `-` and `_`");
            }
            None => {}
        }
    }
}

pub fn ipv4(item: Item<'_>) -> Option<Ipv4Addr> {
    let text = item.text()?;
    text.parse().ok().or_else(|| item.reject(format!("\"{text}\" is not an IPv4 address"), "write it like `10.10.0.5`"))
}

pub fn cidr(item: Item<'_>) -> Option<Ipv4Net> {
    let text = item.text()?;
    // Some tools read a leading zero as octal, so take only the spelling that std takes.
    let address = text.split('/').next().and_then(|address| address.parse::<Ipv4Addr>().ok());
    match (address, text.parse::<Ipv4Net>()) {
        (Some(_), Ok(range)) if range == range.trunc() => Some(range),
        (Some(address), Ok(range)) => item.reject(
            format!("{text} has host bits set"),
            format!("did you mean `{}`? The one address is `{address}/32`", range.trunc()),
        ),
        (Some(address), Err(_)) if !text.contains('/') => {
            item.reject(format!("{text} is an address, not a range"), format!("did you mean `{address}/32`?"))
        }
        _ => item.reject(format!("\"{text}\" is not an IPv4 range"), "write it like `10.10.0.0/24`"),
    }
}
