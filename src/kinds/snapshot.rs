use std::sync::Arc;

use super::grammar::Names;
use super::origin::Source;
use super::{Definition, Draft, disk};
use crate::model::{Fields, Kind, Spec, Usage};
use crate::source::Table;

pub const KIND: Kind = Kind { holds_data: true, ..Kind::new("snapshot", "compute") };
pub const DEFINITION: Definition = Definition { names: Names::WITH_UNDERSCORES, ..Definition::of(KIND, read) };

#[derive(Debug)]
pub struct Snapshot {
    pub disk: Option<Source>,
}

impl Spec for Snapshot {
    fn fields(&self) -> Fields {
        Fields::default().with_or_unknown("disk", self.disk.clone().map(|source| source.link))
    }

    fn usage(&self, _: &Fields) -> Usage {
        Usage::of(KIND.name, None)
    }

    fn inputs(&self) -> Vec<(&'static str, String)> {
        self.disk.iter().filter_map(Source::input).collect()
    }
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
    table.suggest_for("disk", &["source_disk", "source_disk_id"]);
    Arc::new(Snapshot { disk: table.require("disk", "\"data\"").and_then(|it| Source::read(it, disk::KIND, draft)) })
}
