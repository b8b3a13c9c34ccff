//! The types of variables, and how a value is read as one.

use serde_json::{Value as Json, json};

use super::data;
use crate::expr::parse_switch;
use crate::source::{self, Content, Diagnostics, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Text,
    Integer,
    Number,
    Boolean,
    List,
    Table,
}

pub const NAMES: &[(&str, Type)] = &[
    ("string", Type::Text),
    ("integer", Type::Integer),
    ("number", Type::Number),
    ("boolean", Type::Boolean),
    ("list", Type::List),
    ("table", Type::Table),
];
/// As other tools have them.
pub const SYNONYMS: &[(&str, Type)] = &[
    ("text", Type::Text),
    ("int", Type::Integer),
    ("float", Type::Number),
    ("bool", Type::Boolean),
    ("array", Type::List),
    ("map", Type::Table),
];

impl Type {
    pub fn of(value: &Json) -> Self {
        match value {
            Json::Null | Json::String(_) => Self::Text,
            Json::Number(number) if number.is_f64() => Self::Number,
            Json::Number(_) => Self::Integer,
            Json::Bool(_) => Self::Boolean,
            Json::Array(_) => Self::List,
            Json::Object(_) => Self::Table,
        }
    }

    /// What it takes, and how to write that.
    pub fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Text => ("text", "write it in quotes, in UTF-8"),
            Self::Integer => ("a whole number", "write digits alone; for a fraction, declare `type = \"number\"`"),
            Self::Number => ("a number", "write it like 2 or 0.5"),
            Self::Boolean => ("true or false", "write `true` or `false`"),
            Self::List => ("a list", "write it like a,b or [\"a\", \"b\"], and an empty one as []"),
            Self::Table => ("a table", "write it like { a = 1 }, in TOML, or in JSON without null"),
        }
    }

    /// Text is parsed. The members of a list in the short form take the type of those of `default`.
    pub fn read(self, node: &Node, default: Option<&Json>) -> Option<Json> {
        let value = match (&node.content, self) {
            (Content::Text(text), _) => self.parse(text, default)?,
            (Content::Integer(number), Self::Text) => json!(number.to_string()),
            _ => data::to_json(node)?,
        };
        let found = Self::of(&value);
        (found == self || (found, self) == (Self::Integer, Self::Number)).then_some(value)
    }

    fn parse(self, text: &str, default: Option<&Json>) -> Option<Json> {
        let word = text.trim();
        Some(match self {
            Self::Text => json!(text),
            Self::Integer => json!(word.parse::<i64>().ok()?),
            Self::Number => Self::Integer
                .parse(word, None)
                .or_else(|| Some(serde_json::Number::from_f64(word.parse().ok()?)?.into()))?,
            Self::Boolean => json!(parse_switch(word)?),
            // That is what an unset variable of a shell or a CI system gives, and it would delete every member.
            Self::List if word.trim_matches([',', ' ']).is_empty() => return None,
            Self::List if !word.starts_with(['[', '{']) => {
                let member = default.and_then(|list| list.get(0)).map_or(Self::Text, Self::of);
                let words = word.split(',').map(str::trim).filter(|word| !word.is_empty());
                words.map(|word| member.parse(word, None).unwrap_or_else(|| json!(word))).collect()
            }
            Self::List | Self::Table => {
                parse_toml(word).or_else(|| serde_json::from_str(word).ok().filter(is_whole))?
            }
        })
    }
}

/// A null would be left out, and with it the member that it is the value of.
fn is_whole(value: &Json) -> bool {
    match value {
        Json::Array(members) => members.iter().all(is_whole),
        Json::Object(entries) => entries.values().all(is_whole),
        other => !other.is_null(),
    }
}

fn parse_toml(value: &str) -> Option<Json> {
    let document = data::to_json(&source::parse(&format!("value = {value}"), &Diagnostics::default()).ok()?)?;
    document.as_object().filter(|entries| entries.len() == 1)?.get("value").cloned()
}
