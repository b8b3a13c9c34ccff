//! What the environment says about how the simulated cloud behaves.

use std::collections::BTreeMap;

use super::error::Error;
use super::fault::Rule;
use super::reading::{READINGS, Reading};

const DEFAULT_TIME_SCALE: f64 = 0.02;
const ACTIVE_OPERATIONS: &str = "operations";
const DEFAULT_ACTIVE_OPERATIONS: usize = 15;

pub struct Settings {
    /// Durations are the real cloud's, times this.
    time_scale: f64,
    quotas: BTreeMap<String, usize>,
    /// Empty where every folder exists.
    pub(super) folders: Vec<String>,
    pub(super) faults: Vec<Rule>,
    readings: Vec<Reading>,
}

#[derive(Debug, thiserror::Error)]
#[error("{variable} cannot hold \"{item}\": {why}")]
pub struct SettingError {
    variable: &'static str,
    item: String,
    why: String,
}

impl From<SettingError> for Error {
    fn from(error: SettingError) -> Self {
        Self::usage(error)
    }
}

impl Settings {
    /// `variable` gives the value of an environment variable.
    pub fn parse(variable: impl Fn(&str) -> Option<String>) -> Result<Self, SettingError> {
        let time_scale = |text: &str| {
            text.parse()
                .ok()
                .filter(|it| (0.0..=100.0).contains(it))
                .ok_or("it takes a number from 0 to 100".to_owned())
        };
        let quota = |item: &str| {
            let pair = item.split_once('=').and_then(|(name, most)| Some((name.to_owned(), most.parse().ok()?)));
            pair.ok_or("it takes pairs like vpc.networks.count=2".to_owned())
        };
        let reading = |item: &str| {
            let known = READINGS.iter().find(|(name, _)| name.eq_ignore_ascii_case(item)).map(|(_, reading)| *reading);
            known.ok_or_else(|| format!("it takes {}", READINGS.iter().map(|it| it.0).collect::<Vec<_>>().join(", ")))
        };
        let with_point = |name: &str| variable(name).map(|text| text.replace(',', "."));
        Ok(Self {
            time_scale: items(with_point, "EARMARK_SIM_TIME_SCALE", time_scale)?.pop().unwrap_or(DEFAULT_TIME_SCALE),
            quotas: items(&variable, "EARMARK_SIM_QUOTAS", quota)?.into_iter().collect(),
            folders: items(&variable, "EARMARK_SIM_FOLDERS", |id| Ok(id.to_owned()))?,
            faults: items(&variable, "EARMARK_SIM_FAULTS", Rule::parse)?,
            readings: items(&variable, "EARMARK_SIM_READINGS", reading)?,
        })
    }

    pub fn reads(&self, reading: Reading) -> bool {
        self.readings.contains(&reading)
    }

    pub fn milliseconds(&self, real_seconds: f64) -> i64 {
        (real_seconds * self.time_scale * 1000.0) as i64
    }

    pub fn quota(&self, name: &str) -> usize {
        self.quotas.get(name).copied().unwrap_or(usize::MAX)
    }

    pub fn most_active_operations(&self) -> usize {
        self.quotas.get(ACTIVE_OPERATIONS).copied().unwrap_or(DEFAULT_ACTIVE_OPERATIONS)
    }

    pub fn has_folder(&self, id: &str) -> bool {
        self.folders.is_empty() || self.folders.iter().any(|folder| folder == id)
    }
}

fn items<T>(
    value_of: impl Fn(&str) -> Option<String>,
    variable: &'static str,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, SettingError> {
    let value = value_of(variable).unwrap_or_default();
    let items = value.split(',').map(str::trim).filter(|item| !item.is_empty());
    items.map(|item| parse(item).map_err(|why| SettingError { variable, item: item.to_owned(), why })).collect()
}
