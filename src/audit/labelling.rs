//! What is wrong with an object's labels of ownership.

use crate::model::mark::{CURRENT_FORMAT, EXPIRES, FORMAT, MANAGED_BY, OWNER, PROJECT, PROTECT, RESOURCE, STACK, TOOL};
use crate::model::{Object, is_slug};

pub enum Damage {
    Missing(&'static str),
    Malformed(&'static str, String),
    LaterFormat(String),
    /// The cloud keeps the mark in its description, and that can no longer be read.
    Garbled,
}

pub fn shows_traces(object: &Object) -> bool {
    let has_a_label = [FORMAT, PROJECT, STACK, OWNER, RESOURCE].iter().any(|key| object.labels.contains_key(*key));
    let names_the_tool = object.labels.get(MANAGED_BY).is_some_and(|tool| tool == TOOL);
    !object.cloud_made && (has_a_label || names_the_tool || has_a_garbled_mark(object))
}

fn has_a_garbled_mark(object: &Object) -> bool {
    let mut words = object.description.split(|c: char| !c.is_alphanumeric() && c != ':');
    words.any(|word| word.strip_prefix("earmark:").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())))
}

pub fn damage(object: &Object) -> Vec<Damage> {
    let label = |key| object.labels.get(key).filter(|value| !value.is_empty());
    if !shows_traces(object) {
        return Vec::new();
    }
    if !object.bears_a_mark() && has_a_garbled_mark(object) {
        return vec![Damage::Garbled];
    }
    if let Some(format) = label(FORMAT).filter(|it| it.parse::<u32>().is_ok_and(|number| number > 1)) {
        return vec![Damage::LaterFormat(format.clone())];
    }
    let judge = |key, is_needed: bool, is_sound: fn(&str) -> bool| match label(key) {
        None => is_needed.then_some(Damage::Missing(key)),
        Some(value) => (!is_sound(value)).then(|| Damage::Malformed(key, value.clone())),
    };
    let mut damage = vec![judge(MANAGED_BY, true, |it| it == TOOL), judge(FORMAT, true, |it| it == CURRENT_FORMAT)];
    damage.extend([PROJECT, STACK, OWNER, RESOURCE].map(|key| judge(key, true, is_slug)));
    damage.push(judge(PROTECT, false, |it| matches!(it, "true" | "false")));
    damage.push(judge(EXPIRES, false, |it| it == "-1").filter(|_| object.expires_at().is_none()));
    damage.into_iter().flatten().collect()
}

impl Damage {
    /// Whether it keeps every destroy from deleting the object.
    pub fn strands(&self) -> bool {
        match self {
            Self::Missing(key) | Self::Malformed(key, _) => ![EXPIRES, PROTECT].contains(key),
            Self::Garbled => true,
            Self::LaterFormat(_) => false,
        }
    }
}
