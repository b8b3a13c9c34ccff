use serde_json::{Value as Json, json};

use super::{COMPUTE, Kind, Names, disk};
use crate::sim::cloud::Cloud;
use crate::sim::error::Error;
use crate::sim::reading::Reading;
use crate::sim::session::Session;

pub const KIND: Kind = Kind {
    noun: "snapshot",
    title: "Snapshot",
    message: "Snapshot",
    id_prefix: "fd8",
    quota: "compute.snapshots.count",
    create_flags: &["--disk-id", "--disk-name"],
    create_seconds: 20.0,
    delete_seconds: 5.0,
    create_statuses: Some(("CREATING", "READY")),
    names: Names::UniqueUnless(Reading::DiskNamesakes),
    create,
    not_found: |id| format!("Snapshot {id} not found"),
    ..COMPUTE
};

fn create(session: &Session<'_>, cloud: &mut Cloud, _: &Json) -> Result<Json, Error> {
    let id = session.resolve(cloud, &disk::KIND, session.line.text("--disk-id"), session.line.text("--disk-name"))?;
    let size = &cloud.get_idle(&disk::KIND, &id)?["size"];
    Ok(json!({ "storage_size": size, "disk_size": size, "status": "CREATING", "source_disk_id": id }))
}
