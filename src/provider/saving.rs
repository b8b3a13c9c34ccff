//! Replaces a file whole or not at all.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, fchown};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const MOST_LINKS: usize = 40;
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// Where a link leads, even if nothing is there yet, with its directory made.
pub fn prepare(path: &Path) -> io::Result<PathBuf> {
    let mut target = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(next) = target.read_link() else {
            DirBuilder::new().recursive(true).mode(0o700).create(directory(&target))?;
            return Ok(target);
        };
        target = directory(&target).join(next);
    }
    Err(io::Error::other("it is a loop of symbolic links"))
}

/// Locks the directory, since the file itself is about to become another. `None` if someone else keeps it locked.
pub fn lock(target: &Path) -> io::Result<Option<File>> {
    let (handle, started) = (File::open(directory(target))?, Instant::now());
    while started.elapsed() < LONGEST_WAIT {
        match handle.try_lock() {
            Ok(()) => return Ok(Some(handle)),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Ok(None)
}

/// Keeps the mode and, where it may, the owner. A new file is for this user alone.
pub fn replace(target: &Path, content: &[u8]) -> io::Result<()> {
    let mut draft = tempfile::Builder::new().prefix(".earmark-").tempfile_in(directory(target))?;
    if let Ok(old) = fs::metadata(target) {
        // A rename would get past both.
        if old.permissions().readonly() || !old.is_file() {
            return Err(io::Error::other("it is read-only, or not a regular file"));
        }
        let _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(target).map(drop).map_err(|failure| failure.error)
}

fn directory(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
