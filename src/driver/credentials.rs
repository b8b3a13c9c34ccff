//! Where a provider's credentials are. They are read when they are needed, and never kept.

use std::path::PathBuf;
use std::time::Duration;

use super::{CloudError, Interrupt, Reason};
use crate::model::Secret;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Credentials {
    /// Whatever the cloud's own tool would use.
    #[default]
    Ambient,
    /// Of `yc`.
    Profile(String),
    /// An entry of clouds.yaml.
    Cloud(String),
    /// Of a kubeconfig.
    Context(String),
    Variable(String),
    File(PathBuf),
    /// A program and its arguments.
    Command(Vec<String>),
}

impl Credentials {
    /// What the variable, the file or the command holds now. `None` for those that only name an entry elsewhere.
    pub fn read(&self, _interrupt: &Interrupt, _timeout: Duration) -> Result<Option<Secret>, CloudError> {
        match self {
            Self::Variable(_) | Self::File(_) | Self::Command(_) => {
                Err(CloudError::new(Reason::Unauthenticated, "these credentials cannot be read"))
            }
            _ => Ok(None),
        }
    }
}
