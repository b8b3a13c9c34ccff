//! What `list-owned` last saw of each scope. Only that command reads it.

use std::io;

use serde::Serialize;

use super::Provider;
use super::cache_file::CacheFile;
use crate::audit::{Inventory, Section};

const SHELF: &str = "catalog";
/// They choose the scope where neither the provider nor a flag does.
const SCOPE_VARIABLES: [&str; 5] =
    ["YC_FOLDER_ID", "OS_PROJECT_ID", "OS_PROJECT_NAME", "OS_TENANT_ID", "OS_TENANT_NAME"];

pub struct Catalog<'a>(pub &'a Provider);

impl Catalog<'_> {
    pub fn read(&self, scope: &str) -> Option<Inventory> {
        self.file(scope).read()
    }

    /// A kind that was not read in full keeps what was known of it.
    pub fn refresh(&self, scope: &str, fresh: &Inventory) -> io::Result<()> {
        #[derive(Serialize)]
        struct Merged<'a> {
            offered: &'a [String],
            sections: Vec<&'a Section>,
        }
        let whole = |kind: &String| fresh.section(kind).filter(|section| section.is_whole);
        let is_partial = fresh.offered.iter().any(|kind| whole(kind).is_none());
        let old = is_partial.then(|| self.read(scope)).flatten().unwrap_or_default();
        let sections = fresh.offered.iter().filter_map(|kind| whole(kind).or_else(|| old.section(kind))).collect();
        self.file(scope).write(&Merged { offered: &fresh.offered, sections })
    }

    /// Those that the credentials led to, where the provider lists none: all of them, or the usual one.
    pub fn scopes(&self, are_all: bool) -> Option<Vec<String>> {
        self.index(are_all).read()
    }

    pub fn note_scopes(&self, are_all: bool, scopes: &[String]) -> io::Result<()> {
        self.index(are_all).write(&scopes)
    }

    fn file(&self, scope: &str) -> CacheFile {
        CacheFile::of(SHELF, self.0, scope)
    }

    fn index(&self, are_all: bool) -> CacheFile {
        CacheFile::of(SHELF, self.0, &format!("scopes {are_all} {:?}", SCOPE_VARIABLES.map(std::env::var_os)))
    }
}
