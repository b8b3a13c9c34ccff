//! The call `discover`.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::External;
use crate::driver::discovery::{Flavor, Image, Region, Zone};
use crate::driver::{CloudError, Discovery};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Offers {
    regions: Vec<String>,
    zones: Vec<String>,
    flavors: Vec<Size>,
    images: Vec<System>,
}

#[derive(Deserialize)]
struct Size {
    name: String,
    cores: f64,
    memory_gib: f64,
    disk_gib: Option<f64>,
}

#[derive(Deserialize)]
struct System {
    id: String,
    name: String,
    family: Option<String>,
}

impl External {
    fn offers(&self, timeout: Duration) -> Result<Offers, CloudError> {
        self.require(self.manifest.has_discovery, "discovery")?;
        self.ask("discover", json!({}), timeout)
    }
}

impl Discovery for External {
    fn regions(&self, timeout: Duration) -> Result<Vec<Region>, CloudError> {
        Ok(Region::all(self.offers(timeout)?.regions.into_iter().collect(), None))
    }

    fn zones(&self, timeout: Duration) -> Result<Vec<Zone>, CloudError> {
        Ok(self
            .offers(timeout)?
            .zones
            .into_iter()
            .map(|name| Zone { name, region: None, is_available: true })
            .collect())
    }

    fn flavors(&self, timeout: Duration) -> Result<Vec<Flavor>, CloudError> {
        let flavor = |Size { name, cores, memory_gib, disk_gib }| Flavor {
            id: String::clone(&name),
            name,
            cores,
            memory_gib,
            disk_gib,
            ..Flavor::default()
        };
        Ok(self.offers(timeout)?.flavors.into_iter().map(flavor).collect())
    }

    fn images(&self, timeout: Duration) -> Result<Vec<Image>, CloudError> {
        let image = |System { id, name, family }| Image { id, name, family, is_public: true, ..Image::default() };
        Ok(self.offers(timeout)?.images.into_iter().map(image).collect())
    }
}
