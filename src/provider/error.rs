use std::io;
use std::path::PathBuf;

use super::DriverName;
use crate::model::Kind;
use crate::source::{Diagnostic, closest, one_of};
use crate::stack::Findings;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no provider \"{name}\"")]
    Unknown { name: String, known: Vec<String> },
    #[error("{} has errors", .0.path.display())]
    InvalidFile(Findings),
    /// Of a provider that was given by flags.
    #[error("the new provider has errors")]
    InvalidEntry(Vec<Diagnostic>),
    #[error("{} already has a provider \"{name}\"", path.display())]
    Exists { name: String, path: PathBuf },
    #[error("the provider \"{0}\" is built in, and cannot be removed")]
    BuiltIn(String),
    #[error("provider {provider} has several scopes, and earmark never guesses one")]
    SeveralScopes { provider: String, scopes: Vec<String> },
    #[error("{scope} is not a scope of provider {provider}")]
    ForeignScope { provider: String, scope: String, scopes: Vec<String> },
    #[error("provider {0} is a whole cluster, which has no scopes")]
    Unscoped(String),
    #[error("provider {0} cannot hold a stack: the kubernetes driver does discovery only")]
    DiscoveryOnly(String),
    #[error("provider {0} is read-only, so nothing was changed")]
    ReadOnly(String),
    #[error("`import` knows only Yandex Cloud, and provider {provider} has the {driver} driver")]
    NoLiveImport { provider: String, driver: DriverName },
    #[error("the kind `{kind}` is needed, but the {driver} driver does not have it")]
    KindNotInDriver { kind: Kind, provider: String, driver: DriverName },
    #[error("the kind `{kind}` is needed, but the cloud of provider {provider} does not offer it")]
    KindNotInCloud { kind: Kind, provider: String },
    #[error("the kind `{kind}` is needed, but the `services` of provider {provider} leave it out")]
    KindNotServed { kind: Kind, provider: String },
    #[error("the installed driver {name} is damaged: {why}")]
    DamagedDriver { name: String, why: String },
    #[error("there is no home directory to keep providers.toml in")]
    NoHome,
    #[error("cannot write {}: {error}", path.display())]
    Unwritable { path: PathBuf, error: io::Error },
    #[error("another process has been editing {} for too long", .0.display())]
    Locked(PathBuf),
    #[error("{} is laid out in a way that earmark cannot edit safely", .0.display())]
    Uneditable(PathBuf),
}

impl Error {
    pub fn way_out(&self) -> String {
        match self {
            Self::Unknown { name, known } => match closest(name, known.iter().map(String::as_str)) {
                Some(meant) => format!("did you mean `{meant}`? `earmark provider list` shows them all"),
                None => format!("use {}, or make one with `earmark provider add`", one_of(known)),
            },
            Self::InvalidFile(_) | Self::InvalidEntry(_) => "nothing was changed; mend it and run this again".into(),
            Self::Exists { .. } => "choose another name, or edit that one in the file".into(),
            Self::BuiltIn(_) => "`earmark provider list` shows which providers come from the file".into(),
            Self::SeveralScopes { scopes, .. } => {
                format!("pass --scope, or put `scope` in [stack]: {}", one_of(scopes))
            }
            Self::ForeignScope { scopes, .. } => {
                format!("use {}, or add it to the provider's `scopes`", one_of(scopes))
            }
            Self::Unscoped(_) => "leave out --scope".into(),
            Self::DiscoveryOnly(provider) => {
                format!("choose another provider; `earmark discover flavors --provider {provider}` shows its nodes")
            }
            Self::ReadOnly(_) => {
                "choose a provider without `read_only`; `plan` and --dry-run show what would be changed".into()
            }
            Self::NoLiveImport { .. } => {
                "write the stack file by hand, and take each object in with `earmark adopt`".into()
            }
            Self::KindNotInDriver { provider, .. } => {
                format!("leave it out, or choose another provider; `earmark provider show {provider}` lists the kinds")
            }
            Self::KindNotInCloud { kind, .. } => {
                format!("leave it out, or use a cloud or region that has the `{}` service", kind.service)
            }
            Self::KindNotServed { kind, .. } => format!("add `{}` to them in providers.toml", kind.service),
            Self::DamagedDriver { .. } => {
                "nothing of it was run; install it again with `earmark driver install`".into()
            }
            Self::NoHome => "point EARMARK_HOME at a writable directory".into(),
            Self::Unwritable { .. } => "make it writable, or point EARMARK_HOME at a writable directory".into(),
            Self::Locked(_) => "run this again when that process has ended".into(),
            Self::Uneditable(_) => "nothing was changed; make this change in an editor".into(),
        }
    }

    pub fn is_bad_usage(&self) -> bool {
        !matches!(
            self,
            Self::Exists { .. }
                | Self::ReadOnly(_)
                | Self::DamagedDriver { .. }
                | Self::NoHome
                | Self::Unwritable { .. }
                | Self::Locked(_)
                | Self::Uneditable(_)
        )
    }
}
