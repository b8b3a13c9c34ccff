use serde_json::{Value as Json, json};

use super::{COMPUTE, Kind, address, disk, instance_edit, interface, metadata, service_account};
use crate::sim::cloud::{Cloud, items, number, text};
use crate::sim::error::{Code, Error};
use crate::sim::session::Session;
use crate::sim::verbs::check_name_is_free;

pub const KIND: Kind = Kind {
    noun: "instance",
    title: "Instance",
    message: "Instance",
    quota: "compute.instances.count",
    create_flags: &[
        "--zone",
        "--platform",
        "--cores",
        "--core-fraction",
        "--memory",
        "--preemptible",
        "--hostname",
        "--service-account-id",
        "--network-interface",
        "--use-boot-disk",
        "--create-boot-disk",
        "--attach-disk",
        "--create-disk",
        "--metadata",
        "--metadata-from-file",
    ],
    get_flags: &["--full"],
    update_flags: instance_edit::UPDATE_FLAGS,
    verbs: instance_edit::VERBS,
    create_seconds: 35.0,
    delete_seconds: 30.0,
    create_statuses: Some(("PROVISIONING", "RUNNING")),
    create,
    update: instance_edit::update,
    present,
    take_along,
    not_found: |id| format!("Instance {id} not found"),
    ..COMPUTE
};

const ATTACH_PROPERTIES: &[&str] = &["disk-id", "disk-name", "device-name", "auto-delete"];
const PLATFORMS: &[(&str, &[u64])] = &[
    ("standard-v1", &[5, 20, 100]),
    ("standard-v2", &[5, 20, 50, 100]),
    ("standard-v3", &[20, 50, 100]),
    ("standard-v4a", &[20, 50, 100]),
    ("highfreq-v3", &[100]),
];

pub fn attachments(instance: &Json) -> impl Iterator<Item = &Json> {
    items(&instance["secondary_disks"]).iter().chain([&instance["boot_disk"]])
}

fn create(session: &Session<'_>, cloud: &mut Cloud, head: &Json) -> Result<Json, Error> {
    let line = session.line;
    // A repeated create is refused for its name, not for the disks that the first one took.
    check_name_is_free(session, cloud, &KIND, head)?;
    let platform = line.text("--platform").unwrap_or("standard-v2");
    let mut instance = json!({
        "id": head["id"],
        "folder_id": head["folder_id"],
        "zone_id": session.zone(line.text("--zone"))?,
        "platform_id": platform,
        "resources": resources(session, platform, &Json::Null)?,
        "status": "PROVISIONING",
        "metadata": metadata::gather(session)?,
        "metadata_options": { "gce_http_endpoint": "ENABLED", "gce_http_token": "ENABLED" },
        "boot_disk": null,
        "secondary_disks": [],
        "network_interfaces": [],
        "fqdn": fqdn(line.text("--hostname"), text(&head["id"]))?,
        "scheduling_policy": { "preemptible": line.switch("--preemptible") },
        "service_account_id": line.text("--service-account-id"),
        "network_settings": { "type": "STANDARD" },
        "placement_policy": {},
    });
    cloud.get_idle_if_known(&service_account::KIND, text(&instance["service_account_id"]))?;
    add_disks(session, cloud, &mut instance)?;
    instance["network_interfaces"] = interface::create_all(session, cloud, &instance)?.into();
    Ok(instance)
}

/// What the flags leave out stays as in `old`.
pub fn resources(session: &Session<'_>, platform: &str, old: &Json) -> Result<Json, Error> {
    let (line, old) = (session.line, |field: &str, default| old.get(field).map_or(default, number));
    let cores = line.number("--cores")?.unwrap_or(old("cores", 2));
    let fraction = line.number("--core-fraction")?.unwrap_or(old("core_fraction", 100));
    let memory = line.size("--memory")?.unwrap_or(old("memory", 2 << 30));
    let Some((_, fractions)) = PLATFORMS.iter().find(|(name, _)| *name == platform) else {
        return Err(Code::FailedPrecondition.says(format!("Platform \"{platform}\" not found")));
    };
    let most_cores = if fraction == 100 { 288 } else { 4 };
    let sells_cores = fractions.contains(&fraction) && (2..=most_cores).contains(&cores) && cores.is_multiple_of(2);
    if !sells_cores || !memory.is_multiple_of(cores << 28) || !(1..=64).contains(&(memory / (cores << 28))) {
        return Err(
            Code::InvalidArgument.says(format!("the specified resources are not available on platform \"{platform}\""))
        );
    }
    Ok(json!({ "memory": memory.to_string(), "cores": cores.to_string(), "core_fraction": fraction.to_string() }))
}

fn fqdn(hostname: Option<&str>, id: &str) -> Result<String, Error> {
    match hostname {
        None => Ok(format!("{id}.auto.internal")),
        Some(name) if name.contains(|c| !matches!(c, 'a'..='z' | '0'..='9' | '-' | '_' | '.')) => {
            Err(Error::invalid("Hostname", "invalid hostname"))
        }
        Some(name) if name.contains('.') => Ok(name.trim_end_matches('.').to_owned()),
        Some(name) => Ok(format!("{name}.ru-central1.internal")),
    }
}

fn add_disks(session: &Session<'_>, cloud: &mut Cloud, instance: &mut Json) -> Result<(), Error> {
    for flag in ["--use-boot-disk", "--create-boot-disk", "--attach-disk", "--create-disk"] {
        let is_inline = flag.starts_with("--create");
        for spec in
            session.line.properties(flag, if is_inline { disk::INLINE_PROPERTIES } else { ATTACH_PROPERTIES })?
        {
            let id = if is_inline {
                disk::create_inline(session, cloud, &spec, &instance["folder_id"], text(&instance["zone_id"]))?
            } else {
                session.resolve(cloud, &disk::KIND, spec.text("disk-id"), spec.text("disk-name"))?
            };
            let auto_delete = spec.text("auto-delete").map_or(flag == "--create-boot-disk", |value| value == "true");
            attach(cloud, instance, flag.contains("boot"), &id, spec.text("device-name"), auto_delete)?;
        }
    }
    if instance["boot_disk"].is_null() {
        Err(Error::invalid("BootDiskSpec", "field is required"))
    } else if items(&instance["secondary_disks"]).len() > 3 {
        Err(Error::invalid("SecondaryDiskSpecs", "size must be at most 3"))
    } else {
        Ok(())
    }
}

pub fn attach(
    cloud: &Cloud,
    instance: &mut Json,
    is_boot: bool,
    id: &str,
    device: Option<&str>,
    auto_delete: bool,
) -> Result<(), Error> {
    disk::check_available(cloud, id, instance)?;
    if attachments(instance).any(|attachment| attachment["device_name"] == device.unwrap_or(id)) {
        return Err(Error::invalid("DeviceName", "must be unique"));
    }
    let attachment =
        json!({ "mode": "READ_WRITE", "device_name": device.unwrap_or(id), "auto_delete": auto_delete, "disk_id": id });
    if is_boot {
        instance["boot_disk"] = attachment;
    } else {
        instance["secondary_disks"] = items(&instance["secondary_disks"]).iter().cloned().chain([attachment]).collect();
    }
    Ok(())
}

/// An instance is listed before it has its addresses.
fn present(_: &Cloud, instance: &mut Json) {
    if instance["status"] == "PROVISIONING" {
        interface::each_of(instance).for_each(|interface| interface["primary_v4_address"] = Json::Null);
    }
}

/// Every auto-delete disk goes too, whoever made it.
fn take_along(cloud: &mut Cloud, instance: &Json) {
    cloud.remove(|other| {
        attachments(instance).any(|disk| disk["auto_delete"] == true && disk["disk_id"] == other["id"])
    });
    items(&instance["network_interfaces"])
        .iter()
        .for_each(|it| _ = address::take_back(cloud, interface::public_ip(it)));
}
