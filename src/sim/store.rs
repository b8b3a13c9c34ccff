//! The simulated cloud on disk. Writers take turns and replace the file whole, so a reader needs no lock and a
//! killed writer leaves no damage.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::cloud::{Cloud, FORMAT};

const DATA: &str = "cloud.json";
const DRAFT: &str = "cloud.json.new";
const LOCK: &str = "lock";

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the simulator has nowhere to keep its data; set EARMARK_HOME")]
    NoHome,
    #[error("the simulator cannot use {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("the simulator's data in {} is damaged; `earmark sim reset` clears it", .0.display())]
    Damaged(PathBuf),
    #[error("the simulator's data in {} is from a later earmark; upgrade, or run `earmark sim reset`", .0.display())]
    LaterFormat(PathBuf),
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |source| StoreError::Io { path: path.to_owned(), source }
}

fn directory() -> Result<PathBuf, StoreError> {
    let home = std::env::var_os("EARMARK_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    Ok(home.or_else(|| Some(dirs::data_dir()?.join("earmark"))).ok_or(StoreError::NoHome)?.join("sim"))
}

/// Held until the file is dropped, or the process dies.
fn lock(directory: &Path) -> Result<File, StoreError> {
    // Private, since the cloud holds user data.
    DirBuilder::new().recursive(true).mode(0o700).create(directory).map_err(at(directory))?;
    let path = directory.join(LOCK);
    File::create(&path).and_then(|file| file.lock().map(|()| file)).map_err(at(&path))
}

/// The cloud as it is now, with every operation that is due carried out.
pub fn read() -> Result<Cloud, StoreError> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let path = directory()?.join(DATA);
    let mut cloud = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Cloud::default(),
        Err(error) => return Err(at(&path)(error)),
        Ok(bytes) => match serde_json::from_slice::<Cloud>(&bytes) {
            Ok(cloud) if cloud.is_sound() => cloud,
            _ if serde_json::from_slice::<Version>(&bytes).is_ok_and(|version| version.format > FORMAT) => {
                return Err(StoreError::LaterFormat(path));
            }
            _ => return Err(StoreError::Damaged(path)),
        },
    };
    cloud.catch_up();
    Ok(cloud)
}

/// Saves the change only if it succeeds, so a refused request changes nothing.
pub fn update<T, E: From<StoreError>>(change: impl FnOnce(&mut Cloud) -> Result<T, E>) -> Result<T, E> {
    let directory = directory()?;
    let _turn = lock(&directory)?;
    let mut cloud = read()?;
    let result = change(&mut cloud)?;
    let (draft, path) = (directory.join(DRAFT), directory.join(DATA));
    let bytes = serde_json::to_vec(&cloud).map_err(io::Error::other);
    bytes.and_then(|bytes| fs::write(&draft, bytes)).and_then(|()| fs::rename(&draft, &path)).map_err(at(&path))?;
    Ok(result)
}

pub fn reset() -> Result<(), StoreError> {
    let directory = directory()?;
    let _turn = lock(&directory)?;
    for path in [DATA, DRAFT].map(|name| directory.join(name)) {
        match fs::remove_file(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(at(&path)(error)),
            _ => {}
        }
    }
    Ok(())
}
