//! The hosts' sizes, as flavors. There are no regions, zones or images.

use std::collections::BTreeMap;
use std::time::Duration;

use super::OnPrem;
use super::fleet::{Host, Size};
use super::record::Slot;
use super::survey::Survey;
use crate::driver::discovery::{Flavor, Image, Region, Zone};
use crate::driver::{CloudError, Discovery};

impl Discovery for OnPrem {
    fn regions(&self, _: Duration) -> Result<Vec<Region>, CloudError> {
        Ok(Vec::new())
    }

    fn zones(&self, _: Duration) -> Result<Vec<Zone>, CloudError> {
        Ok(Vec::new())
    }

    /// A machine is usable if it has just been seen free.
    fn flavors(&self, timeout: Duration) -> Result<Vec<Flavor>, CloudError> {
        let (survey, mut flavors) = (Survey::take(&self.stores, timeout), BTreeMap::new());
        for (position, host) in self.fleet.hosts.iter().enumerate() {
            let is_free = survey.states.get(&position).is_some_and(|state| state.is_free(Slot::Instance));
            let flavor = flavors.entry(&host.flavor).or_insert_with(|| flavor_of(host));
            *flavor.machines.get_or_insert(0) += 1;
            *flavor.usable_machines.get_or_insert(0) += u64::from(is_free);
        }
        Ok(flavors.into_values().collect())
    }

    fn images(&self, _: Duration) -> Result<Vec<Image>, CloudError> {
        Ok(Vec::new())
    }
}

fn flavor_of(host: &Host) -> Flavor {
    let Size { cores, memory_gib, disk_gib } = host.size;
    Flavor { id: host.flavor.clone(), name: host.flavor.clone(), cores, memory_gib, disk_gib, ..Flavor::default() }
}
