//! The quotas of the folder's cloud, from `yc quota-manager`.

use std::time::Duration;

use serde_json::Value as Json;

use super::codec::Request;
use super::{Yandex, reply};
use crate::driver::{CloudError, Demand, Quota, Reason};
use crate::kinds::{
    address, disk, dns_zone, image, instance, load_balancer, nat_gateway, network, route_table, security_group,
    service_account, snapshot, subnet, target_group,
};
use crate::model::{Kind, Usage};

/// It is younger than the rest, so its command tree says nothing of theirs.
pub const SERVICE: &str = "quota-manager";
const GIB: f64 = (1 << 30) as f64;

/// Each id starts with its service.
const COUNTS: [(Kind, &str); 14] = [
    (network::KIND, "vpc.networks.count"),
    (subnet::KIND, "vpc.subnets.count"),
    (security_group::KIND, "vpc.securityGroups.count"),
    (address::KIND, "vpc.externalStaticAddresses.count"),
    (nat_gateway::KIND, "vpc.gateways.count"),
    (route_table::KIND, "vpc.routeTables.count"),
    (disk::KIND, "compute.disks.count"),
    (instance::KIND, "compute.instances.count"),
    (snapshot::KIND, "compute.snapshots.count"),
    (image::KIND, "compute.images.count"),
    (target_group::KIND, "ylb.targetGroups.count"),
    (load_balancer::KIND, "ylb.networkLoadBalancers.count"),
    (dns_zone::KIND, "dns.zones.count"),
    (service_account::KIND, "iam.serviceAccounts.count"),
];

/// A cloud has each of these for the region, or for each zone with the zone after a further dot.
const ZONAL: [&str; 7] = [
    CORES,
    FAST_CORES,
    MEMORY,
    "compute.hddDisks.size",
    "compute.ssdDisks.size",
    "compute.ssdNonReplicatedDisks.size",
    "compute.ssdIOM3Disks.size",
];
const CORES: &str = "compute.instanceCores.count";
const FAST_CORES: &str = "compute.instanceHighFreqCores.count";
const MEMORY: &str = "compute.instanceMemory.size";
const DISKS: [(&str, &str); 4] = [
    ("disk/network-hdd", ZONAL[3]),
    ("disk/network-ssd", ZONAL[4]),
    ("disk/network-ssd-nonreplicated", ZONAL[5]),
    ("disk/network-ssd-io-m3", ZONAL[6]),
];

fn is_size(id: &str) -> bool {
    id.split('.').nth(2) == Some("size")
}

pub fn demands(kind: Kind, zone: Option<&str>, Usage { capacity, products, .. }: &Usage) -> Vec<Demand> {
    let is_fast = products.iter().any(|product| product.name.starts_with("cores/highfreq-"));
    let count = COUNTS.iter().find(|(counted, _)| *counted == kind).map(|(_, id)| (*id, 1.0));
    let space = DISKS.iter().find(|(name, _)| products.iter().any(|product| product.name == *name));
    // Whether a balancer's listeners share an address is not documented, and a need must not be overstated.
    let addresses = if kind == load_balancer::KIND { capacity.addresses.min(1.0) } else { capacity.addresses };
    let amounts = [
        (if is_fast { FAST_CORES } else { CORES }, capacity.cores),
        (MEMORY, capacity.memory_gib),
        ("vpc.externalAddresses.count", addresses),
    ];
    let all = count.into_iter().chain(amounts).chain(space.map(|(_, id)| (*id, capacity.disk_gib)));
    let in_both_forms = |(id, amount): (&'static str, f64)| {
        let service = id.split('.').next().unwrap_or(id);
        let zonal = zone.filter(|_| ZONAL.contains(&id)).map(|zone| format!("{id}.{zone}"));
        [id.to_owned()].into_iter().chain(zonal).map(move |quota| Demand {
            service,
            quota,
            amount,
            is_size: is_size(id),
        })
    };
    all.filter(|(_, amount)| *amount > 0.0).flat_map(in_both_forms).collect()
}

impl Yandex {
    pub(super) fn read_quotas(&self, service: &str, timeout: Duration) -> Result<Vec<Quota>, CloudError> {
        let cloud = self.cloud.get_or_init(|| self.cloud_of_folder(timeout)).clone()?;
        let request = Request::of([SERVICE, "quota-limit"], "list")
            .flag("--service", service)
            .flag("--resource-type", "resource-manager.cloud")
            .flag("--resource-id", cloud);
        let stdout = self.yc.read(&request, &self.folder, timeout).map_err(|error| match error.reason {
            Reason::Denied => {
                CloudError { message: "the login lacks `quota-manager.viewer` on the cloud".to_owned(), ..error }
            }
            _ => error,
        })?;
        decode(&reply::parse(&stdout)?)
    }
}

fn decode(json: &Json) -> Result<Vec<Quota>, CloudError> {
    let entries = match json["quota_limits"].as_array().or(json.as_array()) {
        Some(entries) => entries,
        None if json["resource"].is_object() && json["quota_limits"].is_null() => return Ok(Vec::new()),
        None => return Err(reply::unreadable("it holds no list of quotas")),
    };
    let number = |it: &Json| it.as_f64().or_else(|| it.as_str()?.parse().ok()).filter(|it: &f64| it.is_finite());
    let mut quotas = Vec::new();
    for entry in entries {
        let name = entry["quota_id"].as_str().ok_or_else(|| reply::unreadable("a quota has no id"))?;
        let figure = |key: &str| {
            let given = entry.get(key).filter(|it| !it.is_null());
            let read =
                given.map(|it| number(it).ok_or_else(|| reply::unreadable(format!("a quota's {key} is no number"))));
            read.transpose().map(|it| it.map(|it| if is_size(name) { it / GIB } else { it }))
        };
        let (limit, used) = (figure("limit")?.filter(|limit| *limit >= 0.0), figure("usage")?.unwrap_or(0.0));
        quotas.extend(limit.map(|limit| Quota { name: name.to_owned(), limit, used }));
    }
    // The zones' quotas take the place of the region's.
    let is_split = |id: &&str| quotas.iter().any(|it| it.name.strip_prefix(id).is_some_and(|it| it.starts_with('.')));
    let split: Vec<_> = ZONAL.into_iter().filter(is_split).collect();
    quotas.retain(|quota| !split.contains(&quota.name.as_str()));
    Ok(quotas)
}
