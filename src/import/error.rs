use std::io;
use std::path::PathBuf;

use crate::source::FileError;

/// None quotes the file that it is about, since a state holds secrets.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {error}", path.display())]
    Unreadable { path: PathBuf, error: FileError },
    #[error("{} is not {format}: {why}", path.display())]
    Malformed { path: PathBuf, format: &'static str, why: String, fix: &'static str },
    #[error("folder {scope} has no network with the name or id \"{wanted}\"")]
    NoNetwork { wanted: String, scope: String, known: Vec<String> },
    #[error("there is nothing to import: {0}")]
    Nothing(String),
    #[error("the stack can own nothing of what was selected: {}", first_few(.0))]
    NoneToOwn(Vec<String>),
    #[error("{object} already belongs to this stack, and cannot be written: {why}")]
    Ours { object: String, why: String },
    #[error("the stack file would not be valid: {0}")]
    Invalid(String),
    #[error("{} is there already, with other content", .0.display())]
    Occupied(PathBuf),
    #[error("cannot write {}: {error}", path.display())]
    Unwritable { path: PathBuf, error: io::Error },
}

fn first_few(reasons: &[String]) -> String {
    let (shown, rest) = reasons.split_at(reasons.len().min(3));
    shown.join("; ") + &if rest.is_empty() { String::new() } else { format!("; and {} more", rest.len()) }
}

impl Error {
    pub fn is_bad_usage(&self) -> bool {
        matches!(self, Self::Unreadable { .. } | Self::Malformed { .. })
    }

    pub fn way_out(&self) -> String {
        match self {
            Self::Unreadable { error, .. } => error.fix(),
            Self::Malformed { fix, .. } => fix,
            Self::NoNetwork { known, .. } if !known.is_empty() => return format!("it has: {}", known.join(", ")),
            Self::NoNetwork { .. } | Self::Nothing(_) => "check the source, and --provider, --scope and --services",
            Self::NoneToOwn(_) => {
                "check the source, --scope and --services, or remove the cause (another stack lets go with \
                 `earmark release`) and import again; nothing was written"
            }
            Self::Ours { .. } => "a file without it would delete it: `earmark release` it, or choose another --stack",
            Self::Invalid(_) => "import fewer objects at a time, with --network or --label",
            Self::Occupied(_) => {
                "choose another --out, or delete it if an earlier import wrote it; nothing was written"
            }
            Self::Unwritable { .. } => "point --out at a file in a writable directory",
        }
        .to_owned()
    }
}
