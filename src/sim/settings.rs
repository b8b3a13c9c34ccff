//! What the environment says about how the simulated cloud behaves.

use std::collections::BTreeMap;
use std::env;

use super::error::Error;

const DEFAULT_TIME_SCALE: f64 = 0.02;
const ACTIVE_OPERATIONS: &str = "operations";
const DEFAULT_ACTIVE_OPERATIONS: usize = 15;

pub struct Settings {
    /// Durations are the real cloud's, times this.
    time_scale: f64,
    quotas: BTreeMap<String, usize>,
    /// Empty where every folder exists.
    folders: Vec<String>,
}

impl Settings {
    pub fn from_environment() -> Result<Self, Error> {
        let time_scale = match items("EARMARK_SIM_TIME_SCALE").as_slice() {
            [] => Some(DEFAULT_TIME_SCALE),
            [text] => text.parse().ok().filter(|scale| (0.0..=100.0).contains(scale)),
            _ => None,
        };
        let quota =
            |item: &String| item.split_once('=').and_then(|(name, most)| Some((name.to_owned(), most.parse().ok()?)));
        let quotas: Option<_> = items("EARMARK_SIM_QUOTAS").iter().map(quota).collect();
        Ok(Self {
            time_scale: time_scale
                .ok_or_else(|| Error::usage("EARMARK_SIM_TIME_SCALE takes a number from 0 to 100"))?,
            quotas: quotas.ok_or_else(|| Error::usage("EARMARK_SIM_QUOTAS takes pairs like vpc.networks.count=2"))?,
            folders: items("EARMARK_SIM_FOLDERS"),
        })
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

fn items(variable: &str) -> Vec<String> {
    let value = env::var(variable).unwrap_or_default();
    value.split(',').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
}
