use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::{COMPUTE, Kind, Names, disk, snapshot};
use crate::sim::cloud::{Cloud, number};
use crate::sim::error::{Code, Error};
use crate::sim::reading::Reading;
use crate::sim::session::Session;
use crate::sim::verbs::{ADD_LABELS, REMOVE_LABELS};

pub const KIND: Kind = Kind {
    noun: "image",
    title: "Image",
    message: "Image",
    id_prefix: "fd8",
    quota: "compute.images.count",
    create_flags: &[
        "--family",
        "--source-disk-id",
        "--source-snapshot-id",
        "--source-image-id",
        "--source-family",
        "--source-image-folder-id",
    ],
    verbs: &[ADD_LABELS, REMOVE_LABELS, ("get-latest-from-family", latest)],
    create_seconds: 20.0,
    delete_seconds: 5.0,
    create_statuses: Some(("CREATING", "READY")),
    names: Names::UniqueUnless(Reading::DiskNamesakes),
    create,
    public: |cloud, id| (id.starts_with("fd8") && !cloud.has_issued(id)).then(|| public(id)),
    not_found: |id| format!("Image {id} not found"),
    ..COMPUTE
};

pub const PUBLIC_SIZE: u64 = 10 << 30;
/// How the names of public families begin. The real list is longer, and changes.
const FAMILIES: &[&str] = &[
    "almalinux-",
    "astralinux-",
    "centos-",
    "container-optimized-image",
    "debian-",
    "fedora-",
    "nat-instance-ubuntu",
    "opensuse-",
    "rocky-",
    "ubuntu-",
];

fn create(session: &Session<'_>, cloud: &mut Cloud, _: &Json) -> Result<Json, Error> {
    let line = session.line;
    let [id, family, folder] =
        ["--source-image-id", "--source-family", "--source-image-folder-id"].map(|it| line.text(it));
    let size =
        match (line.text("--source-disk-id"), line.text("--source-snapshot-id"), find(cloud, id, family, folder)?) {
            (Some(id), None, None) => number(&cloud.get_idle(&disk::KIND, id)?["size"]),
            (None, Some(id), None) => number(&cloud.get_idle(&snapshot::KIND, id)?["disk_size"]),
            (None, None, Some((_, size))) => size,
            _ => return Err(Error::run("exactly one source must be specified")),
        };
    Ok(json!({
        "family": line.text("--family"),
        "storage_size": size.to_string(),
        "min_disk_size": size.to_string(),
        "status": "CREATING",
        "os": { "type": "LINUX" },
    }))
}

fn latest(session: &Session<'_>, _: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[])?;
    let found = find(&*session.read()?, None, session.positional, session.line.text("--folder-id"))?;
    found.map(|(id, _)| public(&id)).ok_or_else(|| Error::run("image family is required"))
}

/// A few well-known families, each with the image that it gives and an older one.
pub fn published() -> impl Iterator<Item = Json> {
    let families =
        ["almalinux-9", "debian-11", "debian-12", "nat-instance-ubuntu", "ubuntu-2204-lts", "ubuntu-2404-lts"];
    families.into_iter().flat_map(|family| {
        [("2026-01-12", format!("{family}/old")), ("2026-06-15", family.to_owned())].map(|(day, seed)| {
            let mut image = public(&public_id(&seed));
            image["created_at"] = json!(format!("{day}T10:00:00Z"));
            image["name"] = json!(format!("{family}-v{}", day.replace('-', "")));
            image["family"] = json!(family);
            image["os"] = json!({ "type": "LINUX" });
            image
        })
    })
}

fn public_id(seed: &str) -> String {
    let digest = Sha256::digest(seed).iter().take(8).fold(0_u64, |sum, byte| sum << 8 | u64::from(*byte));
    format!("fd8{digest:017x}")
}

fn public(id: &str) -> Json {
    json!({ "id": id, "folder_id": "standard-images", "min_disk_size": PUBLIC_SIZE.to_string(), "status": "READY" })
}

/// An image's id and least size. Any id that looks like an image's is taken for a public one, so that real stack files
/// can be rehearsed.
pub fn find(
    cloud: &Cloud,
    id: Option<&str>,
    family: Option<&str>,
    folder: Option<&str>,
) -> Result<Option<(String, u64)>, Error> {
    match (id, family) {
        (None, None) => Ok(None),
        (Some(_), Some(_)) => Err(Error::run("only one source can be specified")),
        (Some(id), None) if id.starts_with("fd8") => {
            let size = cloud.get_idle_if_known(&KIND, id)?.map_or(PUBLIC_SIZE, |it| number(&it["min_disk_size"]));
            Ok(Some((id.to_owned(), size)))
        }
        (Some(id), None) => Err(Code::FailedPrecondition.says(format!("Image \"{id}\" not found"))),
        (None, Some(family))
            if folder == Some("standard-images") && FAMILIES.iter().any(|it| family.starts_with(it)) =>
        {
            Ok(Some((public_id(family), PUBLIC_SIZE)))
        }
        (None, Some(family)) => Err(Code::NotFound.says(format!("Image family \"{family}\" not found"))),
    }
}
