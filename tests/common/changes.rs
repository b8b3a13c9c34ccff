//! The stacks under tests/fixtures/changes, which between them make every call that changes a live object.
//!
//! Each file has a part for both versions, one for each, and the calls that lead from one to the other, by noun.

use std::collections::BTreeMap;

use earmark::sim::Cloud;

const HEADER: &str = "[stack]\nproject = \"shop\"\nname = \"pr\"\nzone = \"ru-central1-a\"\n";

pub struct Edit {
    pub name: String,
    pub before: String,
    pub after: String,
    pub calls: String,
}

pub fn all() -> Vec<Edit> {
    let read = |path: std::path::PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let (both, rest) = text.split_once("# BEFORE").unwrap();
        let (before, rest) = rest.split_once("# AFTER").unwrap();
        let (after, calls) = rest.split_once("# CALLS\n").unwrap();
        let [before, after] = [before, after].map(|own| format!("{HEADER}{both}{own}"));
        Edit { name: path.file_stem().unwrap().display().to_string(), before, after, calls: calls.to_owned() }
    };
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/changes")).unwrap();
    entries.map(|entry| read(entry.unwrap().path())).collect()
}

impl Edit {
    pub fn call_count(&self) -> usize {
        self.calls.lines().map(|line| line.split(", ").count()).sum()
    }
}

/// The id of each disk and reserved address, but for boot disks. None of these changes may lose one.
pub fn data(cloud: &Cloud) -> BTreeMap<String, String> {
    let is_kept = |it: &&earmark::sim::Record| {
        it.body["reserved"] == true || (it.kind == "disk" && it.body["source_image_id"].is_null())
    };
    cloud
        .objects
        .iter()
        .filter(is_kept)
        .map(|it| (it.body["id"].to_string(), it.body["created_at"].to_string()))
        .collect()
}
