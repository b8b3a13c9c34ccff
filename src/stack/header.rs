//! `format` and `[stack]`.

use crate::kinds::{self, grammar};
use crate::model::{Identity, Labels, is_slug, slug};
use crate::source::{Item, Table};

const FORMAT: u64 = 1;

/// Whose the stack is, and where it lives.
#[derive(Debug)]
pub struct Header {
    pub identity: Identity,
    pub provider: Option<String>,
    pub scope: Option<String>,
}

/// What `[stack]` hands down to resources.
#[derive(Default)]
pub struct Defaults {
    pub zone: Option<Option<String>>,
    pub labels: Labels,
}

/// Passes over the defaults, so that a mistake in one cannot keep a stack from being destroyed.
pub fn read(root: &mut Table<'_>) -> Header {
    read_table(root, |_, _| Defaults::default()).0
}

pub fn read_with_defaults(root: &mut Table<'_>) -> (Header, Defaults) {
    read_table(root, |zone, labels| {
        let mut defaults = Defaults { zone: zone.map(kinds::read_zone), labels: Labels::new() };
        labels.into_iter().for_each(|item| grammar::add_labels(item, &mut defaults.labels));
        defaults
    })
}

fn read_table(
    root: &mut Table<'_>,
    read_defaults: fn(Option<Item<'_>>, Option<Item<'_>>) -> Defaults,
) -> (Header, Defaults) {
    if let Some(item) = root.get("format")
        && let Some(format) = item.positive_integer().filter(|format| *format != FORMAT)
    {
        item.error(format!("this version of earmark reads format {FORMAT}, not {format}"), "upgrade earmark");
    }
    let item = root.get("stack");
    if item.is_none() {
        let fix = "start the file with `[stack]`, and under it `project = \"...\"` and `name = \"...\"`";
        root.diagnostics.error(root.span, "the file has no [stack]", fix);
    }
    let Some(mut table) = item.and_then(|item| item.table()) else {
        let identity = Identity { project: String::new(), stack: String::new(), owner: String::new() };
        return (Header { identity, provider: None, scope: None }, Defaults::default());
    };

    let project = table.require("project", "\"shop\"").and_then(read_identity_part).unwrap_or_default();
    let stack = table.require("name", "\"staging\"").and_then(read_identity_part).unwrap_or_default();
    let owner = table.get("owner").and_then(read_identity_part).unwrap_or_else(|| project.clone());
    let header = Header {
        identity: Identity { project, stack, owner },
        provider: table.get("provider").and_then(|item| item.keyword()),
        scope: table.get("scope").and_then(grammar::cloud_id),
    };
    let defaults = read_defaults(table.get("zone"), table.get("labels"));
    table.suggest_for("labels", &["tags"]);
    table.suggest_for("scope", &["folder", "folder_id"]);
    table.reserve(&["ttl"]);
    table.finish("[stack]");
    (header, defaults)
}

fn read_identity_part(item: Item<'_>) -> Option<String> {
    let text = item.text()?;
    let Some(part) = slug(text) else {
        return item.reject(format!("`{}` is empty", item.key), "give it a value: it says whose the stack is");
    };
    let lower = text.to_ascii_lowercase();
    if lower != text && is_slug(&lower) {
        item.warn(
            format!("letter case counts here: \"{text}\" is labelled `{part}`, and is not the same as \"{lower}\""),
            "write it in lower case, unless the stack was already applied this way",
        );
    }
    Some(part)
}
