//! The project's quotas at Nova, Cinder and Neutron. Octavia tells its limits but not their use, so it is left out.

use serde_json::Value as Json;

use super::api::Api;
use super::service::Service;
use super::wire::{escape, unreadable};
use crate::driver::{CloudError, Demand, Quota};
use crate::kinds::{address, disk, implied, instance, network, security_group, snapshot, subnet};
use crate::model::{Kind, Usage};

const NOVA: &str = "Nova";
const CINDER: &str = "Cinder";
const NEUTRON: &str = "Neutron";
/// The one that is in MiB.
const RAM: &str = "ram";

const COUNTS: [(Kind, &str, &str); 9] = [
    (instance::KIND, NOVA, "instances"),
    (disk::KIND, CINDER, "volumes"),
    (snapshot::KIND, CINDER, "snapshots"),
    (network::KIND, NEUTRON, "network"),
    (subnet::KIND, NEUTRON, "subnet"),
    (security_group::KIND, NEUTRON, "security_group"),
    (address::KIND, NEUTRON, "floatingip"),
    (implied::PORT, NEUTRON, "port"),
    (implied::ROUTER, NEUTRON, "router"),
];

pub fn demands(kind: Kind, Usage { capacity, products, .. }: &Usage) -> Vec<Demand> {
    let count = COUNTS.iter().find(|(counted, ..)| *counted == kind);
    let mut demands: Vec<_> = count.iter().map(|(_, service, quota)| Demand::count(service, *quota, 1.0)).collect();
    demands.extend([Demand::count(NOVA, "cores", capacity.cores), Demand::size(NOVA, RAM, capacity.memory_gib)]);
    for product in products.iter().filter(|_| [disk::KIND, snapshot::KIND].contains(&kind)) {
        let gib = product.quantity.unwrap_or(0.0);
        demands.push(Demand::size(CINDER, "gigabytes", gib));
        if let Some((_, volume_type)) = product.name.split_once('/') {
            demands.push(Demand::count(CINDER, format!("volumes_{volume_type}"), 1.0));
            demands.push(Demand::size(CINDER, format!("gigabytes_{volume_type}"), gib));
        }
    }
    demands
}

/// What is merely reserved is not counted: a run that was killed leaves its reservations for a while.
pub fn read(api: &Api<'_>, service: &str) -> Result<Vec<Quota>, CloudError> {
    let project = escape(api.project());
    let (service, path, set, used) = match service {
        NOVA => (Service::Nova, format!("/os-quota-sets/{project}/detail"), "quota_set", "in_use"),
        CINDER => (Service::Cinder, format!("/os-quota-sets/{project}?usage=true"), "quota_set", "in_use"),
        _ => (Service::Neutron, format!("/quotas/{project}/details"), "quota", "used"),
    };
    let reply = api.get(service, path)?;
    let entries = reply[set].as_object().into_iter().flatten();
    let quota = |(name, entry): (&String, &Json)| {
        let unit = if name == RAM { 1024.0 } else { 1.0 };
        Some(Quota { name: name.clone(), limit: entry["limit"].as_f64()? / unit, used: entry[used].as_f64()? / unit })
    };
    let mut quotas: Vec<_> = entries.filter_map(quota).collect();
    if quotas.is_empty() {
        return Err(unreadable("it tells of no quota's use"));
    }
    // -1 is no limit.
    quotas.retain(|quota| quota.limit >= 0.0);
    Ok(quotas)
}
