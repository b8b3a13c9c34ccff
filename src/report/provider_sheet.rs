//! All about one provider: its settings, what its driver can do, and the stacks that live there.

use jiff::Timestamp;
use serde_json::{Value as Json, json};

use super::providers::settings;
use super::records::{Records, cell};
use super::text::{CAUTION, PLAIN, STRONG, count, line};
use super::{Report, Rows};
use crate::model::{Capability, Identity};
use crate::provider::{Provider, fleet_view};

const DISCOVERY: [&str; 4] = ["regions", "zones", "flavors", "images"];

pub struct Holding {
    pub scope: String,
    pub identity: Identity,
    pub objects: usize,
    /// When the last of its objects expires, if they all do.
    pub expires_at: Option<Timestamp>,
}

#[derive(Default)]
pub struct Holdings {
    /// Those that were searched.
    pub scopes: Vec<String>,
    pub stacks: Vec<Holding>,
    pub is_complete: bool,
}

pub struct ProviderSheet<'a> {
    pub provider: &'a Provider,
    pub capabilities: &'a [Capability],
    /// `None` where the cloud was not asked.
    pub holdings: Option<&'a Holdings>,
}

impl ProviderSheet<'_> {
    /// Those that are set.
    fn settings(&self) -> Vec<(String, String)> {
        let mut all = settings(self.provider);
        // They have a table of their own.
        all["host"].take();
        let allocations = all["allocation"].take();
        let allocations = allocations.as_object().into_iter().flatten().map(|(project, limits)| {
            let limits = Some(cell(limits)).filter(|text| !text.is_empty()).unwrap_or("no limits".to_owned());
            ("allocation".to_owned(), format!("{project} ({limits})"))
        });
        let shown = all.as_object().into_iter().flatten().filter(|(_, value)| **value != json!(false));
        shown
            .map(|(key, value)| (key.clone(), cell(value)))
            .filter(|(_, value)| !value.is_empty())
            .chain(allocations)
            .collect()
    }

    fn kinds(&self) -> Records {
        let record = |it: &Capability| {
            json!([it.kind.name, it.kind.service, it.unique_names, it.restart_fields, it.replace_fields])
        };
        Records {
            header: &["kind", "service", "unique_names", "restart_fields", "replace_fields"],
            values: self.capabilities.iter().map(record).collect(),
        }
    }

    fn stacks(&self) -> Records {
        let record = |Holding { scope, identity: it, objects, expires_at }: &Holding| {
            json!([scope, it.project, it.stack, it.owner, objects, expires_at.map(|time| time.to_string())])
        };
        Records {
            header: &["scope", "project", "stack", "owner", "objects", "expires_at"],
            values: self.holdings.iter().flat_map(|holdings| &holdings.stacks).map(record).collect(),
        }
    }

    fn stacks_text(&self, holdings: &Holdings) -> String {
        let (found, table) = (count(holdings.stacks.len(), "stack"), self.stacks().text(&[]));
        let footer = if holdings.is_complete {
            line(PLAIN, format!("{found} in {}.", holdings.scopes.join(", ")))
        } else {
            line(CAUTION, format!("{found}, and there may be more: the listing is incomplete."))
        };
        format!("\n{table}{}{footer}", if table.is_empty() { "" } else { "\n" })
    }
}

impl Report for ProviderSheet<'_> {
    fn text(&self) -> String {
        let driver = self.provider.driver;
        let mut text = line(STRONG, format!("Provider {}", self.provider.name));
        text.extend(self.settings().iter().skip(1).map(|(key, value)| line(PLAIN, format!("  {key:<17} {value}"))));
        text += "\n";
        let hosts =
            Records { header: fleet_view::COLUMNS, values: fleet_view::rows(&self.provider.settings.fleet.hosts) };
        text.extend((!hosts.values.is_empty()).then(|| hosts.text(&[]) + "\n"));
        if !driver.is_full() {
            return text + &line(PLAIN, format!("The {driver} driver does discovery only, and holds no stacks."));
        }
        let discovers = driver.has_discovery().then(|| format!("discovers {}, and ", DISCOVERY.join(", ")));
        text += &line(PLAIN, format!("The {driver} driver {}has these kinds:", discovers.unwrap_or_default()));
        text += "\n";
        text += &self.kinds().text(&["restart_fields", "replace_fields"]);
        text.extend(self.holdings.map(|holdings| self.stacks_text(holdings)));
        text
    }

    fn json(&self) -> Json {
        let discovery = if self.provider.driver.has_discovery() { &DISCOVERY[..] } else { &[] };
        json!({
            "provider": settings(self.provider),
            "capabilities": { "holds_stacks": self.provider.driver.is_full(), "discovery": discovery, "kinds": self.kinds().json() },
            "complete": self.holdings.is_some_and(|holdings| holdings.is_complete),
            "stacks": self.stacks().json(),
        })
    }

    fn rows(&self) -> Rows {
        let kinds = self.capabilities.iter().map(|it| ("kind".to_owned(), it.kind.to_string()));
        let stacks = self.holdings.iter().flat_map(|holdings| &holdings.stacks).map(
            |Holding { scope, identity: it, .. }| {
                ("stack".to_owned(), format!("{scope}/{}/{}/{}", it.project, it.stack, it.owner))
            },
        );
        let hosts = self.provider.settings.fleet.hosts.iter().map(|it| ("host".to_owned(), it.name.clone()));
        let cells = self
            .settings()
            .into_iter()
            .chain(hosts)
            .chain(kinds)
            .chain(stacks)
            .map(|(field, value)| vec![field, value]);
        Rows { header: &["field", "value"], cells: cells.collect() }
    }
}
