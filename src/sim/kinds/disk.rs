use serde_json::{Value as Json, json};

use super::{COMPUTE, Kind, Names, image, instance, snapshot};
use crate::sim::cloud::{Cloud, number, text};
use crate::sim::command_line::{Properties, parse_size};
use crate::sim::error::{Code, Error};
use crate::sim::reading::Reading;
use crate::sim::session::Session;
use crate::sim::verbs::check_name_is_free;

pub const KIND: Kind = Kind {
    noun: "disk",
    title: "Disk",
    message: "Disk",
    quota: "compute.disks.count",
    create_flags: &[
        "--zone",
        "--type",
        "--size",
        "--source-image-id",
        "--source-image-family",
        "--source-image-folder-id",
        "--source-snapshot-id",
    ],
    update_flags: &["--size"],
    create_seconds: 10.0,
    delete_seconds: 8.0,
    create_statuses: Some(("CREATING", "READY")),
    names: Names::UniqueUnless(Reading::DiskNamesakes),
    create,
    update,
    present: |cloud, disk| disk["instance_ids"] = user(cloud, &disk["id"]).into_iter().collect(),
    obstacle: |_, cloud, disk| user(cloud, &disk["id"]).map(|user| attached(text(&disk["id"]), user)),
    not_found: |id| format!("Disk {id} not found"),
    ..COMPUTE
};

pub const INLINE_PROPERTIES: &[&str] =
    &["name", "type", "size", "image-id", "image-family", "image-folder-id", "device-name", "auto-delete"];

const GIB: u64 = 1 << 30;

struct Order<'a> {
    zone: &'a str,
    disk_type: Option<&'a str>,
    size: Option<u64>,
    image_id: Option<&'a str>,
    family: Option<&'a str>,
    image_folder: Option<&'a str>,
    snapshot_id: Option<&'a str>,
}

fn create(session: &Session<'_>, cloud: &mut Cloud, _: &Json) -> Result<Json, Error> {
    let line = session.line;
    fields(
        cloud,
        &Order {
            zone: session.zone(line.text("--zone"))?,
            disk_type: line.text("--type"),
            size: line.size("--size")?,
            image_id: line.text("--source-image-id"),
            family: line.text("--source-image-family"),
            image_folder: line.text("--source-image-folder-id"),
            snapshot_id: line.text("--source-snapshot-id"),
        },
    )
}

/// A disk made inside `instance create`. It cannot be given labels. Returns its id.
pub fn create_inline(
    session: &Session<'_>,
    cloud: &mut Cloud,
    spec: &Properties,
    folder: &Json,
    zone: &str,
) -> Result<String, Error> {
    let mut disk = fields(
        cloud,
        &Order {
            zone,
            disk_type: spec.text("type"),
            size: spec.text("size").map(|size| parse_size("size", size)).transpose()?,
            image_id: spec.text("image-id"),
            family: spec.text("image-family"),
            image_folder: spec.text("image-folder-id"),
            snapshot_id: None,
        },
    )?;
    let id = cloud.new_id(KIND.id_prefix);
    (disk["id"], disk["folder_id"], disk["name"]) = (json!(id), folder.clone(), json!(spec.text("name")));
    disk["created_at"] = json!(format!("{:.0}", cloud.now));
    check_name_is_free(session, cloud, &KIND, &disk)?;
    cloud.insert(&KIND, disk);
    Ok(id)
}

fn fields(cloud: &Cloud, order: &Order<'_>) -> Result<Json, Error> {
    let (image, least) = image::find(cloud, order.image_id, order.family, order.image_folder)?.unzip();
    let least = match (least, order.snapshot_id) {
        (Some(_), Some(_)) => return Err(Error::run("only one source can be specified")),
        (None, Some(id)) => Some(number(&cloud.get_idle(&snapshot::KIND, id)?["disk_size"])),
        (least, None) => least,
    };
    let size = order.size.or(least).unwrap_or(image::PUBLIC_SIZE);
    let disk_type = order.disk_type.unwrap_or("network-hdd");
    check_size(disk_type, size)?;
    if let Some(least) = least.filter(|least| size < *least) {
        return Err(Error::invalid("Size", format!("must be at least the image's minimum of {least}")));
    }
    Ok(json!({
        "type_id": disk_type,
        "zone_id": order.zone,
        "size": size.to_string(),
        "block_size": "4096",
        "status": "READY",
        "source_image_id": image,
        "source_snapshot_id": order.snapshot_id,
        "disk_placement_policy": {},
    }))
}

fn check_size(disk_type: &str, size: u64) -> Result<(), Error> {
    let step = match disk_type {
        "network-hdd" | "network-ssd" => 4 << 20,
        "network-ssd-nonreplicated" | "network-ssd-io-m3" => 93 * GIB,
        other => return Err(Code::NotFound.says(format!("Disk type \"{other}\" not found"))),
    };
    if size == 0 || size > 8192 * GIB || !size.is_multiple_of(step) {
        return Err(Error::invalid("Size", format!("must be a multiple of {step}, up to 8 TB")));
    }
    Ok(())
}

fn update(session: &Session<'_>, _: &mut Cloud, disk: &mut Json) -> Result<(), Error> {
    let Some(size) = session.line.size("--size")? else { return Ok(()) };
    check_size(text(&disk["type_id"]), size)?;
    if size < number(&disk["size"]) {
        return Err(Error::invalid("Size", "a disk can only grow"));
    }
    disk["size"] = json!(size.to_string());
    Ok(())
}

fn user<'a>(cloud: &'a Cloud, disk_id: &Json) -> Option<&'a str> {
    let has_disk = |body: &&Json| instance::attachments(body).any(|attachment| attachment["disk_id"] == *disk_id);
    cloud.of_kind(&instance::KIND).find(has_disk).map(|body| text(&body["id"]))
}

fn attached(disk_id: &str, user: &str) -> String {
    format!("Disk \"{disk_id}\" already attached to \"{user}\"")
}

/// Checks that a disk can be attached to `instance`, which may not be stored yet.
pub fn check_available(cloud: &Cloud, id: &str, instance: &Json) -> Result<(), Error> {
    let disk = cloud.get_idle(&KIND, id)?;
    let is_repeated = instance::attachments(instance).any(|attachment| attachment["disk_id"] == id);
    if let Some(user) = user(cloud, &disk["id"]).or(is_repeated.then(|| text(&instance["id"]))) {
        Err(Code::FailedPrecondition.says(attached(id, user)))
    } else if disk["zone_id"] != instance["zone_id"] {
        Err(Code::InvalidArgument.says(format!("Disk \"{id}\" is not in zone {}", text(&instance["zone_id"]))))
    } else {
        Ok(())
    }
}
