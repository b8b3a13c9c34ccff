use std::path::PathBuf;
use std::time::Duration;

use super::ANSIBLE;
use crate::driver::process::RunError;
use crate::model::{Key, Status};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is not on PATH")]
    Missing(&'static str),
    #[error("{0} has no object")]
    Absent(Key),
    #[error("{0} is {1}")]
    NotRunning(Key, Status),
    #[error("{0} has no address")]
    NoAddress(Key),
    #[error("the jump host {0} has no public address")]
    PrivateJump(Key),
    #[error("the provider gives {key} the {what} {value:?}, which cannot be one")]
    Unusable { key: Key, what: &'static str, value: String },
    #[error("ssh cannot be given the path {0:?}")]
    Path(PathBuf),
    #[error("the SSH key {} is not there", .0.display())]
    NoKey(PathBuf),
    #[error("port {port} did not answer within {within:.0?}: {why}")]
    PortClosed { port: u16, within: Duration, why: String, has_console: bool },
    #[error("its console did not show \"{text}\" within {within:.0?}")]
    ConsoleSilent { text: String, within: Duration },
    #[error("{name} let nobody in as {route} within {within:.0?}: {why}")]
    NoLogin { name: String, route: String, within: Duration, why: String },
    #[error("the host key of {route} is not the one that is known, or is unknown")]
    HostKey { route: String, said: Vec<String> },
    #[error("{0} {1}")]
    Run(&'static str, RunError),
    #[error("cannot write a temporary file: {0}")]
    Scratch(std::io::Error),
    #[error("Ansible cannot read the playbook {playbook}")]
    Syntax { playbook: String, said: Vec<String> },
    #[error("the playbook {how}")]
    Playbook { how: String, said: Vec<String> },
    #[error("no play of the playbook ran on {}", .0.join(", "))]
    PassedOver(Vec<String>),
    #[error("the playbook did not end within {0:.0?}, and was stopped")]
    TooSlow(Duration),
    #[error("the playbook was stopped after a signal")]
    Stopped,
    #[error("the playbook was stopped, since {0} was deleted or released while it ran")]
    Lost(Key),
}

impl Error {
    /// What the program said, with secrets blanked.
    pub fn details(&self) -> &[String] {
        match self {
            Self::HostKey { said, .. } | Self::Syntax { said, .. } | Self::Playbook { said, .. } => said,
            _ => &[],
        }
    }

    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Missing(ANSIBLE) => "install it, as with `pipx install ansible-core`",
            Self::Missing(_) => "install OpenSSH's client",
            Self::Absent(_) | Self::NotRunning(..) => "apply the stack first, with that instance running",
            Self::NoAddress(_) | Self::Unusable { .. } => "look at its addresses with `earmark status`",
            Self::PrivateJump(_) => "give it one, or name another `jump` in [ssh]",
            Self::Path(_) => "use one without `\"`, `\\`, `${` and control characters",
            Self::NoKey(_) => "put it there, or change `key` in [ssh]",
            Self::PortClosed { has_console: false, .. } => {
                "check that it listens there and that no firewall is in the way, or raise the `timeout` of `wait_for`; \
                 then apply again"
            }
            Self::PortClosed { .. } => {
                "check its security groups and `earmark console`, or raise the `timeout` of `wait_for`; then apply again"
            }
            Self::ConsoleSilent { .. } => {
                "read it with `earmark console`, or raise the `timeout` of `wait_for`; then apply again"
            }
            Self::NoLogin { .. } => {
                "try `earmark ssh`, and check its login and any firewall on the way; then apply again"
            }
            Self::HostKey { .. } => {
                "if you know why, mend the file of known hosts; otherwise someone may be in between"
            }
            Self::Run(..) => "check that it runs by hand",
            Self::Scratch(_) => "point TMPDIR at a writable directory",
            Self::Syntax { .. } => "mend it, or install the roles and collections that it needs",
            Self::Playbook { .. } => "put that right and apply again, which runs it again; -v shows all its output",
            Self::PassedOver(_) => "make the `hosts` of a play cover them, or take them out of the provision's `hosts`",
            Self::TooSlow(_) => "raise the provision's `timeout`, and apply again",
            Self::Lost(_) => {
                "find out who did that, and look over the machine if another stack has it now; then apply again"
            }
            Self::Stopped => "apply again, which runs it from its start",
        }
    }
}
