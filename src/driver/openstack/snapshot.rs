//! Cinder keeps a volume for as long as it has a snapshot, so here a snapshot is bound to its disk.

use serde_json::{Value as Json, json};

use super::api::Api;
use super::codec::{Codec, capability};
use super::collection::SNAPSHOTS;
use super::disk;
use super::wire::Fields as _;
use crate::driver::CloudError;
use crate::kinds::snapshot::KIND;
use crate::model::{Capability, Fields, Object, Usage};

pub const DISK: &str = "disk";

pub const CODEC: Codec = Codec {
    capability: Capability { typical_seconds: 10, replace_fields: &[DISK], ..capability(KIND) },
    decode,
    // Without `force`, a volume that is attached is refused.
    create: |api, creation| {
        CODEC.post(api, creation, json!({ "volume_id": creation.fields().word(DISK), "force": true }))
    },
    cause: |api, _, live| disk::latest_message(api, &live?.object.id),
    ..Codec::of(KIND, SNAPSHOTS)
};

fn decode(_: &Api<'_>, json: &Json, object: &mut Object) -> Result<(), CloudError> {
    object.fields = Fields::default().with_some(DISK, json.link("volume_id"));
    object.usage = Usage::of(KIND.name, json["size"].as_f64());
    object.uses.push(json.text("volume_id").to_owned());
    object.status = disk::status(json);
    Ok(())
}
