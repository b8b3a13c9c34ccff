//! A driver's files, read and found fit to install.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::snapshot::Snapshot;
use super::{Error, check_name};
use crate::driver::manifest::{self, Manifest};
use crate::provider::installed::Pin;
use crate::source::{self, Links, Tree, TreeError};

/// As much as a kernel reads of a first line.
const HEAD: u64 = 256;

pub struct Package {
    pub manifest: Manifest,
    pub pin: Pin,
    pub(super) tree: Tree,
    /// As a message names it.
    pub(super) place: String,
    /// It keeps fetched files on the disk.
    _snapshot: Snapshot,
}

impl Package {
    pub(super) fn read(snapshot: Snapshot, subdirectory: Option<&str>) -> Result<Self, Error> {
        let subdirectory = subdirectory.unwrap_or_default();
        let (root, place) = (snapshot.unpack(subdirectory)?, snapshot.name(subdirectory));
        // Before the listing, which takes long in a wrong directory.
        if !root.join(manifest::FILE_NAME).exists() {
            return Err(Error::NoManifest(place));
        }
        let tree = Tree::list(&root, Links::Refuse)?;
        let shown = format!("{}/{}", place.trim_end_matches('/'), manifest::FILE_NAME);
        let text = source::read_text(&root.join(manifest::FILE_NAME), manifest::LARGEST_FILE);
        let text = text.map_err(|error| Error::Unreadable(shown.clone(), error))?;
        let manifest = Manifest::parse(&text).map_err(|found| Error::invalid_file(shown, text.clone(), found))?;
        check_name(manifest.name)?;
        check_files(&manifest, &tree, Path::new(&place))?;
        let pin = Pin {
            version: manifest.version.clone(),
            checksum: tree.digest()?,
            source: snapshot.place.clone(),
            commit: snapshot.commit(),
            path: Some(subdirectory.to_owned()).filter(|it| !it.is_empty()),
            registry: None,
        };
        Ok(Self { manifest, pin, tree, place, _snapshot: snapshot })
    }

    pub(super) fn must_have(
        &self,
        what: &'static str,
        found: &str,
        wanted: Option<&str>,
        who: &'static str,
    ) -> Result<(), Error> {
        let Some(wanted) = wanted.filter(|it| *it != found).map(str::to_owned) else { return Ok(()) };
        Err(Error::Mismatch { place: self.place.clone(), what, found: found.to_owned(), who, wanted })
    }

    /// The manifest's executable always is, since archives and some systems lose the bit.
    pub(super) fn is_executable(&self, file: &Path) -> bool {
        *file == self.manifest.executable
            || self.tree.locate(file).metadata().is_ok_and(|it| it.permissions().mode() & 0o100 != 0)
    }
}

fn check_files(manifest: &Manifest, tree: &Tree, place: &Path) -> Result<(), Error> {
    let unfit = |file: &Path, why, fix| Err(Error::Unfit { path: place.join(file), why, fix });
    if let Some(file) = manifest.files().find(|file| !tree.files.iter().any(|it| it == file)) {
        return unfit(
            file,
            "is named in the manifest, but is not a file of the driver",
            "add it, or mend the manifest",
        );
    }
    let (path, mut head) = (tree.locate(&manifest.executable), Vec::new());
    File::open(&path).and_then(|file| file.take(HEAD).read_to_end(&mut head)).map_err(|it| TreeError::Io(path, it))?;
    let first_line = head.split(|byte| *byte == b'\n').next().unwrap_or_default();
    if encoding_rs::Encoding::for_bom(&head).is_some() || (head.starts_with(b"#!") && first_line.contains(&b'\r')) {
        let why = "has a byte order mark or CRLF line endings, with which the system cannot start it";
        return unfit(&manifest.executable, why, "save it as UTF-8 without a mark, and with LF line endings");
    }
    Ok(())
}
