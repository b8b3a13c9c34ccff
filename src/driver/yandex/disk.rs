use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::{self, Codec, Request};
use super::reply::{self, Int};
use crate::driver::{CloudError, Creation};
use crate::kinds::disk::{Disk, IMAGE_FAMILY, Image, KIND};
use crate::model::{Capability, Object, Spec, ZONE, mark};

const PUBLIC_IMAGES: &str = "standard-images";

/// Nothing promises that disk names are unique.
pub const CODEC: Codec = Codec {
    capability: Capability {
        shows_progress: true,
        replace_fields: &[ZONE, "type", "empty", IMAGE_FAMILY, "image_id"],
        grow_only_fields: &["size_gib"],
        ..Capability::of(KIND)
    },
    command: ["compute", "disk"],
    has_label_verbs: true,
    encode,
    decode,
    link: None,
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let disk: &Disk = creation.spec()?;
    let request = request
        .flag("--zone", creation.zone()?)
        .flag("--type", &disk.disk_type)
        .flag_some("--size", disk.size.map(codec::size));
    Ok(match &disk.image {
        Some(Image { family: Some(family), .. }) => {
            request.flag("--source-image-family", family).flag("--source-image-folder-id", PUBLIC_IMAGES)
        }
        Some(Image { id, .. }) => request.flag_some("--source-image-id", id.as_ref()),
        None => request,
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wire {
    type_id: String,
    size: Int,
    source_image_id: Option<String>,
    instance_ids: Vec<String>,
}

fn decode(json: &Json, object: &mut Object) -> Result<(), CloudError> {
    let wire: Wire = reply::read(json)?;
    codec::require_status(json, object);
    let family = mark::input(&object.labels, IMAGE_FAMILY).map(str::to_owned);
    let id = wire.source_image_id.filter(|id| !id.is_empty());
    let image = (family.is_some() || id.is_some()).then_some(Image { family, id });
    object.fields = Disk { disk_type: wire.type_id, size: Some(wire.size.unsigned()), image }.fields();
    object.in_use = !wire.instance_ids.is_empty();
    Ok(())
}
