//! Reads one `[kind.name]` table: the keys that every kind shares, and what a kind's reader refers to.

use std::path::{Path, PathBuf};

use super::{Body, Declaration, Definition, Draw, Reference, catalog, grammar};
use crate::model::{Agreement, Identity, Key, Kind, Labels, Resource, Selector, ZONE, Zone, is_slug};
use crate::source::{Content, Item, Table, suggestion};

/// What `[stack]` and the file's location give to every resource.
pub struct Surroundings<'a> {
    pub identity: &'a Identity,
    pub labels: &'a Labels,
    /// `Some(None)` where `[stack]` has a zone that was refused.
    pub zone: Option<Option<&'a str>>,
    pub directory: &'a Path,
}

/// What a kind's reader learns beside its spec.
pub struct Draft<'a> {
    pub key: Key,
    pub draw: Option<Draw>,
    surroundings: &'a Surroundings<'a>,
    protect: bool,
    zone: Option<Zone>,
    /// For an inline resource, whose zone is its parent's.
    inherits_zone: bool,
    references: Vec<Reference>,
    agreements: Vec<Agreement>,
    children: Vec<Declaration>,
}

impl<'a> Draft<'a> {
    fn new(key: Key, surroundings: &'a Surroundings<'a>) -> Self {
        Self {
            key,
            draw: None,
            surroundings,
            protect: false,
            zone: None,
            inherits_zone: false,
            references: Vec::new(),
            agreements: Vec::new(),
            children: Vec::new(),
        }
    }

    /// Reads a reference by logical name. `kind.name` is taken too.
    pub fn refer(&mut self, item: Item<'_>, kind: Kind) -> Option<Key> {
        let text = item.keyword()?;
        let key = match text.split_once('.') {
            None => kind.key(text),
            Some((prefix, name)) if prefix == kind.name => kind.key(name),
            Some(_) => {
                let message = format!("`{}` takes the name of a `[{kind}.NAME]`, not \"{text}\"", item.key);
                return item.reject(message, "write the NAME of one in this file");
            }
        };
        self.references.push(Reference { to: key.clone(), span: item.span().clone(), exclusive: false });
        Some(key)
    }

    /// As [`Self::refer`], for a target that serves one user, in that user's zone.
    pub fn occupy(&mut self, item: Item<'_>, kind: Kind) -> Option<Key> {
        let key = self.refer(item, kind)?;
        self.references.last_mut()?.exclusive = true;
        self.agree(ZONE, self.key.clone(), key.clone());
        Some(key)
    }

    /// Declares a resource that is written inside this one, and shares its zone and protection.
    pub fn inline(&mut self, definition: &Definition, suffix: &str, item: Item<'_>) -> Key {
        let key = definition.kind.key(format!("{}-{suffix}", self.key.name));
        if is_slug(&self.key.name) && key.name.len() > grammar::LONGEST_NAME {
            item.key_error(format!("this becomes {key}, whose name is over 63 characters"), "choose shorter names");
        }
        let mut child = Draft::new(key.clone(), self.surroundings);
        (child.protect, child.zone, child.inherits_zone) = (self.protect, self.zone.clone(), true);
        self.children.extend(child.read(definition, item));
        self.references.push(Reference { to: key.clone(), span: item.key_span.clone(), exclusive: true });
        self.agree(ZONE, self.key.clone(), key.clone());
        key
    }

    /// Requires that `target`, which this resource refers to, has the same `field` as `other`.
    pub fn agree(&mut self, field: &'static str, other: Key, target: Key) {
        self.agreements.push(Agreement { field, between: [other, target] });
    }

    /// Reads `zone`, which defaults to the stack's.
    pub fn read_zone(&mut self, table: &mut Table<'_>) {
        match (table.get(ZONE), self.surroundings.zone) {
            (Some(item), _) => self.zone = catalog::read_zone(item).map(Zone::Named),
            (None, _) if self.inherits_zone => {}
            (None, Some(zone)) => self.zone = zone.map(|name| Zone::Named(name.to_owned())),
            (None, None) => table.report_missing(ZONE, "add `zone = \"ru-central1-a\"` here, or once under [stack]"),
        }
    }

    /// Reads `zone`, which defaults to that of `host` and must equal it.
    pub fn read_zone_within(&mut self, table: &mut Table<'_>, host: Option<&Key>) {
        self.zone = match table.get(ZONE) {
            Some(item) => catalog::read_zone(item).map(Zone::Named),
            None => host.cloned().map(Zone::Of),
        };
        if let Some(host) = host {
            self.agree(ZONE, self.key.clone(), host.clone());
        }
    }

    /// A path as written in the file: relative to it, or under `~`.
    pub fn read_path(&self, item: Item<'_>) -> Option<PathBuf> {
        let written = item.text()?;
        // Messages quote a path, and this may be a secret.
        if grammar::is_content(written) {
            let message = format!("`{}` takes the path of a file, not its content", item.key);
            return item.reject(message, "move the text to a file beside the stack file, and give its name");
        }
        Some(match (written.strip_prefix("~/"), dirs::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => self.surroundings.directory.join(written),
        })
    }

    /// The declaration itself, then those of its inline resources.
    fn read(mut self, definition: &Definition, item: Item<'_>) -> Vec<Declaration> {
        let mut value_spans = Vec::new();
        let body = item.table().map_or(Body::Invalid, |table| {
            value_spans.extend(table.items().map(|item| (item.key.to_owned(), item.span().clone())));
            match table.peek("existing") {
                Some(existing) => read_existing(existing, &table).map_or(Body::Invalid, Body::Existing),
                None => Body::Owned(Box::new(self.read_owned(definition, table))),
            }
        });
        let span = item.key_span.clone();
        let Self { key, references, draw, mut children, .. } = self;
        children.insert(0, Declaration { key, span, body, references, draw, value_spans });
        children
    }

    fn read_owned(&mut self, definition: &Definition, mut table: Table<'_>) -> Resource {
        match table.get("protect").and_then(|item| Some((item, item.boolean()?))) {
            Some((item, false)) if self.protect => item.error(
                "what is written inside a protected resource is protected too",
                "remove this, or declare it in a table of its own",
            ),
            Some((_, protect)) => self.protect = protect,
            None => {}
        }
        let spec = (definition.read)(&mut table, self);
        let mut uses: Vec<_> = self.references.iter().map(|reference| reference.to.clone()).collect();
        uses.sort();
        uses.dedup();

        let name = table.get("name").and_then(grammar::cloud_name);
        let description = table.get("description").and_then(grammar::description);
        let mut labels = self.surroundings.labels.clone();
        if let Some(item) = table.get("labels") {
            grammar::add_labels(item, &mut labels);
        }
        let listed = table.get("depends_on").and_then(|item| item.list()).unwrap_or_default();
        let depends_on = listed.into_iter().filter_map(|item| self.refer_to_any(item)).collect();
        table.get("existing");
        table.suggest_for("labels", &["tags"]);
        table.reserve(&["count", "for_each", "when", "renamed_from"]);
        table.finish(&self.key.to_string());

        Resource {
            key: self.key.clone(),
            name: name.unwrap_or_else(|| self.surroundings.identity.default_name(&self.key.name)),
            description: description.unwrap_or_default(),
            labels,
            protect: self.protect,
            zone: self.zone.clone(),
            spec,
            uses,
            depends_on,
            agreements: std::mem::take(&mut self.agreements),
        }
    }

    fn refer_to_any(&mut self, item: Item<'_>) -> Option<Key> {
        let text = item.keyword()?;
        let Some((kind, _)) = text.split_once('.') else {
            return item.reject(format!("\"{text}\" does not say its kind"), "write `kind.name`, as in \"disk.data\"");
        };
        match super::by_name(kind) {
            Some(definition) => self.refer(item, definition.kind),
            None => item.reject(format!("unknown kind `{kind}`"), suggestion(kind, &super::names())),
        }
    }
}

/// Reads the `[kind.name]` table in `item`.
pub fn declare(definition: &Definition, item: Item<'_>, surroundings: &Surroundings<'_>) -> Vec<Declaration> {
    if !matches!(item.content(), Content::Table(_) | Content::List(_)) {
        let kind = definition.kind;
        item.key_error(format!("`{}` belongs to no {kind}", item.key), format!("name the table: `[{kind}.main]`"));
        return Vec::new();
    }
    if !is_slug(item.key) {
        item.key_error(
            format!("`{}` cannot be a resource's name", item.key),
            "use up to 63 of a-z, 0-9, `-` and `_`, starting with a letter or a digit",
        );
    }
    // References ignore case, so a capital here draws the one error above and no more.
    Draft::new(definition.kind.key(item.key.to_ascii_lowercase()), surroundings).read(definition, item)
}

fn read_existing(item: Item<'_>, resource: &Table<'_>) -> Option<Selector> {
    for other in resource.items().filter(|other| other.key != item.key) {
        other.key_error(
            format!("`{}` cannot stand beside `existing`", other.key),
            "remove it: an existing object is read, never changed",
        );
    }
    if !matches!(item.content(), Content::Table(_)) {
        return item.reject("`existing` takes a table", "write `{ name = \"...\" }` or `{ id = \"...\" }`");
    }
    let mut table = item.table()?;
    let given = table.either(&["id", "name"]);
    if given.is_none() {
        table.report_missing("name", "write `{ name = \"...\" }` or `{ id = \"...\" }`");
    }
    table.finish("`existing`");
    let given = given?;
    match (given.key, given.text()?) {
        ("id", _) => grammar::cloud_id(given).map(Selector::Id),
        (_, "") => given.reject("the name is empty", "give the object's name, or its `id`"),
        (_, name) => Some(Selector::Name(name.to_owned())),
    }
}
