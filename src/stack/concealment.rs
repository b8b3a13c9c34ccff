//! Keeps secrets out of the excerpts that diagnostics show. Blanking keeps every byte's offset.

use std::collections::HashMap;

use crate::kinds::{find_private_key, grammar::is_content};
use crate::source::{Content, Entry, Node, Span, closest};

/// Tables of kinds and of resources hold no secret, whatever their names.
const SETTINGS_DEPTH: usize = 2;
const FOR_A_GUEST: [&str; 4] = ["metadata", "user_data", "cloud_init", "ssh_public_key"];

pub fn blank(text: &mut String, span: &Span) {
    let Some(secret) = text.get(span.clone()) else { return };
    let keep = |byte| if matches!(byte, b'\n' | b'"' | b'\'') { char::from(byte) } else { '*' };
    let stars: String = secret.bytes().map(keep).collect();
    text.replace_range(span.clone(), &stars);
}

/// Done before parsing, so that no message, whatever it is about, can quote a key.
pub fn blank_private_keys(text: &mut String) -> Vec<Span> {
    const MOST_KEYS: usize = 16;
    let mut found = Vec::new();
    while let Some(mut key) = find_private_key(text) {
        if found.len() == MOST_KEYS {
            key.end = text.len();
        }
        blank(text, &key);
        found.push(key);
    }
    found
}

/// After a syntax error nothing tells for sure which default is a secret's, so if any may be, none is shown.
pub fn blank_variables(text: &mut String) {
    let (mut values, mut is_within, mut start) = (Vec::new(), false, 0);
    for line in text.split_inclusive('\n') {
        let words = line.trim_start_matches(['[', ' ', '\t', '"', '\'']);
        let (is_header, names_them) = (line.trim_start().starts_with('['), words.starts_with("variables"));
        is_within = if is_header && !line.contains(',') { names_them } else { is_within };
        if (is_within || names_them) && !(is_header && names_them) {
            let key = line
                .find(|c: char| !c.is_ascii_alphanumeric() && !" _.".contains(c))
                .filter(|&at| line[at..].starts_with('='));
            values.push((start + key.map_or(0, |at| at + 1)..start + line.len(), line.to_ascii_lowercase()));
        }
        start += line.len();
    }
    if values.iter().any(|(_, line)| line.contains("secr") || line.contains("sensitive")) {
        values.iter().for_each(|(span, _)| blank(text, span));
    }
}

/// The defaults of secret variables and the values that are meant for a guest, even where the key is misspelt.
/// In file order.
pub fn secret_values(root: &Node) -> Vec<Span> {
    let (mut found, mut verdicts) = (Vec::new(), HashMap::new());
    let mut pending = vec![(root, 0, false)];
    while let Some((node, depth, is_secret)) = pending.pop() {
        match &node.content {
            Content::Table(entries) => {
                let is_declared_secret = depth == SETTINGS_DEPTH && entries.iter().any(declares_secret);
                pending.extend(entries.iter().map(|entry| {
                    let is_its_value = is_declared_secret && !is_about_a_variable(entry);
                    let is_for_a_guest = depth >= SETTINGS_DEPTH && holds_secret(entry, &mut verdicts);
                    (&entry.node, depth + 1, is_secret || is_its_value || is_for_a_guest)
                }))
            }
            Content::List(nodes) => pending.extend(nodes.iter().map(|node| (node, depth, is_secret))),
            _ => found.extend(is_secret.then(|| node.span.clone())),
        }
    }
    found.sort_by_key(|span| span.start);
    found
}

fn declares_secret(Entry { key, node, .. }: &Entry) -> bool {
    key.starts_with(['s', 'S'])
        && !matches!(node.content, Content::Bool(false))
        && ["secret", "sensitive"].iter().any(|word| strsim::osa_distance(&key.to_ascii_lowercase(), word) <= 2)
}

fn is_about_a_variable(entry: &Entry) -> bool {
    declares_secret(entry) || matches!(entry.key.as_str(), "type" | "required" | "description")
}

/// Telling a misspelling is slow, and a large file has the same few keys throughout.
fn holds_secret<'a>(Entry { key, node, .. }: &'a Entry, verdicts: &mut HashMap<&'a str, bool>) -> bool {
    match (key.as_str(), &node.content) {
        ("user_data_file" | "user_data_template" | "user_data_sha256" | "ssh_public_key_file", Content::Text(text)) => {
            is_content(text)
        }
        ("ssh_username", _) => false,
        _ => *verdicts.entry(key).or_insert_with(|| closest(key, FOR_A_GUEST).is_some()),
    }
}
