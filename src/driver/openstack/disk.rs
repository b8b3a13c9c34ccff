use serde_json::{Value as Json, json};

use super::api::Api;
use super::codec::{Codec, Live, capability, failed, no_call};
use super::collection::{IMAGES, SNAPSHOTS, VOLUMES};
use super::image;
use super::service::Service;
use super::wire::{Fields as _, escape};
use crate::driver::redaction::excerpt;
use crate::driver::{Amendment, CloudError, Creation};
use crate::kinds::disk::{Disk, KIND, Origin};
use crate::kinds::origin::{IMAGE_FAMILY, IMAGE_ID, Source};
use crate::kinds::{self, snapshot};
use crate::model::{Capability, Object, Status, Value, ZONE, mark};

const SIZE: &str = "size_gib";

/// Cinder refuses to delete one that is attached or has a snapshot.
pub const CODEC: Codec = Codec {
    capability: Capability {
        typical_seconds: 20,
        replace_fields: &[ZONE, "type", "empty", IMAGE_FAMILY, IMAGE_ID, "image", "snapshot"],
        grow_only_fields: &[SIZE],
        ..capability(KIND)
    },
    decode,
    create,
    cause: |api, _, live| latest_message(api, &live?.object.id),
    amend,
    ..Codec::of(KIND, VOLUMES)
};

/// Of a volume or a snapshot.
pub fn status(json: &Json) -> Status {
    match json.text("status") {
        "creating" | "downloading" => Status::Creating,
        // A server that has failed keeps its volumes reserved.
        "available" | "in-use" | "reserved" => Status::Ready,
        "attaching" | "detaching" | "extending" | "uploading" | "retyping" | "backing-up" | "restoring-backup" => {
            Status::Changing
        }
        "deleting" | "deleted" => Status::Deleting,
        "error" | "error_deleting" => Status::Failed,
        // Among them `error_extending`, where the data is sound and must not be taken for a wreck's.
        _ => Status::Unknown,
    }
}

pub fn latest_message(api: &Api<'_>, id: &str) -> Option<String> {
    let reply = api.get(Service::Cinder, format!("/messages?resource_uuid={}", escape(id))).ok()?;
    let latest = reply["messages"].members().filter(|it| it["resource_uuid"] == id).max_by_key(|it| it.created_at())?;
    latest.optional("user_message").map(excerpt)
}

fn decode(_: &Api<'_>, json: &Json, object: &mut Object) -> Result<(), CloudError> {
    let from_image = &json["volume_image_metadata"];
    let origin = Origin {
        family: mark::input(&object.labels, IMAGE_FAMILY).map(str::to_owned),
        image: Source::of(kinds::image::KIND, &object.labels, from_image.link(IMAGE_ID)),
        snapshot: Source::of(snapshot::KIND, &object.labels, json.link("snapshot_id")),
        image_id: from_image.optional(IMAGE_ID).map(str::to_owned),
    };
    let origin = Some(origin).filter(|it| it.family.is_some() || it.image.is_some() || it.snapshot.is_some());
    let (disk_type, size) =
        (json.optional("volume_type").map(str::to_owned), json.number("size").saturating_mul(1 << 30));
    object.describe(&Disk { disk_type, size: Some(size), origin });
    object.status = status(json);
    object.zone = json.optional("availability_zone").map(str::to_owned);
    object.in_use = json["attachments"].members().len() > 0 || json["status"] == "reserved";
    Ok(())
}

fn create(api: &Api<'_>, creation: &Creation<'_>) -> Result<String, CloudError> {
    let fields = creation.fields();
    let image = match fields.word("image") {
        Some(id) => Some(api.require(IMAGES, id)?),
        None => image::source(api, creation.resource)?,
    };
    let snapshot = fields.word("snapshot").map(|id| api.require(SNAPSHOTS, id)).transpose()?;
    let size = match fields.get(SIZE) {
        Some(Value::Size(bytes)) => Some(bytes >> 30),
        _ => image.as_ref().map(image::least_disk_gib).or(snapshot.as_ref().map(|it| it.number("size"))),
    };
    let body = json!({
        "size": size,
        "volume_type": fields.text("type"),
        "availability_zone": creation.resource.zone_name(),
        "imageRef": image.as_ref().map(|it| it.text("id")),
        "snapshot_id": snapshot.as_ref().map(|it| it.text("id")),
    });
    CODEC.post(api, creation, body)
}

fn amend(api: &Api<'_>, Live { object, .. }: &Live, amendment: &Amendment<'_>) -> Result<(), CloudError> {
    let Some(size @ Value::Size(bytes)) = amendment.of(SIZE).and_then(|it| it.new.as_ref()) else {
        return Err(no_call(amendment));
    };
    api.send(&VOLUMES.action(&object.id, json!({ "os-extend": { "new_size": bytes >> 30 } })))?;
    match CODEC.at_rest(api, &object.id, "growing the volume")? {
        Some(grown) if grown.object.fields.get(SIZE) == Some(size) && grown.object.status.is_usable() => Ok(()),
        _ => {
            let cause = latest_message(api, &object.id).unwrap_or_else(|| "it gives no reason".to_owned());
            Err(failed(format!("Cinder took the new size, and failed: {cause}")))
        }
    }
}
