//! Reaches into guests with the user's own `ssh` and Ansible, neither of which is shown a cloud's credentials.

mod ansible;
mod error;
mod inventory;
mod pinning;
mod probe;
mod recap;
mod route;
mod ssh;
mod yaml;

use std::path::PathBuf;

pub use self::ansible::{ANSIBLE, Lost, Play};
pub use self::error::Error;
pub use self::inventory::{Host, Inventory};
pub use self::route::{Machines, Route};
pub use self::ssh::SSH;
use crate::driver::{Driver, Interrupt, Trace};
use crate::model::guest::Guests;

/// The means to reach one stack's guests.
pub struct Reach<'a> {
    pub guests: &'a Guests,
    pub driver: &'a dyn Driver,
    /// Where host keys are learnt, unless the file says otherwise.
    pub known_hosts: Option<PathBuf>,
    pub interrupt: &'a Interrupt,
    /// Hears of each command, and of what a playbook prints.
    pub trace: Option<Trace>,
}

impl Reach<'_> {
    /// ssh would only warn of it, and then be turned away for as long as it is tried.
    pub fn check_key(&self) -> Result<(), Error> {
        self.guests.ssh.key.iter().find(|key| !key.is_file()).map_or(Ok(()), |key| Err(Error::NoKey(key.clone())))
    }

    fn trace_command(&self, program: &str, arguments: &[String]) {
        self.trace.iter().for_each(|trace| trace(&format!("$ {program} {}", shell_line(arguments))));
    }
}

pub fn find(program: &'static str) -> Result<PathBuf, Error> {
    which::which(program).map_err(|_| Error::Missing(program))
}

/// No word that is given to it holds a NUL.
fn shell_line(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
