//! Drivers: the list, an install, a removal, and a new one.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::records::Records;
use super::text::{CAUTION, PLAIN, count, line, shell_command};
use super::{Report, Rows};
use crate::driver::manifest::Manifest;
use crate::provider::installed::Pin;
use crate::provider::{self, DriverName};

const COLUMNS: &[&str] = &["name", "version", "state", "source", "path", "commit", "registry", "checksum"];

pub struct DriverEntry {
    pub name: String,
    /// `None` where its manifest cannot be read.
    pub driver: Option<DriverName>,
    pub pin: Option<Pin>,
    pub damage: Option<provider::Error>,
}

impl DriverEntry {
    pub(super) fn json(&self) -> Json {
        let state = match (&self.damage, &self.pin) {
            (Some(_), _) => "damaged",
            (None, Some(_)) => "installed",
            (None, None) => "built-in",
        };
        summary(&self.name, Some(state), self.pin.as_ref())
    }
}

fn summary(name: &str, state: Option<&str>, pin: Option<&Pin>) -> Json {
    let pin = json!(pin);
    let value = |column| match column {
        "name" => json!(name),
        "state" => json!(state),
        _ => pin[column].clone(),
    };
    COLUMNS.iter().map(|column| (*column, value(*column))).collect()
}

fn records(summaries: impl Iterator<Item = Json>) -> Records {
    let record = |all: Json| COLUMNS.iter().map(|column| all[column].clone()).collect();
    Records { header: COLUMNS, values: summaries.map(record).collect() }
}

pub struct DriverList<'a> {
    pub entries: &'a [DriverEntry],
    pub directory: Option<PathBuf>,
}

impl DriverList<'_> {
    fn records(&self) -> Records {
        records(self.entries.iter().map(DriverEntry::json))
    }
}

impl Report for DriverList<'_> {
    fn text(&self) -> String {
        let installed =
            count(self.entries.iter().filter(|it| it.pin.is_some() || it.damage.is_some()).count(), "driver");
        let directory = self.directory.as_deref().unwrap_or(Path::new("drivers")).display();
        self.records().text(&["path", "commit", "registry", "checksum"])
            + "\n"
            + &line(PLAIN, format!("{installed} in {directory}; the rest are built in."))
    }

    fn json(&self) -> Json {
        json!({ "directory": self.directory.as_ref().map(|it| it.to_string_lossy()), "drivers": self.records().json() })
    }

    fn rows(&self) -> Rows {
        self.records().rows()
    }
}

pub struct DriverInstall<'a> {
    pub manifest: &'a Manifest,
    pub pin: &'a Pin,
    pub replaced: Option<&'a Pin>,
    pub is_dry_run: bool,
}

impl DriverInstall<'_> {
    fn summary(&self) -> Json {
        summary(self.manifest.name, (!self.is_dry_run).then_some("installed"), Some(self.pin))
    }
}

impl Report for DriverInstall<'_> {
    fn text(&self) -> String {
        let (name, pin) = (self.manifest.name, self.pin);
        let verb = if self.is_dry_run { "Would install" } else { "Installed" };
        let before = self.replaced.map(|old| match old.checksum == pin.checksum {
            true => ", which was already pinned".to_owned(),
            false => format!(" in place of {}", old.version),
        });
        let mut text = line(PLAIN, format!("{verb} driver {name} {}{}.", pin.version, before.unwrap_or_default()));
        let (summary, inherited) = (self.summary(), self.manifest.environment.join(", "));
        let details = COLUMNS[3..].iter().filter_map(|key| Some((*key, summary[key].as_str()?)));
        for (key, value) in details.chain((!inherited.is_empty()).then_some(("inherits", inherited.as_str()))) {
            text += &line(PLAIN, format!("  {key:<9} {value}"));
        }
        if self.replaced.is_none() && !self.is_dry_run {
            let required = self.manifest.settings.iter().filter(|it| it.is_required);
            let flags =
                required.map(|it| format!(" --setting{} {}=...", if it.is_secret { "-env" } else { "" }, it.name));
            let flags: String = flags.collect();
            text += &line(PLAIN, format!("Use it with: earmark provider add NAME --driver {name}{flags}"));
        }
        text
    }

    fn json(&self) -> Json {
        let outcome = if self.is_dry_run { "skipped" } else { "done" };
        json!({ "driver": self.summary(), "replaced": self.replaced, "outcome": outcome })
    }

    fn rows(&self) -> Rows {
        records([self.summary()].into_iter()).rows()
    }
}

pub struct DriverRemoval<'a> {
    pub name: &'a str,
    /// The providers that still name it.
    pub stranded: &'a [String],
}

impl Report for DriverRemoval<'_> {
    fn text(&self) -> String {
        let stranded =
            format!("Until it is installed again, these providers cannot work: {}", self.stranded.join(", "));
        let stranded = (!self.stranded.is_empty()).then(|| line(CAUTION, stranded));
        line(PLAIN, format!("Removed driver {}.", self.name)) + &stranded.unwrap_or_default()
    }

    fn json(&self) -> Json {
        json!({ "driver": { "name": self.name }, "providers": self.stranded, "outcome": "done" })
    }

    fn rows(&self) -> Rows {
        Rows { header: &["driver", "providers"], cells: vec![vec![self.name.to_owned(), self.stranded.join(",")]] }
    }
}

pub struct NewDriver<'a> {
    pub name: &'a str,
    pub directory: &'a Path,
    pub files: &'a [&'a str],
}

impl Report for NewDriver<'_> {
    fn text(&self) -> String {
        let (name, directory) = (self.name, self.directory.display().to_string());
        [
            format!("Wrote {} to {directory}. Try it with:", self.files.join(", ")),
            format!("  earmark driver install {}", shell_command(&[directory])),
            format!("  earmark provider add {name} --driver {name} --setting directory={name}-objects"),
            format!("  earmark driver test {name}"),
        ]
        .map(|text| line(PLAIN, text))
        .concat()
    }

    fn json(&self) -> Json {
        let directory = self.directory.to_string_lossy();
        json!({ "driver": { "name": self.name }, "directory": directory, "files": self.files, "outcome": "done" })
    }

    fn rows(&self) -> Rows {
        let cells = self.files.iter().map(|file| vec![self.directory.join(file).display().to_string()]);
        Rows { header: &["file"], cells: cells.collect() }
    }
}
