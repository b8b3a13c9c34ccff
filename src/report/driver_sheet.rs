//! All about one driver: its pin, and what its manifest says.

use serde_json::{Value as Json, json};

use super::records::{Records, cell};
use super::text::{PLAIN, STRONG, line};
use super::{DriverEntry, Report, Rows};
use crate::driver::manifest::Manifest;
use crate::model::Capability;
use crate::provider::DriverName;

pub struct DriverSheet<'a> {
    pub entry: &'a DriverEntry,
    pub capabilities: &'a [Capability],
    /// Those of providers.toml that use it. `None` where that cannot be read.
    pub providers: Option<Vec<String>>,
}

impl DriverSheet<'_> {
    fn manifest(&self) -> Option<&'static Manifest> {
        self.entry.driver?.manifest()
    }

    fn head(&self) -> Json {
        let (mut head, manifest) = (self.entry.json(), self.manifest());
        let switches = manifest.map(|it| {
            let all =
                [("discovery", it.has_discovery), ("console", it.has_console), ("address_hooks", it.has_address_hooks)];
            all.into_iter().filter_map(|(name, is_on)| is_on.then_some(name)).collect::<Json>()
        });
        let installed = if let Some(DriverName::External(it)) = self.entry.driver { Some(it) } else { None };
        head["description"] = json!(manifest.map(|it| &it.description));
        head["directory"] = json!(installed.map(|it| it.directory.to_string_lossy()));
        head["executable"] = json!(installed.map(|it| it.manifest.executable.to_string_lossy()));
        head["environment"] = json!(manifest.map(|it| &it.environment));
        head["capabilities"] = json!(switches);
        head["playbooks"] = manifest.iter().flat_map(|it| &it.playbooks).map(|it| it.name.as_str()).collect();
        head["providers"] = json!(self.providers);
        head
    }

    /// Those that are set.
    fn head_cells(&self) -> Vec<(String, String)> {
        let head = self.head();
        let cells = head.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), cell(value)));
        cells.filter(|(_, value)| !value.is_empty()).collect()
    }

    fn settings(&self) -> Records {
        let settings = self.manifest().into_iter().flat_map(|it| &it.settings);
        let values = settings
            .map(|it| json!([it.name, it.form.word(), it.is_required, it.is_secret, it.default, it.description]));
        Records {
            header: &["setting", "type", "required", "secret", "default", "description"],
            values: values.collect(),
        }
    }

    fn kinds(&self) -> Records {
        let record = |Capability { kind, unique_names, .. }: &Capability| {
            let facts = self.manifest().and_then(|it| it.describe(*kind)).map(|it| &it.facts);
            json!([kind.name, kind.service, kind.holds_data, unique_names, facts])
        };
        let header = &["kind", "service", "holds_data", "unique_names", "facts"];
        Records { header, values: self.capabilities.iter().map(record).collect() }
    }

    fn fields(&self) -> Records {
        let kinds = self.capabilities.iter().filter_map(|it| self.manifest()?.describe(it.kind));
        let fields = kinds.flat_map(|kind| kind.fields.iter().map(|field| (kind.kind.name, field)));
        let values = fields.map(|(kind, it)| {
            json!([
                kind,
                it.name,
                it.form.word(),
                it.change.word(),
                it.is_required,
                it.is_secret,
                it.default,
                it.description
            ])
        });
        let header = &["kind", "field", "type", "change", "required", "secret", "default", "description"];
        Records { header, values: values.collect() }
    }
}

impl Report for DriverSheet<'_> {
    fn text(&self) -> String {
        let mut text = line(STRONG, format!("Driver {}", self.entry.name));
        text.extend(self.head_cells().iter().skip(1).map(|(key, value)| line(PLAIN, format!("  {key:<13} {value}"))));
        let tables = [self.settings(), self.kinds(), self.fields()].map(|records| records.text(&[]));
        text.extend(tables.iter().filter(|table| !table.is_empty()).map(|table| format!("\n{table}")));
        text
    }

    fn json(&self) -> Json {
        let mut driver = self.head();
        driver["settings"] = self.settings().json();
        driver["kinds"] = self.kinds().json();
        driver["fields"] = self.fields().json();
        json!({ "driver": driver })
    }

    fn rows(&self) -> Rows {
        let settings = self.manifest().into_iter().flat_map(|it| &it.settings).map(|it| ("setting", it.name));
        let kinds = self.capabilities.iter().map(|it| ("kind", it.kind.name));
        let named = settings.chain(kinds).map(|(field, name)| (field.to_owned(), name.to_owned()));
        let cells = self.head_cells().into_iter().chain(named).map(|(field, value)| vec![field, value]);
        Rows { header: &["field", "value"], cells: cells.collect() }
    }
}
