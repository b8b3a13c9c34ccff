//! Quotas, which hold for the whole cloud. Only those that the settings name exist.

use serde_json::{Value as Json, json};

use super::cloud::{Cloud, number};
use super::error::{Code, Error};
use super::kinds;
use super::kinds::folder::CLOUD_ID;
use super::session::Session;
use super::settings::Settings;

pub const NOUN: &str = "quota-limit";
const CLOUD_TYPE: &str = "resource-manager.cloud";

/// For a quota that sums something up. Those of `compute` may end in a zone.
fn amount_in_use(cloud: &Cloud, id: &str) -> Option<u64> {
    let (name, zone) = id.match_indices('.').nth(2).map_or((id, None), |(at, _)| (&id[..at], Some(&id[at + 1..])));
    let all = |noun| cloud.of_noun(noun).filter(move |it| zone.is_none_or(|zone| it["zone_id"] == zone));
    let cores = |is_fast: bool| {
        let instances = all("instance").filter(|it| (it["platform_id"] == "highfreq-v3") == is_fast);
        instances.map(|it| number(&it["resources"]["cores"])).sum()
    };
    let disks = |of_type: &str| all("disk").filter(|it| it["type_id"] == of_type).map(|it| number(&it["size"])).sum();
    Some(match name {
        "compute.instanceCores.count" => cores(false),
        "compute.instanceHighFreqCores.count" => cores(true),
        "compute.instanceMemory.size" => all("instance").map(|it| number(&it["resources"]["memory"])).sum(),
        "compute.hddDisks.size" => disks("network-hdd"),
        "compute.ssdDisks.size" => disks("network-ssd"),
        "compute.ssdNonReplicatedDisks.size" => disks("network-ssd-nonreplicated"),
        "compute.ssdIOM3Disks.size" => disks("network-ssd-io-m3"),
        "vpc.externalAddresses.count" => all("address").count() as u64,
        _ => return None,
    })
}

/// A dynamic address is no static one.
pub fn objects_in_use(cloud: &Cloud, kind: &kinds::Kind) -> usize {
    cloud.of_kind(kind).filter(|body| body["reserved"] != false).count()
}

/// Makes a change, unless it grows an amount beyond its quota.
pub fn within<T>(
    settings: &Settings,
    cloud: &mut Cloud,
    change: impl FnOnce(&mut Cloud) -> Result<T, Error>,
) -> Result<T, Error> {
    let before: Vec<_> = settings.quotas().map(|(id, _)| amount_in_use(cloud, id)).collect();
    let result = change(cloud)?;
    let is_passed =
        |((id, limit), before): &((&str, usize), _)| amount_in_use(cloud, id) > Some(*limit as u64).max(*before);
    match settings.quotas().zip(before).find(is_passed) {
        Some(((id, _), _)) => Err(Code::ResourceExhausted.says(format!("Quota limit {id} exceeded"))),
        None => Ok(result),
    }
}

pub fn list(session: &Session<'_>) -> Result<Json, Error> {
    let line = session.line;
    line.allow_only(&[&["--service", "--resource-type", "--resource-id"]])?;
    let service = line.text("--service").ok_or_else(|| Error::invalid("Service", "field is required"))?;
    if line.text("--resource-type") != Some(CLOUD_TYPE) {
        return Err(Error::invalid("Resource.Type", "unsupported resource type"));
    }
    if line.text("--resource-id") != Some(CLOUD_ID) {
        return Err(Code::NotFound.says("Cloud not found"));
    }
    let cloud = session.read()?;
    let entry = |(id, limit): (&str, usize)| {
        let objects =
            || kinds::ALL.iter().find(|kind| kind.quota == id).map(|kind| objects_in_use(&cloud, kind) as u64);
        json!({ "quota_id": id, "limit": limit, "usage": amount_in_use(&cloud, id).or_else(objects).unwrap_or(0) })
    };
    let own = session.settings.quotas().filter(|(id, _)| id.split_once('.').is_some_and(|(of, _)| of == service));
    let (mut reply, limits) =
        (json!({ "resource": { "id": CLOUD_ID, "type": CLOUD_TYPE } }), own.map(entry).collect::<Vec<_>>());
    if !limits.is_empty() {
        reply["quota_limits"] = limits.into();
    }
    Ok(reply)
}
