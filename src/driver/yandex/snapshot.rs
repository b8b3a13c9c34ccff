use serde_json::Value as Json;

use super::codec::{self, Codec, Request};
use super::reply;
use crate::driver::{CloudError, Creation};
use crate::kinds::disk;
use crate::kinds::origin::Source;
use crate::kinds::snapshot::{KIND, Snapshot};
use crate::model::{Capability, Object, Usage};

/// Nothing promises that snapshot names are unique.
pub const CODEC: Codec = Codec {
    capability: Capability {
        shows_progress: true,
        typical_seconds: 60,
        replace_fields: &["disk"],
        ..Capability::of(KIND)
    },
    encode,
    decode,
    ..Codec::of(KIND, ["compute", "snapshot"])
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let Snapshot { disk } = creation.spec()?;
    Ok(request.flag("--disk-id", creation.id(disk.as_ref().map(|source| &source.link))?))
}

/// It outlives its disk, and so does not use it.
fn decode(json: &Json, object: &mut Object) -> Result<(), CloudError> {
    codec::require_status(json, object);
    let id = json["source_disk_id"].as_str().and_then(reply::link);
    object.describe(&Snapshot { disk: Source::of(disk::KIND, &object.labels, id) });
    object.usage = Usage::of(KIND.name, reply::stored_gib(json));
    Ok(())
}
