//! Filters that turn values into text. Unlike the engine's own, none lets an undefined value or `none` pass for one.

use base64::Engine as _;
use minijinja::value::{Kwargs, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, Value};
use serde_json::Value as Json;

use super::convert::{self, refuse};
use super::resources::is_switched_off;
use crate::model;

pub fn install(environment: &mut Environment<'static>) {
    environment.set_formatter(|out, state, value| match value.kind() {
        // Only an `if` without an `else` gets this far.
        ValueKind::Undefined => Ok(()),
        _ => Ok(out.write_str(&text(state, value)?)?),
    });
    environment.add_filter("string", |state: &State<'_, '_>, value: Value| text(state, &value));
    environment.add_filter("tojson", tojson);
    environment.add_filter("join", join);
    environment.add_filter("bool", boolean);
    environment.add_filter("quote", quote);
    environment.add_filter("slug", |state: &State<'_, '_>, value: Value| {
        model::slug(&text(state, &value)?).ok_or_else(|| refuse("the text is empty"))
    });
    environment.add_filter("b64encode", |state: &State<'_, '_>, value: Value| {
        Ok(base64::prelude::BASE64_STANDARD.encode(text(state, &value)?))
    });
    environment.add_test("defined", |value: &Value| !value.is_undefined() && !is_switched_off(value));
    environment.add_test("undefined", |value: &Value| value.is_undefined() || is_switched_off(value));
}

fn plain(state: &State<'_, '_>, value: &Value) -> Result<Json, Error> {
    convert::to_json(value, &|bytes| state.consume_fuel(bytes as u64 / 64))
}

/// What is not text is spelt as JSON, which TOML, YAML and shells agree with.
pub fn text(state: &State<'_, '_>, value: &Value) -> Result<String, Error> {
    match plain(state, value)? {
        Json::Null => Err(refuse("`none` cannot be a part of a text")),
        Json::String(text) => Ok(text),
        other => Ok(other.to_string()),
    }
}

fn tojson(state: &State<'_, '_>, value: Value, indent: Option<Value>, options: Kwargs) -> Result<String, Error> {
    let indent = indent.or(options.get("indent")?);
    options.assert_all_used()?;
    let json = plain(state, &value)?;
    Ok(if indent.is_some_and(|indent| indent.is_true()) { format!("{json:#}") } else { json.to_string() })
}

fn join(state: &State<'_, '_>, list: Value, separator: Option<&str>) -> Result<String, Error> {
    if list.is_undefined() {
        return Err(ErrorKind::UndefinedError.into());
    }
    let separator = separator.unwrap_or_default();
    let member = |member: Result<Value, Error>| {
        state.consume_fuel(separator.len() as u64 / 64)?;
        text(state, &member?)
    };
    Ok(list.try_iter()?.checked().map(member).collect::<Result<Vec<_>, _>>()?.join(separator))
}

/// As Ansible's: the text "false" is false.
fn boolean(value: Value) -> Result<bool, Error> {
    match value.as_str() {
        _ if value.is_undefined() => Err(ErrorKind::UndefinedError.into()),
        None | Some("") => Ok(value.is_true()),
        Some(word) => parse_switch(word).ok_or_else(|| refuse(format!("\"{word}\" is neither true nor false"))),
    }
}

pub fn parse_switch(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// One word to a POSIX shell, whatever it holds.
fn quote(state: &State<'_, '_>, value: Value) -> Result<String, Error> {
    Ok(format!("'{}'", text(state, &value)?.replace('\'', r"'\''")))
}
