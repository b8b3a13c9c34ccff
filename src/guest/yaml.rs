//! Writes data for Ansible, which would take text with braces for a template.

use serde_json::Value as Json;

pub fn document(value: &Json) -> String {
    let mut text = "---".to_owned();
    write(value, 0, &mut text);
    text
}

fn write(value: &Json, depth: usize, text: &mut String) {
    let members: Vec<_> = match value {
        Json::Object(entries) => entries.iter().map(|(key, value)| (format!("{}:", word(key)), value)).collect(),
        Json::Array(members) => members.iter().map(|member| ("-".to_owned(), member)).collect(),
        _ => Vec::new(),
    };
    *text += &if members.is_empty() { format!(" {}\n", scalar(value)) } else { "\n".to_owned() };
    for (lead, member) in members {
        *text += &("  ".repeat(depth) + &lead);
        write(member, depth + 1, text);
    }
}

fn scalar(value: &Json) -> String {
    match value {
        Json::String(text) if text.contains('{') || text.starts_with("#jinja2") => format!("!unsafe {}", word(text)),
        Json::String(text) => word(text),
        // YAML 1.1 takes `1e21` for text.
        Json::Number(number) if number.is_f64() => {
            let digits = number.as_f64().unwrap_or_default().to_string();
            if digits.contains('.') { digits } else { digits + ".0" }
        }
        other => other.to_string(),
    }
}

fn word(text: &str) -> String {
    const OF_OTHER_TYPES: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    if text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
        && !OF_OTHER_TYPES.contains(&text.to_ascii_lowercase().as_str())
    {
        return text.to_owned();
    }
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        _ if c.is_alphanumeric() => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
