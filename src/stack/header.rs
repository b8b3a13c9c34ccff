//! `format` and `[stack]`.

use std::time::Duration;

use jiff::{Span, SpanRelativeTo};

use super::Inputs;
use super::expand::{Expander, Reading};
use crate::expr::Sight;
use crate::kinds::{self, Dialect, grammar};
use crate::model::{Identity, Labels, is_slug, slug};
use crate::source::{Content, Item, Node, Table};

const FORMAT: u64 = 1;
const DEFAULTS: [&str; 3] = ["zone", "labels", "ttl"];

/// Whose the stack is, and where it lives.
#[derive(Debug)]
pub struct Header {
    pub identity: Identity,
    pub provider: Option<String>,
    pub scope: Option<String>,
    /// The names of the secret variables.
    pub secrets: Vec<String>,
}

impl Header {
    pub fn of(identity: Identity) -> Self {
        Self { identity, provider: None, scope: None, secrets: Vec::new() }
    }
}

/// What `[stack]` says of the resources.
#[derive(Default)]
pub struct Defaults {
    pub dialect: Dialect,
    pub zone: Option<Option<String>>,
    pub labels: Labels,
    pub ttl: Option<Duration>,
}

/// Passes over the defaults, so that a mistake in one cannot keep a stack from being destroyed.
pub fn read(root: &mut Table<'_>, reading: &Reading<'_>) -> Header {
    read_table(root, reading, &DEFAULTS, &Inputs::default()).0
}

pub fn read_with_defaults(root: &mut Table<'_>, reading: &Reading<'_>, inputs: &Inputs) -> (Header, Defaults) {
    read_table(root, reading, &[], inputs)
}

fn expand(item: Item<'_>, reading: &Reading<'_>, passed_over: &[&str]) -> Option<Node> {
    let mut node = item.node.clone();
    if let Content::Table(entries) = &mut node.content {
        entries.retain(|entry| !passed_over.contains(&entry.key.as_str()));
    }
    Expander { reading, sight: &Sight::Blind("[stack]"), each: None }.data(&node)
}

fn read_table(
    root: &mut Table<'_>,
    reading: &Reading<'_>,
    passed_over: &[&str],
    inputs: &Inputs,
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
    let expanded = item.and_then(|item| expand(item, reading, passed_over));
    let Some(mut table) = item.zip(expanded.as_ref()).and_then(|(item, it)| item.rewritten(item.key, it).table())
    else {
        let identity = Identity { project: String::new(), stack: String::new(), owner: String::new() };
        return (Header::of(identity), Defaults { dialect: inputs.dialect(None), ..Defaults::default() });
    };

    let project = table.require("project", "\"shop\"").and_then(read_identity_part).unwrap_or_default();
    let stack = table.require("name", "\"staging\"").and_then(read_identity_part).unwrap_or_default();
    let owner = table.get("owner").and_then(read_identity_part).unwrap_or_else(|| project.clone());
    let header = Header {
        provider: table.get("provider").and_then(|item| item.keyword()),
        scope: table.get("scope").and_then(grammar::cloud_id),
        ..Header::of(inputs.identity.clone().unwrap_or(Identity { project, stack, owner }))
    };
    let [zone, labels, ttl] = DEFAULTS.map(|key| table.get(key));
    let dialect = inputs.dialect(header.provider.as_deref());
    let zone = zone.map(|item| kinds::read_zone(item, &dialect)).or(dialect.zone.clone().map(Some));
    let mut defaults = Defaults { dialect, zone, labels: Labels::new(), ttl: ttl.and_then(read_ttl) };
    labels.into_iter().for_each(|item| grammar::add_labels(item, &mut defaults.labels));
    table.suggest_for("labels", &["tags"]);
    table.suggest_for("scope", &["folder", "folder_id"]);
    table.suggest_for("ttl", &["expires", "expiry", "lifetime"]);
    table.finish("[stack]");
    (header, defaults)
}

fn read_ttl(item: Item<'_>) -> Option<Duration> {
    const FIX: &str = "write it with its unit, as in `ttl = \"4h\"`; leave it out for a stack that never expires";
    if !matches!(item.readable()?.content(), Content::Text(_)) {
        return item.reject("`ttl` needs a unit", FIX);
    }
    parse_ttl(item.text()?).map_or_else(|why| item.reject(format!("`ttl` cannot be read: {why}"), FIX), Some)
}

/// A day is 24 hours, and a week seven days.
pub fn parse_ttl(text: &str) -> Result<Duration, &'static str> {
    const LONGEST: Duration = Duration::from_secs(3650 * 24 * 3600);
    let span: Option<Span> = text.trim().to_ascii_lowercase().parse().ok();
    let duration = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok());
    let duration = duration.and_then(|duration| Duration::try_from(duration).ok());
    let duration = duration.filter(|duration| (Duration::from_secs(1)..=LONGEST).contains(duration));
    duration.ok_or("it takes a time like 90m, 4h or 1d12h, from 1s to 3650d")
}

fn read_identity_part(item: Item<'_>) -> Option<String> {
    let text = item.text()?;
    let Some(part) = slug(text) else {
        return item.reject(format!("`{}` is empty", item.key), "give it a value: it says whose the stack is");
    };
    let lower = text.to_ascii_lowercase();
    // What a variable gives, such as a branch name, is not the file's to mend.
    if lower != text && is_slug(&lower) && !item.node.is_computed {
        item.warn(
            format!("letter case counts here: \"{text}\" is labelled `{part}`, and is not the same as \"{lower}\""),
            "write it in lower case, unless the stack was already applied this way",
        );
    }
    Some(part)
}
