use std::time::Duration;

use super::api::Api;
use super::collection::IMAGES;
use super::service::Service;
use super::wire::{Fields as _, unreadable};
use super::{OpenStack, flavor, image};
use crate::driver::discovery::{Flavor, Image, Region, Zone};
use crate::driver::{CloudError, Discovery};

/// Nova and Cinder each have their own.
pub fn zones(api: &Api<'_>, service: Service) -> Result<Vec<Zone>, CloudError> {
    let reply = api
        .cloud
        .remember(&format!("zones of {service:?}"), || api.get(service, "/os-availability-zone".to_owned()))?;
    let zones = reply["availabilityZoneInfo"].as_array().ok_or_else(|| unreadable("it lists no zones"))?.iter();
    let region = Some(api.cloud.catalog.region.clone());
    Ok(zones
        .map(|it| Zone {
            name: it.text("zoneName").to_owned(),
            region: region.clone(),
            is_available: it["zoneState"]["available"] == true,
        })
        .collect())
}

impl Discovery for OpenStack {
    fn regions(&self, _: Duration) -> Result<Vec<Region>, CloudError> {
        Ok(self
            .catalog
            .regions
            .iter()
            .map(|name| Region { name: name.clone(), is_current: *name == self.catalog.region })
            .collect())
    }

    fn zones(&self, timeout: Duration) -> Result<Vec<Zone>, CloudError> {
        zones(&Api::new(self, timeout), Service::Nova)
    }

    fn flavors(&self, timeout: Duration) -> Result<Vec<Flavor>, CloudError> {
        let describe = |it: flavor::Flavor| Flavor {
            id: it.id,
            name: it.name,
            cores: it.cores as f64,
            memory_gib: it.memory_mib as f64 / 1024.0,
            disk_gib: Some(it.disk_gib as f64),
            gpus: it.gpus,
            gpu_model: it.gpu_model,
            ..Flavor::default()
        };
        Ok(flavor::all(&Api::new(self, timeout))?.into_iter().map(describe).collect())
    }

    fn images(&self, timeout: Duration) -> Result<Vec<Image>, CloudError> {
        let listed = Api::new(self, timeout).list(IMAGES, &[("status", "active")])?;
        let images = listed.iter().filter(|it| it["status"] == "active").map(|it| Image {
            id: it.text("id").to_owned(),
            name: it.text("name").to_owned(),
            family: it.optional("name").map(str::to_owned),
            os: it.optional("os_distro").map(|name| format!("{name} {}", it.text("os_version")).trim().to_owned()),
            min_disk_gib: Some(image::least_disk_gib(it)),
            created_at: it.created_at().map(|time| time.to_string()),
            is_public: it["visibility"] == "public",
        });
        Ok(images.collect())
    }
}
