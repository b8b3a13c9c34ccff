//! Reads the values of flags.

use std::ffi::OsStr;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Command};
use jiff::SignedDuration;

use super::drivers;
use crate::kinds::{self, grammar};
use crate::model::guest::PROVISION;
use crate::model::{Key, Kind, is_slug, slug};

pub fn services() -> impl TypedValueParser<Value = String> {
    let services: std::collections::BTreeSet<_> = kinds::services().into_iter().collect();
    // An empty variable is an unset one.
    let values = services.into_iter().map(PossibleValue::new).chain([PossibleValue::new("").hide(true)]);
    PossibleValuesParser::new(values).map(|service| service.to_ascii_lowercase())
}

pub fn parse_identity_part(text: &str) -> Result<String, &'static str> {
    slug(text).ok_or("it is empty, which never means \"all\"")
}

pub fn parse_resource(text: &str) -> Result<Key, String> {
    let key = text.trim().to_ascii_lowercase();
    let key = key.split_once('.').and_then(|(kind, name)| {
        Some(drivers::kind_named(kind).or((kind == PROVISION.name).then_some(PROVISION))?.key(name))
    });
    let kinds = || drivers::kind_names().join(", ");
    key.filter(|key| is_slug(&key.name))
        .ok_or_else(|| format!("write it as kind.name, like instance.web; the kinds are {}", kinds()))
}

pub fn parse_scope(text: &str) -> Result<String, &'static str> {
    let id = text.trim().to_ascii_lowercase();
    if grammar::is_cloud_id(&id) {
        Ok(id)
    } else {
        Err("give the id of the folder or project: letters and digits only")
    }
}

pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let duration = if text.trim() == "0" { Ok(SignedDuration::ZERO) } else { text.trim().parse() };
    let duration = duration.ok().filter(|duration| *duration <= SignedDuration::from_hours(24));
    duration.and_then(|duration| duration.try_into().ok()).ok_or("write it like 500ms, 90s, 10m or 1h30m, up to 24h")
}

pub fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    parse_duration(text)
        .and_then(|duration| if duration.is_zero() { Err("it must be above zero") } else { Ok(duration) })
}

/// Help and completions list the built-in kinds, and those of installed drivers are taken too.
#[derive(Clone)]
pub struct Kinds;

impl Kinds {
    fn with(names: Vec<&'static str>) -> impl Iterator<Item = &'static str> {
        names.into_iter().chain(kinds::implied::ALL.map(|kind| kind.name))
    }
}

impl TypedValueParser for Kinds {
    type Value = Kind;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<Kind, clap::Error> {
        let named = |name: String| drivers::kind_named(&name).ok_or("no such kind");
        PossibleValuesParser::new(Self::with(drivers::kind_names())).try_map(named).parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Self::with(kinds::names()).map(PossibleValue::new)))
    }
}
