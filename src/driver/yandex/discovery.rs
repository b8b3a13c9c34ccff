//! Zones and images come from `yc`. The cloud has no call for the shapes that it sells, so those come from the catalog.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Yandex;
use super::codec::Request;
use super::image::PUBLIC_IMAGES;
use super::paging::List;
use super::reply::{self, Int};
use crate::driver::discovery::{Flavor, Image, Region, Zone, no_such_region};
use crate::driver::{CloudError, Discovery};
use crate::kinds;

#[derive(Deserialize)]
struct ZoneReply {
    id: String,
    region_id: Option<String>,
    status: Option<String>,
}

#[derive(Deserialize)]
struct ImageReply {
    id: String,
    #[serde(default)]
    name: String,
    family: Option<String>,
    #[serde(default)]
    os: serde_json::Value,
    min_disk_size: Option<Int>,
    created_at: Option<String>,
    status: Option<String>,
}

impl Yandex {
    fn list_all<T: DeserializeOwned>(
        &self,
        noun: &'static str,
        folder: &str,
        timeout: Duration,
    ) -> Result<Vec<T>, CloudError> {
        let list = List { request: &|| Request::of(["compute", noun], "list"), wrapper: None, takes_page_token: false };
        let (items, gap) = self.list_folder(folder, &list, timeout);
        gap.map_or_else(|| items.parsed().map(|item| reply::read(&item?)).collect(), Err)
    }

    fn all_zones(&self, timeout: Duration) -> Result<Vec<Zone>, CloudError> {
        let zone = |it: ZoneReply| Zone {
            name: it.id,
            region: it.region_id,
            is_available: it.status.as_deref() == Some("UP"),
        };
        Ok(self.list_all("zone", &self.folder, timeout)?.into_iter().map(zone).collect())
    }
}

impl Discovery for Yandex {
    fn regions(&self, timeout: Duration) -> Result<Vec<Region>, CloudError> {
        let names: BTreeSet<_> = self.all_zones(timeout)?.into_iter().filter_map(|zone| zone.region).collect();
        Ok(Region::all(names, self.region.as_deref()))
    }

    fn zones(&self, timeout: Duration) -> Result<Vec<Zone>, CloudError> {
        let mut zones = self.all_zones(timeout)?;
        let Some(region) = &self.region else { return Ok(zones) };
        zones.retain(|zone| zone.region.as_ref() == Some(region));
        if zones.is_empty() { Err(no_such_region(region)) } else { Ok(zones) }
    }

    fn flavors(&self, _timeout: Duration) -> Result<Vec<Flavor>, CloudError> {
        let flavor = |(platform, fraction, cores, memory_gib): (&str, u64, u64, f64)| {
            let name = format!("{platform}-{cores}cores-{fraction}pct-{memory_gib}gib");
            let architecture = Some("amd64".to_owned());
            Flavor { id: name.clone(), name, cores: cores as f64, memory_gib, architecture, ..Flavor::default() }
        };
        Ok(kinds::shapes().into_iter().map(flavor).collect())
    }

    fn images(&self, timeout: Duration) -> Result<Vec<Image>, CloudError> {
        let mut images = Vec::new();
        for folder in BTreeSet::from([PUBLIC_IMAGES, &self.folder]) {
            let is_public = folder == PUBLIC_IMAGES;
            let listed: Vec<ImageReply> = self.list_all("image", folder, timeout)?;
            images.extend(listed.into_iter().filter(|it| it.status.as_deref() == Some("READY")).map(|it| Image {
                id: it.id,
                name: it.name,
                // `image_family` looks among the public images alone.
                family: it.family.filter(|family| is_public && !family.is_empty()),
                os: it.os["type"].as_str().map(str::to_ascii_lowercase),
                min_disk_gib: it.min_disk_size.map(|bytes| bytes.unsigned().div_ceil(1 << 30)),
                created_at: it.created_at,
                is_public,
            }));
        }
        Ok(images)
    }
}
