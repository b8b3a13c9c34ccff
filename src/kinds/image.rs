use std::sync::Arc;

use super::grammar::Names;
use super::origin::{self, IMAGE_FAMILY, IMAGE_ID};
use super::{Definition, Draft, disk, grammar, snapshot};
use crate::model::{Fields, Key, Kind, Link, Spec, Usage, Value};
use crate::source::Table;

pub const KIND: Kind = Kind { holds_data: true, ..Kind::new("image", "compute") };
pub const DEFINITION: Definition = Definition { names: Names::WITH_UNDERSCORES, ..Definition::of(KIND, read) };

pub const SOURCES: [&str; 4] = [disk::KIND.name, snapshot::KIND.name, IMAGE_FAMILY, IMAGE_ID];

#[derive(Debug)]
pub struct Image {
    /// The cloud never tells it, so a live image has one only if earmark recorded it.
    pub source: Option<Origin>,
    /// The family that this image joins.
    pub family: Option<String>,
}

#[derive(Debug)]
pub enum Origin {
    /// A disk or a snapshot.
    Resource(Key),
    Family(String),
    Id(String),
}

impl Origin {
    /// From the input that [`Spec::inputs`] recorded under one of [`SOURCES`].
    pub fn recorded(field: &str, input: &str) -> Self {
        match super::by_name(field) {
            Some(definition) => Self::Resource(definition.kind.key(input)),
            None if field == IMAGE_FAMILY => Self::Family(input.to_owned()),
            None => Self::Id(input.to_owned()),
        }
    }

    fn input(&self) -> (&'static str, String) {
        match self {
            Self::Resource(key) => (key.kind.name, key.name.clone()),
            Self::Family(family) => (IMAGE_FAMILY, family.clone()),
            Self::Id(id) => (IMAGE_ID, id.clone()),
        }
    }
}

impl Spec for Image {
    fn fields(&self) -> Fields {
        let fields = Fields::default().with_some("family", self.family.clone());
        match &self.source {
            None => SOURCES.iter().fold(fields, |fields, name| fields.with(name, Value::Unknown)),
            Some(Origin::Resource(key)) => fields.with(key.kind.name, Link::Resource(key.clone())),
            Some(origin) => fields.with(origin.input().0, origin.input().1),
        }
    }

    fn usage(&self, _: &Fields) -> Usage {
        Usage::of(KIND.name, None)
    }

    fn inputs(&self) -> Vec<(&'static str, String)> {
        self.source.iter().map(Origin::input).collect()
    }
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
    let given = table.either(&SOURCES);
    if given.is_none() {
        table.report_missing("disk", "say what it is made from: a `disk`, a `snapshot`, `image_family` or `image_id`");
    }
    let source = given.and_then(|item| match super::by_name(item.key) {
        Some(definition) => draft.refer(item, definition.kind).map(Origin::Resource),
        None if item.key == IMAGE_FAMILY => origin::read_family(item, draft.dialect()).map(Origin::Family),
        None => grammar::cloud_id(item).map(Origin::Id),
    });
    table.suggest_for(IMAGE_FAMILY, &["source_family"]);
    Arc::new(Image { source, family: table.get("family").and_then(|item| origin::read_family(item, draft.dialect())) })
}
