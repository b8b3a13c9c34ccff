use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is larger than {} KiB", limit / 1024)]
    TooLarge { limit: usize },
    #[error("line {line} is not UTF-8 text")]
    NotText { line: usize },
}

impl FileError {
    pub fn fix(&self) -> &'static str {
        match self {
            Self::Io(_) => "check the path and the file's permissions",
            Self::TooLarge { .. } => "check that this is the right file, or make it smaller",
            Self::NotText { .. } => "save the file as UTF-8",
        }
    }
}

/// Stops at the limit, so that an endless file is refused quickly too.
pub fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(FileError::TooLarge { limit }) } else { Ok(bytes) }
}

pub fn read_text(path: &Path, limit: usize) -> Result<String, FileError> {
    decode(&read_bytes(path, limit)?)
}

/// UTF-8, or the encoding that a byte order mark names.
pub fn decode(bytes: &[u8]) -> Result<String, FileError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let bad = if malformed { text.find(char::REPLACEMENT_CHARACTER) } else { text.find('\0') };
    match bad {
        Some(offset) => Err(FileError::NotText { line: text[..offset].matches('\n').count() + 1 }),
        None => Ok(text.into_owned()),
    }
}
