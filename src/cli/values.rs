//! Reads the values of flags.

use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use jiff::SignedDuration;

use crate::kinds::{self, grammar};
use crate::model::{Key, is_slug, slug};

pub fn services() -> impl TypedValueParser<Value = String> {
    let services: std::collections::BTreeSet<_> = kinds::ALL.iter().map(|definition| definition.kind.service).collect();
    // An empty variable is an unset one.
    let values = services.into_iter().map(PossibleValue::new).chain([PossibleValue::new("").hide(true)]);
    PossibleValuesParser::new(values).map(|service| service.to_ascii_lowercase())
}

pub fn parse_identity_part(text: &str) -> Result<String, &'static str> {
    slug(text).ok_or("it is empty, which never means \"all\"")
}

pub fn parse_resource(text: &str) -> Result<Key, String> {
    let key = kinds::parse_key(&text.trim().to_ascii_lowercase()).filter(|key| is_slug(&key.name));
    key.ok_or_else(|| format!("write it as kind.name, like instance.web; the kinds are {}", kinds::names().join(", ")))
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
