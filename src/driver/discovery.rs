//! What a cloud offers. Every driver answers this, whether or not it can hold a stack.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{CloudError, Reason};

/// Each answer is whole, or an error.
pub trait Discovery {
    fn regions(&self, timeout: Duration) -> Result<Vec<Region>, CloudError>;
    fn zones(&self, timeout: Duration) -> Result<Vec<Zone>, CloudError>;
    fn flavors(&self, timeout: Duration) -> Result<Vec<Flavor>, CloudError>;
    /// Those that a disk can be made from.
    fn images(&self, timeout: Duration) -> Result<Vec<Image>, CloudError>;
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Region {
    pub name: String,
    /// The provider works in this one.
    pub is_current: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Zone {
    pub name: String,
    pub region: Option<String>,
    pub is_available: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Flavor {
    pub id: String,
    pub name: String,
    pub cores: f64,
    pub memory_gib: f64,
    pub disk_gib: Option<f64>,
    pub gpus: u64,
    pub gpu_model: Option<String>,
    pub architecture: Option<String>,
    /// Empty where the cloud does not tell.
    pub zones: Vec<String>,
    /// How many machines there are of it, and how many of those take work, where the cloud tells.
    pub machines: Option<u64>,
    pub usable_machines: Option<u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Image {
    pub id: String,
    pub name: String,
    /// What `image_family` finds it by.
    pub family: Option<String>,
    pub os: Option<String>,
    pub min_disk_gib: Option<u64>,
    /// In RFC 3339.
    pub created_at: Option<String>,
    pub is_public: bool,
}

impl Region {
    /// Where the provider names none, an only region is the current one.
    pub fn all(names: BTreeSet<String>, chosen: Option<&str>) -> Vec<Self> {
        let is_alone = names.len() == 1;
        names.into_iter().map(|name| Self { is_current: chosen.map_or(is_alone, |it| it == name), name }).collect()
    }
}

pub fn no_such_region(name: &str) -> CloudError {
    CloudError::new(Reason::Invalid, format!("there is no region \"{name}\""))
        .with_remedy("`earmark discover regions` shows those that there are")
}
