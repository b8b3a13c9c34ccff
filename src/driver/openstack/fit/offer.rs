//! What the cloud has, as far as a stack's settings depend on it.

use std::collections::HashMap;

use serde_json::Value as Json;

use crate::driver::CloudError;
use crate::driver::openstack::api::Api;
use crate::driver::openstack::collection::GROUPS;
use crate::driver::openstack::flavor::{self, Flavor};
use crate::driver::openstack::service::Service;
use crate::driver::openstack::wire::Fields as _;
use crate::driver::openstack::{discovery, instance, security_group};
use crate::kinds::disk::Disk;
use crate::kinds::instance::{FLAVOR, Instance};
use crate::model::{Claim, Key, Stack, ZONE};

/// Each list is read only if the stack needs it.
#[derive(Default)]
pub struct Offer {
    pub flavors: Vec<Flavor>,
    /// Of the stack's servers, by name.
    pub live_flavors: HashMap<Key, String>,
    pub server_zones: Vec<String>,
    pub volume_zones: Vec<String>,
    pub volume_types: Vec<String>,
    pub default_group: Option<String>,
    pub takes_hostnames: bool,
}

impl Offer {
    pub fn read(api: &Api<'_>, stack: &Stack) -> Result<Self, CloudError> {
        const WITH_HOSTNAMES: u32 = 90;
        let instances: Vec<_> = stack.resources.iter().filter_map(|it| it.spec.downcast::<Instance>()).collect();
        let disks: Vec<_> = stack.resources.iter().filter_map(|it| it.spec.downcast::<Disk>()).collect();
        let has_zones = stack.resources.iter().any(|it| it.zone_name().is_some() || it.pending.get(ZONE).is_some());
        let zones = |service| discovery::zones(api, service).map(|all| all.into_iter().map(|zone| zone.name).collect());
        let mut offer = Self::default();
        if !instances.is_empty() {
            offer.flavors = flavor::all(api)?;
            offer.takes_hostnames = api.microversion(Service::Nova)? >= Some(WITH_HOSTNAMES);
        }
        if instances.iter().any(|it| it.shape.flavor.is_none()) {
            for server in instance::CODEC.list(api, &[])? {
                let Claim::Ours(key) = server.claim(&stack.identity, api.project()) else { continue };
                offer.live_flavors.extend(server.fields.text(FLAVOR).map(|name| (key, name.to_owned())));
            }
        }
        if has_zones && instances.len() + disks.len() > 0 {
            (offer.server_zones, offer.volume_zones) = (zones(Service::Nova)?, zones(Service::Cinder)?);
        }
        if disks.iter().any(|disk| disk.disk_type.is_some())
            || stack.resources.iter().any(|it| it.pending.get("type").is_some())
        {
            let types = api.pages(Service::Cinder, "/types", "volume_types", &[])?;
            offer.volume_types = types.iter().map(|it| it.text("name").to_owned()).collect();
        }
        if instances.iter().flat_map(|it| &it.interfaces).any(|it| it.security_groups.is_empty()) {
            let groups = api.list(GROUPS, &[("project_id", api.project()), ("name", security_group::DEFAULT)])?;
            let is_default = |it: &&Json| it["name"] == security_group::DEFAULT;
            offer.default_group = groups.iter().find(is_default).map(|it| it.text("id").to_owned());
        }
        Ok(offer)
    }
}
