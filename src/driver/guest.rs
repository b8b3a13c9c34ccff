//! What a driver knows of the inside of its machines.

use std::path::PathBuf;

/// The facts that tell how an instance's SSH server is reached, where its driver knows.
pub const SSH_PORT: &str = "ssh_port";
pub const SSH_USER: &str = "ssh_user";

/// How a provider itself logs in to a machine that was there before any stack.
#[derive(Clone, Debug, Default)]
pub struct HostLogin {
    /// Where its SSH server is, whatever addresses the instance has been given.
    pub host: String,
    pub key: Option<PathBuf>,
    pub known_hosts: Option<PathBuf>,
    /// As `[user@]host[:port]`.
    pub jump: Option<String>,
}

/// One that a driver brings, for each of its instances.
#[derive(Clone, Debug)]
pub struct Playbook {
    pub name: String,
    pub path: PathBuf,
    /// It comes before the stack's own playbooks, and not after them.
    pub runs_first: bool,
}
