use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::{self, Codec, Request};
use super::image::PUBLIC_IMAGES;
use super::reply::{self, Int};
use crate::driver::{CloudError, Creation};
use crate::kinds::disk::{Disk, KIND, Origin};
use crate::kinds::origin::{IMAGE_FAMILY, IMAGE_ID, Source};
use crate::kinds::{image, snapshot};
use crate::model::{Capability, Object, Value, ZONE, mark};

/// Nothing promises that disk names are unique.
pub const CODEC: Codec = Codec {
    capability: Capability {
        shows_progress: true,
        typical_seconds: 20,
        replace_fields: &[ZONE, "type", "empty", IMAGE_FAMILY, IMAGE_ID, "image", "snapshot"],
        grow_only_fields: &["size_gib"],
        ..Capability::of(KIND)
    },
    has_label_verbs: true,
    encode,
    decode,
    amend: |disk, amendment| {
        let Some(Value::Size(bytes)) = amendment.of("size_gib").and_then(|it| it.new.clone()) else { return Ok(None) };
        Ok(Some(Request::about(&CODEC, "update", disk).flag("--size", codec::size(bytes))))
    },
    ..Codec::of(KIND, ["compute", "disk"])
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let disk: &Disk = creation.spec()?;
    let request = request
        .flag("--zone", creation.zone()?)
        .flag_some("--type", disk.disk_type.as_ref())
        .flag_some("--size", disk.size.map(codec::size));
    let Some(Origin { family, image_id, image, snapshot }) = &disk.origin else { return Ok(request) };
    let id = |source: &Option<Source>| creation.optional_id(source.as_ref().map(|source| &source.link));
    Ok(request
        .flag_some("--source-image-family", family.as_ref())
        .flag_some("--source-image-folder-id", family.as_ref().map(|_| PUBLIC_IMAGES))
        .flag_some("--source-image-id", image_id.clone().or(id(image)?))
        .flag_some("--source-snapshot-id", id(snapshot)?))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wire {
    type_id: String,
    size: Int,
    source_image_id: String,
    source_snapshot_id: String,
    instance_ids: Vec<String>,
}

fn decode(json: &Json, object: &mut Object) -> Result<(), CloudError> {
    let wire: Wire = reply::read(json)?;
    codec::require_status(json, object);
    let origin = Origin {
        family: mark::input(&object.labels, IMAGE_FAMILY).map(str::to_owned),
        image: Source::of(image::KIND, &object.labels, reply::link(&wire.source_image_id)),
        snapshot: Source::of(snapshot::KIND, &object.labels, reply::link(&wire.source_snapshot_id)),
        image_id: Some(wire.source_image_id).filter(|id| !id.is_empty()),
    };
    let origin = Some(origin).filter(|it| it.family.is_some() || it.image.is_some() || it.snapshot.is_some());
    object.describe(&Disk { disk_type: Some(wire.type_id), size: Some(wire.size.unsigned()), origin });
    object.in_use = !wire.instance_ids.is_empty();
    Ok(())
}
