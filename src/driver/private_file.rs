//! Hands text to a child process by path, without showing it to anyone else.

use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::{TempDir, TempPath};

use super::watchdog::Guard;

/// Readable by this user alone, and gone when dropped.
pub struct PrivateFile {
    path: PathBuf,
    _open: File,
    _name: Option<(TempPath, Guard)>,
}

impl PrivateFile {
    /// Where /proc can reach an open file, its name is removed before it is filled, so not even SIGKILL leaves it.
    /// Elsewhere that is the watchdog's job.
    pub fn new(content: &str) -> io::Result<Self> {
        let named =
            tempfile::Builder::new().prefix("earmark-").permissions(Permissions::from_mode(0o600)).tempfile()?;
        let (mut file, name) = named.into_parts();
        let nameless = PathBuf::from(format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()));
        let is_ours = name.canonicalize().is_ok_and(|real| nameless.read_link().is_ok_and(|target| target == real));
        let (path, name) = if is_ours {
            name.close()?;
            (nameless, None)
        } else {
            let guard = Guard::file(&name);
            (name.to_path_buf(), Some((name, guard)))
        };
        file.write_all(content.as_bytes())?;
        Ok(Self { path, _open: file, _name: name })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// For a program that needs real names, or writes files of its own. It goes with all that it holds.
pub struct PrivateDirectory {
    directory: TempDir,
    _guard: Guard,
}

impl PrivateDirectory {
    pub fn new() -> io::Result<Self> {
        let directory =
            tempfile::Builder::new().prefix("earmark-").permissions(Permissions::from_mode(0o700)).tempdir()?;
        Ok(Self { _guard: Guard::directory(directory.path()), directory })
    }

    pub fn path(&self) -> &Path {
        self.directory.path()
    }
}
