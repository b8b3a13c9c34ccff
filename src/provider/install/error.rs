use std::io;
use std::path::PathBuf;

use super::index;
use super::release::{LATEST, NAME_RULE};
use crate::driver::manifest;
use crate::provider;
use crate::source::{Diagnostic, FileError, TreeError, closest, one_of};
use crate::stack::Findings;

/// None holds a URL's login. After any of them, the driver that was installed still is.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Provider(#[from] provider::Error),
    #[error("\"{0}\" cannot be a driver's name")]
    BadName(String),
    #[error("{0} is the name of a built-in driver")]
    Reserved(String),
    #[error("there is no driver \"{name}\"")]
    NotInstalled { name: String, known: Vec<String> },
    #[error("the driver {0} is built in, and cannot be removed")]
    BuiltIn(String),
    #[error("the driver {name} is used by these providers: {}", providers.join(", "))]
    InUse { name: String, providers: Vec<String> },
    #[error("{} is already there, and is not an empty directory", .0.display())]
    Occupied(PathBuf),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),

    #[error("this cannot be a git URL: {0}")]
    BadUrl(&'static str),
    #[error("cannot read the directory \"{0}\": {1}")]
    NoDirectory(String, io::Error),
    #[error("there is no directory {0} here, and no registry to look that name up in")]
    NoRegistry(String),
    #[error("{0} is a directory here, and may be a name in the registry too")]
    Ambiguous(String),
    #[error("--rev and --path do not go with a name, since the registry's index gives them")]
    RegistryDecides,
    #[error("--version differs from the version after the `@`")]
    TwoVersions,

    #[error("there is no `git` on PATH")]
    NoGit,
    #[error("git could not fetch {place}: {why}")]
    Unfetched { place: String, why: String },
    #[error("{place} has no branch, tag or commit {revision}")]
    NoRevision { place: String, revision: String },
    #[error("{place} has no directory {subdirectory}")]
    NoSubdirectory { place: String, subdirectory: String },
    #[error("{0} has no {file}", file = index::FILE_NAME)]
    NoIndex(String),
    #[error("the registry {registry} has no driver {name}")]
    NotRegistered { registry: String, name: String, known: Vec<String> },
    #[error("the registry {registry} has no version {version} of {name}")]
    NoVersion { registry: String, name: String, version: String, known: Vec<String> },

    #[error("{0} has no {file}", file = manifest::FILE_NAME)]
    NoManifest(String),
    #[error("cannot read {0}: {1}")]
    Unreadable(String, FileError),
    #[error(transparent)]
    Tree(#[from] TreeError),
    #[error("{} {why}", path.display())]
    Unfit { path: PathBuf, why: &'static str, fix: &'static str },
    #[error("the driver in {place} has the {what} {found}, but {who} says {wanted}")]
    Mismatch { place: String, what: &'static str, found: String, who: &'static str, wanted: String },
    #[error("{name} {version} is pinned to {pinned}, but these files of the same version have {found}")]
    Rewritten { name: &'static str, version: String, pinned: String, found: String },
    #[error("the driver {name} was installed from {pinned}, and this one comes from {found}")]
    OtherSource { name: &'static str, pinned: String, found: String },
    #[error("the files in {0} changed while they were being copied")]
    Moving(String),
}

impl Error {
    pub(super) fn invalid_file(path: String, text: String, diagnostics: Vec<Diagnostic>) -> Self {
        provider::Error::InvalidFile(Findings { path: path.into(), text, diagnostics }).into()
    }

    pub fn way_out(&self) -> String {
        let meant = |name: &str, known: &[String]| {
            closest(name, known.iter().map(String::as_str)).map(|meant| format!("did you mean `{meant}`?"))
        };
        let advice = match self {
            Self::Provider(error) => return error.way_out(),
            Self::NotInstalled { name, known } => {
                return meant(name, known).unwrap_or("`earmark driver list` shows them all".to_owned());
            }
            Self::NotRegistered { name, known, .. } if !known.is_empty() => {
                return meant(name, known).unwrap_or_else(|| format!("use {}", one_of(known)));
            }
            Self::NoVersion { known, .. } => return format!("use {}", one_of(known)),
            Self::Ambiguous(name) => return format!("write ./{name} for the one, or {name}@{LATEST} for the other"),
            Self::BadName(_) => NAME_RULE,
            Self::Reserved(_) => "that one needs no installing, and any other needs a name of its own",
            Self::BuiltIn(_) => "`earmark driver list` shows which drivers were installed",
            Self::InUse { .. } => {
                "remove them first, or pass --force; their stacks cannot be destroyed until it is installed again"
            }
            Self::Occupied(_) => "name another directory after the driver's name",
            Self::Unwritable(..) => "check the permissions there, and that the disk has room",
            Self::BadUrl(_) => "write it like https://example.com/acme.git or git@example.com:acme.git",
            Self::NoDirectory(..) => "check the path; a git URL starts like https://, and an archive needs unpacking",
            Self::NoRegistry(_) => "check the path, or name a registry with --registry or EARMARK_REGISTRY",
            Self::RegistryDecides => "choose with --version instead",
            Self::TwoVersions => "keep one",
            Self::NoGit => "install git, or install the driver from a directory",
            Self::Unfetched { .. } => {
                "check the URL and --timeout; git may ask nothing here, so a login needs a credential helper or an SSH \
                 agent, and an SSH host must be known"
            }
            Self::NoRevision { .. } => "`git ls-remote` lists its branches and tags",
            Self::NoSubdirectory { .. } => "check the path, which starts at the top and follows no link",
            Self::NotRegistered { .. } => "its index lists no driver at all; check --registry and EARMARK_REGISTRY",
            Self::NoIndex(_) => "check --registry and EARMARK_REGISTRY; a bare repository needs a file:// URL",
            Self::NoManifest(_) => {
                "name the directory that holds it, or give that with --path; a bare repository needs a file:// URL"
            }
            Self::Unreadable(_, error) => error.fix(),
            Self::Tree(error) => error.fix(),
            Self::Unfit { fix, .. } => fix,
            Self::Mismatch { .. } => "nothing was installed; check what was asked for, or ask whoever publishes it",
            Self::Rewritten { .. } | Self::OtherSource { .. } => {
                "nothing was installed; if you trust these files, pass --force, or name them with --checksum"
            }
            Self::Moving(_) => "nothing was installed; run this again",
        };
        advice.to_owned()
    }

    pub fn is_bad_usage(&self) -> bool {
        matches!(
            self,
            Self::BadName(_)
                | Self::Reserved(_)
                | Self::NotInstalled { .. }
                | Self::BuiltIn(_)
                | Self::BadUrl(_)
                | Self::NoDirectory(..)
                | Self::NoRegistry(_)
                | Self::Ambiguous(_)
                | Self::RegistryDecides
                | Self::TwoVersions
                | Self::NoRevision { .. }
                | Self::NoSubdirectory { .. }
                | Self::NoIndex(_)
                | Self::NotRegistered { .. }
                | Self::NoVersion { .. }
                | Self::NoManifest(_)
                | Self::Unreadable(..)
                | Self::Tree(_)
                | Self::Unfit { .. }
        )
    }
}
