//! Finds a driver's files, checks them and puts them among the installed ones. Nothing of a driver is run here.

mod error;
mod git;
mod index;
mod location;
mod package;
mod release;
pub mod shelf;
mod snapshot;
pub mod template;

use std::path::PathBuf;

pub use self::error::Error;
pub use self::git::Git;
use self::location::Location;
pub use self::package::Package;
use self::release::LATEST;
pub use self::release::{parse_checksum, parse_revision, parse_subdirectory, parse_version};
use self::snapshot::Snapshot;
use super::DriverName;
use super::installed::Pin;
use crate::driver::manifest::is_driver_name;

/// What the user asked for. The source and the registry may hold a login.
pub struct Request<'a> {
    pub source: &'a str,
    pub registry: Option<&'a str>,
    pub version: Option<&'a str>,
    pub revision: Option<&'a str>,
    pub subdirectory: Option<&'a str>,
    pub checksum: Option<&'a str>,
}

pub fn obtain(request: &Request<'_>, git: &Git) -> Result<Package, Error> {
    let package = match registered(request)? {
        Some((name, version, registry)) => from_registry(&name, version.as_deref(), &registry, git)?,
        None => {
            let snapshot = Snapshot::take(&Location::parse(request.source)?, request.revision, request.version, git)?;
            Package::read(snapshot, request.subdirectory)?
        }
    };
    package.must_have("version", &package.pin.version, request.version, "--version")?;
    package.must_have("checksum", &package.pin.checksum, request.checksum, "--checksum")?;
    Ok(package)
}

/// Providers hand their secrets to whatever has their driver's name, so files that nobody has seen do not take it unasked.
pub fn check_succession(package: &Package, old: &Pin) -> Result<(), Error> {
    let (name, new) = (package.manifest.name, &package.pin);
    let is_unseen = new.commit.is_some() || new.registry.is_some();
    if !is_unseen || new.checksum == old.checksum {
        return Ok(());
    }
    if new.version == old.version {
        let [pinned, found] = [old, new].map(|pin| pin.checksum.clone());
        return Err(Error::Rewritten { name, version: new.version.clone(), pinned, found });
    }
    if new.registry.is_none() && new.source != old.source {
        return Err(Error::OtherSource { name, pinned: old.source.clone(), found: new.source.clone() });
    }
    Ok(())
}

/// One that an external driver may have.
fn check_name(name: &str) -> Result<(), Error> {
    match name {
        _ if DriverName::built_in_words().contains(&name) => Err(Error::Reserved(name.to_owned())),
        _ if !is_driver_name(name) => Err(Error::BadName(name.to_owned())),
        _ => Ok(()),
    }
}

/// The name, the version and the registry, where the source is `NAME` or `NAME@VERSION` and no directory is meant.
fn registered(request: &Request<'_>) -> Result<Option<(String, Option<String>, Location)>, Error> {
    let source = request.source.trim();
    let (name, version) = source.split_once('@').map_or((source, None), |(name, it)| (name, Some(parse_version(it))));
    let (name, Ok(version)) = (name.to_ascii_lowercase(), version.transpose()) else { return Ok(None) };
    let directory = PathBuf::from(source);
    match request.registry.filter(|it| !it.trim().is_empty()) {
        _ if !is_driver_name(&name) => Ok(None),
        None if directory.exists() => Ok(None),
        None => check_name(&name).and(Err(Error::NoRegistry(name))),
        Some(_) if directory.is_dir() => Err(Error::Ambiguous(name)),
        Some(_) if request.revision.or(request.subdirectory).is_some() => Err(Error::RegistryDecides),
        Some(registry) => {
            check_name(&name)?;
            let version = version.filter(|it| it != LATEST);
            if version.as_deref().zip(request.version).is_some_and(|(one, other)| one != other) {
                return Err(Error::TwoVersions);
            }
            Ok(Some((name, version.or(request.version.map(str::to_owned)), Location::parse(registry)?)))
        }
    }
}

fn from_registry(name: &str, version: Option<&str>, registry: &Location, git: &Git) -> Result<Package, Error> {
    const WHO: &str = "the registry's index";
    let catalogue = Snapshot::take(registry, None, None, git)?;
    let entry = index::look_up(&catalogue, name, version)?;
    let snapshot = match (&entry.repository, entry.revision.as_deref()) {
        (None, None) => catalogue,
        (own, revision) => Snapshot::take(own.as_ref().unwrap_or(registry), revision, Some(&entry.version), git)?,
    };
    let mut package = Package::read(snapshot, entry.subdirectory.as_deref())?;
    package.must_have("name", package.manifest.name, Some(name), WHO)?;
    package.must_have("version", &package.pin.version, Some(&entry.version), WHO)?;
    package.must_have("checksum", &package.pin.checksum, Some(&entry.checksum), WHO)?;
    package.pin.registry = Some(registry.to_string());
    Ok(package)
}
