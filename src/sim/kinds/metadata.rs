//! How `yc` gathers an instance's metadata from its flags.

use std::collections::BTreeMap;

use crate::sim::error::Error;
use crate::sim::reading::Reading;
use crate::sim::session::Session;

const LARGEST_VALUE: usize = 256 * 1024;
const LARGEST_TOTAL: usize = 512 * 1024;

pub fn gather(session: &Session<'_>) -> Result<BTreeMap<String, String>, Error> {
    let line = session.line;
    let mut metadata = line.map("--metadata")?;
    metadata.values_mut().for_each(|value| *value = value.replace("\\n", "\n"));
    for (key, path) in line.map("--metadata-from-file")? {
        metadata.insert(key, line.file(&path)?);
    }
    if let Some(user_data) = metadata.get_mut("user-data") {
        *user_data = expand(user_data, session.settings.reads(Reading::NarrowDollars));
    }
    let total: usize = metadata.iter().map(|(key, value)| key.len() + value.len()).sum();
    if total >= LARGEST_TOTAL || metadata.values().any(|value| value.len() > LARGEST_VALUE) {
        return Err(Error::invalid("Metadata", "size limit exceeded"));
    }
    Ok(metadata)
}

/// `$NAME` and `${NAME}` become the caller's environment variable, or silently nothing. `$$` becomes `$`;
/// if `is_narrow`, only before a letter, which is all that the documentation shows.
fn expand(mut text: &str, is_narrow: bool) -> String {
    let mut expanded = String::new();
    while let Some((before, after)) = text.split_once('$') {
        expanded += before;
        let bare = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(after.len());
        let (name, rest) =
            after.strip_prefix('{').and_then(|inner| inner.split_once('}')).unwrap_or(after.split_at(bare));
        if name.is_empty() {
            expanded.push('$');
            let escaped = after.strip_prefix('$');
            text = escaped.filter(|rest| !is_narrow || rest.starts_with(char::is_alphabetic)).unwrap_or(after);
        } else {
            expanded.extend(std::env::var(name));
            text = rest;
        }
    }
    expanded + text
}
