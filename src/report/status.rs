//! Each resource of a stack, with its live state and addresses.

use serde_json::{Value as Json, json};

use super::text::{STRONG, line};
use super::{Place, Report, Rows, conflicts_json};
use crate::model::{Key, Object, PRIVATE_IP, PUBLIC_IP, Stack};
use crate::plan::Bindings;

const COLUMNS: [&str; 8] = ["resource", "status", "role", "id", "name", "zone", PRIVATE_IP, PUBLIC_IP];

pub struct StatusReport<'a> {
    pub stack: &'a Stack,
    pub place: &'a Place,
    pub bindings: &'a Bindings<'a>,
}

impl StatusReport<'_> {
    fn records(&self) -> Vec<[Option<String>; COLUMNS.len()]> {
        let Bindings { live, undeclared, twins, leaving, .. } = self.bindings;
        let existing = self.stack.existing.iter().map(|existing| (&existing.key, "existing"));
        let owned = self.stack.resources.iter().map(|resource| (&resource.key, "owned"));
        let declared = existing.chain(owned).map(|(key, role)| record(key, role, live.get(key).copied()));
        let extras = [(undeclared, "undeclared"), (twins, "twin"), (leaving, "owned")];
        let extras = extras
            .into_iter()
            .flat_map(|(objects, role)| objects.iter().map(move |(key, it)| record(key, role, Some(it))));
        declared.chain(extras).collect()
    }
}

fn record(key: &Key, role: &str, object: Option<&Object>) -> [Option<String>; COLUMNS.len()] {
    let fact = |name| object.and_then(|object| object.facts.get(name).cloned());
    [
        Some(key.to_string()),
        Some(object.map_or("missing".to_owned(), |object| object.status.to_string())),
        Some(role.to_owned()),
        object.map(|object| object.id.clone()),
        object.map(|object| object.name.clone()),
        object.and_then(|object| object.zone.clone()),
        fact(PRIVATE_IP),
        fact(PUBLIC_IP),
    ]
}

impl Report for StatusReport<'_> {
    fn text(&self) -> String {
        line(STRONG, format!("Stack {} in {}", self.stack.identity, self.place))
            + "\n"
            + &self.rows().to_text(&["name"])
    }

    fn json(&self) -> Json {
        let resources = self.records().into_iter().map(|record| COLUMNS.into_iter().zip(record).collect::<Json>());
        json!({
            "stack": self.place.stack_json(&self.stack.identity),
            "searched": self.place.kind_names(),
            "resources": resources.collect::<Json>(),
            "conflicts": conflicts_json(&self.bindings.conflicts),
        })
    }

    fn rows(&self) -> Rows {
        let cells = self.records().into_iter().map(|record| record.map(Option::unwrap_or_default).into());
        Rows { header: &COLUMNS, cells: cells.collect() }
    }
}
