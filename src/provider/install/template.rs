//! What `driver new` writes: drivers/template, under the author's name for it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::{Error, check_name, snapshot};

const PLACEHOLDER: &str = "my-driver";
const EXECUTABLE: &str = "driver.py";
pub const FILES: [(&str, &str); 4] = [
    ("driver.toml", include_str!("../../../drivers/template/driver.toml")),
    (EXECUTABLE, include_str!("../../../drivers/template/driver.py")),
    ("sample.toml", include_str!("../../../drivers/template/sample.toml")),
    ("README.md", include_str!("../../../drivers/template/README.md")),
];

/// Into a directory that is not there yet, or that holds nothing but a repository's `.git`.
pub fn write(name: &str, directory: &Path) -> Result<(), Error> {
    check_name(name)?;
    let is_free = match fs::read_dir(directory) {
        Ok(mut entries) => entries.all(|entry| entry.is_ok_and(|it| it.file_name() == ".git")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => true,
        Err(_) if directory.is_file() => false,
        Err(error) => return Err(Error::Unwritable(directory.to_owned(), error)),
    };
    if !is_free {
        return Err(Error::Occupied(directory.to_owned()));
    }
    let mut made = Vec::new();
    for (file, text) in FILES {
        let path = directory.join(file);
        let created = snapshot::create(&path, file == EXECUTABLE).inspect(|_| made.push(path.clone()));
        if let Err(error) = created.and_then(|mut it| it.write_all(text.replace(PLACEHOLDER, name).as_bytes())) {
            made.iter().for_each(|path| _ = fs::remove_file(path));
            return Err(Error::Unwritable(path, error));
        }
    }
    Ok(())
}
