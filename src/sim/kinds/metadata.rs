//! How `yc` gathers an instance's metadata from its flags.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;

use crate::sim::command_line::CommandLine;
use crate::sim::error::Error;

const LARGEST_VALUE: usize = 256 * 1024;
const LARGEST_TOTAL: usize = 512 * 1024;

pub fn gather(line: &CommandLine) -> Result<BTreeMap<String, String>, Error> {
    let mut metadata = line.map("--metadata")?;
    metadata.values_mut().for_each(|value| *value = value.replace("\\n", "\n"));
    for (key, path) in line.map("--metadata-from-file")? {
        let mut text = String::new();
        let read = File::open(&path).and_then(|file| file.take(4 * LARGEST_VALUE as u64).read_to_string(&mut text));
        read.map_err(|error| Error::run(format!("open {path}: {error}")))?;
        metadata.insert(key, text);
    }
    if let Some(user_data) = metadata.get_mut("user-data") {
        *user_data = expand(user_data);
    }
    let total: usize = metadata.iter().map(|(key, value)| key.len() + value.len()).sum();
    if total >= LARGEST_TOTAL || metadata.values().any(|value| value.len() > LARGEST_VALUE) {
        return Err(Error::invalid("Metadata", "size limit exceeded"));
    }
    Ok(metadata)
}

/// `$NAME` and `${NAME}` become the caller's environment variable, or silently nothing. `$$` becomes `$`.
fn expand(mut text: &str) -> String {
    let mut expanded = String::new();
    while let Some((before, after)) = text.split_once('$') {
        expanded += before;
        let bare = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(after.len());
        let (name, rest) =
            after.strip_prefix('{').and_then(|inner| inner.split_once('}')).unwrap_or(after.split_at(bare));
        if name.is_empty() {
            expanded.push('$');
            text = after.strip_prefix('$').unwrap_or(after);
        } else {
            expanded.extend(std::env::var(name));
            text = rest;
        }
    }
    expanded + text
}
