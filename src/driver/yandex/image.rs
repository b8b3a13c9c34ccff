use serde_json::Value as Json;

use super::codec::{self, Codec, Request};
use super::reply;
use crate::driver::{CloudError, Creation};
use crate::kinds::disk;
use crate::kinds::image::{Image, KIND, Origin, SOURCES};
use crate::model::{Capability, Link, Object, Usage, mark};

pub const PUBLIC_IMAGES: &str = "standard-images";

/// Nothing promises that image names are unique.
pub const CODEC: Codec = Codec {
    capability: Capability {
        shows_progress: true,
        typical_seconds: 60,
        replace_fields: &["family", SOURCES[0], SOURCES[1], SOURCES[2], SOURCES[3]],
        ..Capability::of(KIND)
    },
    encode,
    decode,
    ..Codec::of(KIND, ["compute", "image"])
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let Image { source, family } = creation.spec()?;
    let request = request.flag_some("--family", family.as_ref());
    Ok(match source.as_ref().ok_or_else(|| creation.lacks("source"))? {
        Origin::Resource(key) => {
            let flag = if key.kind == disk::KIND { "--source-disk-id" } else { "--source-snapshot-id" };
            request.flag(flag, creation.id(&Link::Resource(key.clone()))?)
        }
        Origin::Family(it) => request.flag("--source-family", it).flag("--source-image-folder-id", PUBLIC_IMAGES),
        Origin::Id(id) => request.flag("--source-image-id", id),
    })
}

fn decode(json: &Json, object: &mut Object) -> Result<(), CloudError> {
    codec::require_status(json, object);
    let source = SOURCES.iter().find_map(|field| Some(Origin::recorded(field, mark::input(&object.labels, field)?)));
    let family = json["family"].as_str().filter(|family| !family.is_empty()).map(str::to_owned);
    object.describe(&Image { source, family });
    object.usage = Usage::of(KIND.name, reply::stored_gib(json));
    Ok(())
}
