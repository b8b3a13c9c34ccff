use serde_json::Value as Json;

use super::api::Api;
use super::collection::FLAVORS;
use super::wire::Fields as _;
use crate::driver::CloudError;
use crate::driver::creation::unsendable;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flavor {
    // In the order that decides which is the smallest.
    pub cores: u64,
    pub memory_mib: u64,
    pub disk_gib: u64,
    pub name: String,
    pub id: String,
    pub gpus: u64,
    pub gpu_model: Option<String>,
    /// It asks for a device or a whole machine, which nobody should get by accident.
    pub is_special: bool,
}

pub fn all(api: &Api<'_>) -> Result<Vec<Flavor>, CloudError> {
    let listed = api.cloud.remember("flavors", || api.list(FLAVORS, &[]).map(Json::from))?;
    let mut all: Vec<_> = listed.members().filter(|it| it["OS-FLV-DISABLED:disabled"] != true).map(decode).collect();
    all.sort();
    Ok(all)
}

/// A server tells only the name.
pub fn id_of(api: &Api<'_>, name: Option<&str>) -> Result<String, CloudError> {
    let found = all(api)?.into_iter().find(|flavor| Some(flavor.name.as_str()) == name);
    found.map(|flavor| flavor.id).ok_or_else(|| unsendable("the cloud no longer has its flavor"))
}

fn decode(json: &Json) -> Flavor {
    let specs = &json["extra_specs"];
    let count = |text: &str| text.trim().parse::<u64>().ok();
    let devices = specs.text("pci_passthrough:alias").split(',').filter_map(|it| it.rsplit_once(':'));
    let devices: Vec<_> = devices.filter_map(|(alias, number)| Some((alias.trim(), count(number)?))).collect();
    let shared = ["resources:VGPU", "resources:PGPU"].into_iter().filter_map(|key| count(specs.text(key)));
    let is_special =
        |key: &String| ["resources", "pci_passthrough:", "accel:"].iter().any(|start| key.starts_with(start));
    Flavor {
        cores: json.number("vcpus"),
        memory_mib: json.number("ram"),
        disk_gib: json.number("disk"),
        name: json.text("name").to_owned(),
        id: json.text("id").to_owned(),
        gpus: devices.iter().map(|(_, number)| *number).chain(shared).fold(0, u64::saturating_add),
        gpu_model: devices.first().map(|(alias, _)| (*alias).to_owned()),
        is_special: specs.as_object().is_some_and(|specs| specs.keys().any(is_special)),
    }
}
