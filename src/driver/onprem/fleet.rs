//! The hosts and addresses that a provider lists.

use std::net::{IpAddr, Ipv4Addr};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::model::guest::Destination;

#[derive(Clone, Debug, Default)]
pub struct Fleet {
    /// In the file's order.
    pub hosts: Vec<Host>,
    /// Where each host keeps its records. It is absolute, or starts with `~/`.
    pub directory: String,
    pub pool: Vec<RangeInclusive<Ipv4Addr>>,
    /// The name of the host that records which of `pool` are taken.
    pub ledger: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Host {
    pub name: String,
    pub address: String,
    pub login: Login,
    pub hooks: Hooks,
    pub flavor: String,
    pub size: Size,
    pub private_ip: Option<IpAddr>,
    pub public_ip: Option<IpAddr>,
}

#[derive(Clone, Debug)]
pub struct Login {
    pub port: u16,
    pub user: Option<String>,
    pub key: Option<PathBuf>,
    pub known_hosts: Option<PathBuf>,
    pub jump: Option<Destination>,
}

/// Shell commands for the host.
#[derive(Clone, Debug, Default)]
pub struct Hooks {
    pub attach: Option<String>,
    pub detach: Option<String>,
}

/// The smaller one has fewer cores, or else less memory, or else less disk.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Size {
    pub cores: f64,
    pub memory_gib: f64,
    pub disk_gib: Option<f64>,
}

impl Size {
    /// The flavor of a host that names none.
    pub fn name(&self) -> String {
        let disk = self.disk_gib.map(|gib| format!("-{gib}d")).unwrap_or_default();
        format!("{}c-{}g{disk}", self.cores, self.memory_gib)
    }
}

impl Host {
    pub fn destination(&self) -> Destination {
        Destination { user: self.login.user.clone(), host: self.address.clone(), port: Some(self.login.port) }
    }

    fn own_addresses(&self) -> impl Iterator<Item = IpAddr> {
        [self.address.parse().ok(), self.private_ip, self.public_ip].into_iter().flatten()
    }
}

impl Fleet {
    /// Those that may be handed out, the lowest first.
    pub fn addresses(&self) -> impl Iterator<Item = Ipv4Addr> {
        let mut ranges = self.pool.clone();
        ranges.sort_by_key(|range| *range.start());
        ranges.into_iter().flatten().filter(|ip| self.offers(*ip))
    }

    /// A host's own address is never handed out.
    pub fn offers(&self, ip: Ipv4Addr) -> bool {
        self.pool.iter().any(|range| range.contains(&ip))
            && self.hosts.iter().flat_map(Host::own_addresses).all(|own| own != ip)
    }
}
