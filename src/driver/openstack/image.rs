//! An image's labels are tags. Properties would pass to the volumes made from it, and from those to strangers' images.

use serde_json::{Value as Json, json};
use ureq::http::Method;

use super::api::{Api, Request};
use super::codec::{Codec, Live, capability, no_call};
use super::collection::{IMAGES, VOLUMES};
use super::wire::Fields as _;
use super::{disk, labelling};
use crate::driver::{Amendment, CloudError, Creation, Prerequisite, Reason};
use crate::kinds::image::{Image, KIND, Origin, SOURCES};
use crate::kinds::origin::{IMAGE_FAMILY, IMAGE_ID};
use crate::model::{Capability, Object, Resource, Status, Usage, gib, mark};

/// Its bytes are there. A copy gets them by a call after its create.
pub const UPLOADED: &str = "uploaded";
/// Recorded for a copy: the image that it is of, and that one's checksum.
const ORIGINAL: &str = "original";
const CHECKSUM: &str = "checksum";

pub const CODEC: Codec = Codec {
    capability: Capability { typical_seconds: 60, replace_fields: &SOURCES, ..capability(KIND) },
    decode,
    create,
    cause: |api, creation, _| disk::latest_message(api, creation.fields().word("disk")?),
    amend,
    ..Codec::of(KIND, IMAGES)
};

pub fn prerequisites(resource: &Resource) -> Vec<Prerequisite> {
    let fields = resource.spec.fields();
    let named = |field| Some(Prerequisite { field, value: fields.text(field)?.to_owned() });
    [IMAGE_FAMILY, IMAGE_ID].into_iter().filter_map(named).collect()
}

/// A family is the newest active image of that name.
pub fn resolve(api: &Api<'_>, Prerequisite { field, value }: &Prerequisite) -> Result<Option<Json>, CloudError> {
    if *field == IMAGE_ID {
        return api.find(IMAGES, value);
    }
    // Glance reads an operator into what comes before a colon.
    let filters = [("status", "active"), ("name", value)];
    let found = api.list(IMAGES, &filters[..if value.contains(':') { 1 } else { 2 }])?.into_iter();
    let found = found.filter(|it| it["name"] == *value && it["status"] == "active");
    Ok(found.max_by_key(|it| (it.created_at(), it.text("id").to_owned())))
}

/// The image that a resource's `image_family` or `image_id` means just now.
pub fn source(api: &Api<'_>, resource: &Resource) -> Result<Option<Json>, CloudError> {
    let found = |wanted: &Prerequisite| resolve(api, wanted)?.ok_or_else(|| missing(wanted));
    prerequisites(resource).first().map(found).transpose()
}

pub fn missing(Prerequisite { field, value }: &Prerequisite) -> CloudError {
    CloudError::new(Reason::Invalid, format!("the cloud has no active image for `{field}` \"{value}\""))
        .with_remedy("`earmark discover images` lists them; letter case counts")
}

pub fn least_disk_gib(image: &Json) -> u64 {
    image.number("virtual_size").max(image.number("size")).div_ceil(1 << 30).max(image.number("min_disk")).max(1)
}

fn decode(_: &Api<'_>, json: &Json, object: &mut Object) -> Result<(), CloudError> {
    let input = |field| mark::input(&object.labels, field);
    let is_garbled = input(CHECKSUM).zip(json.optional(CHECKSUM)).is_some_and(|(wanted, got)| wanted != got);
    let status = match json.text("status") {
        "active" if is_garbled => Status::Failed,
        "active" => Status::Ready,
        "queued" if input(ORIGINAL).is_some() => Status::Ready,
        "queued" | "saving" | "uploading" | "importing" => Status::Creating,
        "killed" => Status::Failed,
        "pending_delete" | "deleted" => Status::Deleting,
        _ => Status::Unknown,
    };
    let source = SOURCES.iter().find_map(|field| Some(Origin::recorded(field, input(field)?)));
    object.describe(&Image { source, family: None });
    object.fields.set(UPLOADED, (json["status"] == "active").into());
    object.usage = Usage::of(KIND.name, json["size"].as_u64().map(gib));
    object.status = status;
    Ok(())
}

fn create(api: &Api<'_>, creation: &Creation<'_>) -> Result<String, CloudError> {
    let Some(original) = source(api, creation.resource)? else { return create_from_disk(api, creation) };
    let mut labels = creation.labels.clone();
    for (field, key) in [(ORIGINAL, "id"), (CHECKSUM, CHECKSUM)] {
        labels.extend(original.optional(key).map(|value| (mark::input_key(field), value.to_owned())));
    }
    let describes_the_guest = |key: &str| {
        key.starts_with("hw_")
            || ["disk_format", "container_format", "min_disk", "min_ram", "architecture"].contains(&key)
            || ["os_type", "os_distro", "os_version", "os_admin_user", "os_secure_boot"].contains(&key)
    };
    let kept = original.as_object().into_iter().flatten().filter(|(key, _)| describes_the_guest(key));
    let own =
        kept.map(|(key, value)| (key.as_str(), value.clone())).chain([("visibility", json!("private"))]).collect();
    CODEC.post(api, &Creation { labels: &labels, ..*creation }, own)
}

/// Cinder can give the image nothing but a name, so the mark stands there until the tags are set.
fn create_from_disk(api: &Api<'_>, creation: &Creation<'_>) -> Result<String, CloudError> {
    let (fields, name) = (creation.fields(), labelling::line(creation.labels, "")?);
    let disk = fields.word("disk").ok_or_else(|| creation.lacks("source"))?;
    let upload = json!({ "image_name": name, "disk_format": "raw", "container_format": "bare", "force": true });
    let reply = api.send(&VOLUMES.action(disk, json!({ "os-volume_upload_image": upload })))?;
    let id = api.new_id(reply["os-volume_upload_image"].text(IMAGE_ID))?;
    // An upload writes back the name and the tags that it began with. Cinder removes the image of one that fails.
    if CODEC.at_rest(api, &id, "the upload")?.is_some() {
        let head = labelling::body(IMAGES, creation, json!({}))?;
        api.send(&labelling::patch(IMAGES, &id, head)).map_err(|error| api.doubt(error))?;
    }
    Ok(id)
}

fn amend(api: &Api<'_>, Live { object, .. }: &Live, amendment: &Amendment<'_>) -> Result<(), CloudError> {
    let original =
        amendment.of(UPLOADED).and(mark::input(&object.labels, ORIGINAL)).ok_or_else(|| no_call(amendment))?;
    let upload =
        IMAGES.below(&object.id, Method::PUT, "/file", Json::Null).header("Content-Type", "application/octet-stream");
    api.send(&Request { relayed: Some(format!("{}/file", IMAGES.path(original))), ..upload }).map(drop)
}
