//! Writes TOML as a person would lay it out. No text from outside can leave its string or its comment.

use serde_json::{Map, Value as Json, json};
use toml_writer::{ToTomlKey, ToTomlValue, TomlKeyBuilder, TomlStringBuilder};

const WIDTH: usize = 118;

pub type Table = Map<String, Json>;

/// Text that a stack file is to take as it is, and not for an expression.
pub fn literal(text: &str) -> Json {
    if text.contains("{{") || text.contains("{%") { text.replace('{', "{{ '{' }}").into() } else { text.into() }
}

pub fn put(table: &mut Table, key: &str, value: Json) {
    table.insert(key.to_owned(), value);
}

pub fn nest(table: &mut Table, outer: &str, key: &str, value: Json) {
    if let Json::Object(inner) = table.entry(outer).or_insert(json!({})) {
        put(inner, key, value);
    }
}

pub fn comment(text: &str) -> String {
    let spelled = |c: char| if "\"'\\".contains(c) { c.to_string() } else { c.escape_debug().to_string() };
    let mut lines = vec![String::from("#")];
    for word in text.chars().map(spelled).collect::<String>().split(' ') {
        match lines.last_mut() {
            Some(line) if line == "#" || line.len() + word.len() < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("#   {word}")),
        }
    }
    lines.join("\n") + "\n"
}

pub fn body(table: &Table) -> String {
    let mut text = String::new();
    for (name, value) in table {
        let line = pair((name, value));
        let lines = |items: &[Json]| items.iter().map(|item| format!("  {},\n", inline(item))).collect::<String>();
        text += &match value {
            Json::Array(items) if line.len() > WIDTH || (items.len() > 1 && items.iter().any(Json::is_object)) => {
                format!("{} = [\n{}]\n", key(name), lines(items))
            }
            Json::Object(entries) if line.len() > WIDTH || name == "disks" || name == "metadata" => {
                entries.iter().map(|entry| format!("{}.{}\n", key(name), pair(entry))).collect()
            }
            _ => line + "\n",
        };
    }
    text
}

fn key(name: &str) -> String {
    TomlKeyBuilder::new(name).as_default().to_toml_key()
}

fn pair((name, value): (&String, &Json)) -> String {
    format!("{} = {}", key(name), inline(value))
}

fn inline(value: &Json) -> String {
    match value {
        Json::String(text) => TomlStringBuilder::new(text).as_basic().to_toml_value(),
        Json::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Json::Object(entries) => format!("{{ {} }}", entries.iter().map(pair).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}
