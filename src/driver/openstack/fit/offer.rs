//! What the cloud has, as far as a stack's settings depend on it.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value as Json;

use crate::driver::openstack::api::Api;
use crate::driver::openstack::collection::GROUPS;
use crate::driver::openstack::flavor::{self, Flavor};
use crate::driver::openstack::service::Service;
use crate::driver::openstack::wire::Fields as _;
use crate::driver::openstack::{codec, discovery, image, instance, network, security_group};
use crate::driver::{CloudError, Reason};
use crate::kinds::disk::{self, Disk};
use crate::kinds::instance::{FLAVOR, Instance};
use crate::kinds::network::Network;
use crate::kinds::{address, implied};
use crate::model::{Claim, Flaw, Identity, Key, Resource, Stack, ZONE};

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

/// What would fail a create halfway through an apply. An object that is there already needs none of it.
pub fn check_against_the_cloud(
    api: &Api<'_>,
    identity: &Identity,
    all: &[Resource],
) -> Result<Vec<(Key, Flaw)>, CloudError> {
    let flaw = |error: CloudError| Flaw::new(error.message, error.remedy.unwrap_or_default());
    let (mut lacks, mut images) = (Vec::new(), BTreeMap::new());
    for resource in all {
        for wanted in image::prerequisites(resource) {
            if !images.contains_key(&wanted) {
                images.insert(wanted.clone(), image::resolve(api, &wanted)?);
            }
            let found = images[&wanted].as_ref().ok_or_else(|| flaw(image::missing(&wanted)));
            lacks.extend(found.and_then(|image| check_size(resource, image)).err().map(|flaw| (resource, flaw)));
        }
        let vlan = resource.spec.downcast::<Network>().and_then(|it| it.vlan.as_ref());
        if let Some(vlan) = vlan.filter(|it| it.id.is_none() && network::ranges(api, &it.physical_network).is_empty()) {
            let message =
                format!("the provider has no VLAN range on the physical network \"{}\"", vlan.physical_network);
            lacks.push((resource, Flaw::new(message, "add one to its `vlan_ranges`, or set `vlan_id`")));
        }
        if [implied::ROUTER, address::KIND].contains(&resource.key.kind) {
            match network::external(api) {
                Err(error) if error.reason == Reason::Invalid => lacks.push((resource, flaw(error))),
                result => _ = result?,
            }
        }
    }
    let mut live = HashMap::new();
    for (Resource { key, .. }, _) in &lacks {
        if !live.contains_key(&key.kind) {
            live.insert(key.kind, codec(key.kind)?.list(api, &[])?);
        }
    }
    let is_there = |resource: &Resource| {
        let mut keys = resource.renamed_from.iter().chain([&resource.key]).cloned().map(Claim::Ours);
        keys.any(|claim| live[&resource.key.kind].iter().any(|it| it.claim(identity, api.project()) == claim))
    };
    Ok(lacks.iter().filter(|(it, _)| !is_there(it)).map(|(it, flaw)| (it.key.clone(), flaw.clone())).collect())
}

fn check_size(resource: &Resource, image: &Json) -> Result<(), Flaw> {
    let least = image::least_disk_gib(image);
    match resource.spec.downcast::<Disk>().and_then(|it| it.size).filter(|_| resource.key.kind == disk::KIND) {
        Some(bytes) if bytes >> 30 < least => {
            Err(Flaw::new(format!("its image needs {least} GiB"), "raise `size_gib`, or leave it out"))
        }
        _ => Ok(()),
    }
}
