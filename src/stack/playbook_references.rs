//! The files and roles that a playbook's text names, as far as that shows without running it.

use serde_saphyr::granit_parser::{Event, Parser};

#[derive(Debug, PartialEq)]
pub enum Reference {
    /// A relative one, of a file or a directory.
    Path(String),
    /// Text that counts if it happens to name a file.
    Guess(String),
    Role(String),
    /// One whose name only Ansible can work out.
    AnyFile,
    AnyRole,
}

/// Why it cannot be a playbook, as the end of a sentence.
pub fn check(text: &str) -> Result<(), String> {
    let mut is_a_list = None;
    for next in Parser::new_from_str(text) {
        match next {
            Ok((Event::SequenceStart { .. }, _)) => is_a_list = is_a_list.or(Some(true)),
            Ok((Event::MappingStart { .. } | Event::Scalar { .. }, _)) => is_a_list = is_a_list.or(Some(false)),
            Ok(_) => {}
            // Ansible's parser takes more than the standard allows, and has the last word before an apply.
            Err(_) if is_a_list == Some(true) => break,
            Err(error) => return Err(format!("is not YAML, at its line {}", error.marker().line())),
        }
    }
    let is_encrypted = text.starts_with("$ANSIBLE_VAULT");
    if is_a_list == Some(true) || is_encrypted { Ok(()) } else { Err("is not a list of plays".to_owned()) }
}

enum Level {
    List,
    /// With the key whose value is being read.
    Map(Option<String>),
}

pub fn in_yaml(text: &str) -> Vec<Reference> {
    let (mut found, mut levels) = (Vec::new(), Vec::new());
    for next in Parser::new_from_str(text) {
        let Ok((event, _)) = next else {
            found.extend(text.split_whitespace().filter_map(guess).chain([Reference::AnyFile, Reference::AnyRole]));
            break;
        };
        match event {
            Event::MappingStart { .. } => levels.push(Level::Map(None)),
            Event::SequenceStart { .. } => levels.push(Level::List),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                levels.pop();
                end_value(&mut levels);
            }
            Event::Alias { .. } => end_value(&mut levels),
            Event::Scalar { value, .. } => match levels.last_mut() {
                // A module may be named with its collection.
                Some(Level::Map(key @ None)) => *key = value.rsplit('.').next().map(str::to_owned),
                _ => {
                    let keys = levels
                        .iter()
                        .rev()
                        .filter_map(|it| if let Level::Map(key) = it { key.as_deref() } else { None });
                    found.extend(in_value(&keys.collect::<Vec<_>>(), value.trim()));
                    end_value(&mut levels);
                }
            },
            _ => {}
        }
    }
    found
}

fn end_value(levels: &mut [Level]) {
    if let Some(Level::Map(key)) = levels.last_mut() {
        *key = None;
    }
}

/// `keys` go from the value's own outwards.
fn in_value(keys: &[&str], value: &str) -> Vec<Reference> {
    let mut found = in_template(value);
    match keys {
        ["roles" | "dependencies", ..]
        | ["role" | "name", "roles" | "dependencies" | "include_role" | "import_role", ..] => found.push(role(value)),
        ["include_role" | "import_role", ..] => found.extend(argument(value, "name=").map(role)),
        ["src", "file" | "fetch" | "slurp" | "mount", ..] => {}
        ["script", ..] | ["cmd", "script", ..] => found.extend(path(first_word(value))),
        [
            "src" | "import_playbook" | "include_tasks" | "import_tasks" | "vars_files" | "with_file" | "with_fileglob",
            ..,
        ]
        | ["file" | "dir", "include_tasks" | "import_tasks" | "include_vars", ..] => found.extend(path(value)),
        ["include_vars", ..] => {
            found.extend(path(argument(value, "file=").or(argument(value, "dir=")).unwrap_or(value)))
        }
        ["copy" | "template" | "unarchive" | "synchronize", ..] => found.extend(argument(value, "src=").and_then(path)),
        _ if keys.iter().any(|key| *key == "loop" || key.starts_with("with_")) => found.extend(guess(value)),
        _ => {}
    }
    found
}

/// What a lookup, an include or an import quotes.
pub fn in_template(text: &str) -> Vec<Reference> {
    let reads_a_file = |line: &&str| {
        ["lookup(", "query(", " q("].iter().any(|call| line.contains(call))
            || (line.contains("{%") && ["include", "import", "extends"].iter().any(|tag| line.contains(tag)))
    };
    let lines = text.lines().filter(reads_a_file);
    lines.flat_map(|line| line.split(['\'', '"'])).filter_map(|it| guess(it.trim_start_matches('/'))).collect()
}

fn argument<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split_once(name).map(|(_, rest)| first_word(rest).trim_matches(['\'', '"']))
}

/// An expression's spaces end no word.
fn first_word(text: &str) -> &str {
    let is_outside = |at: &usize| text[..*at].rfind("{{") <= text[..*at].rfind("}}");
    &text[..text.match_indices(char::is_whitespace).map(|(at, _)| at).take(64).find(is_outside).unwrap_or(text.len())]
}

fn role(name: &str) -> Reference {
    if name.contains("{{") || name.is_empty() { Reference::AnyRole } else { Reference::Role(name.to_owned()) }
}

/// An absolute one may as well be on the guest.
fn is_relative(text: &str) -> bool {
    !text.is_empty() && text.len() < 1024 && !text.starts_with(['/', '~']) && !text.contains(['\n', '\0'])
}

fn guess(text: &str) -> Option<Reference> {
    is_relative(text).then(|| Reference::Guess(text.to_owned()))
}

fn path(text: &str) -> Option<Reference> {
    let text = match text.split_once("}}/") {
        Some((start, rest)) if start.trim_start_matches("{{").trim() == "playbook_dir" => rest,
        _ => text,
    };
    let Some(open) = text.find(['{', '*', '?']) else {
        return is_relative(text).then(|| Reference::Path(text.to_owned()));
    };
    match text[..open].rsplit_once('/').map(|(directory, _)| directory) {
        Some("." | "..") | None => Some(Reference::AnyFile),
        Some(directory) => is_relative(directory).then(|| Reference::Path(directory.to_owned())),
    }
}
