//! The hosts and addresses of an `onprem` provider, fit to be shown.

use std::net::Ipv4Addr;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde_json::{Value as Json, json};

use super::masking;
use crate::driver::onprem::{Fleet, Host};

pub const COLUMNS: &[&str] =
    &["host", "address", "port", "user", "jump", "flavor", "cores", "memory_gib", "disk_gib", "key"];

/// In the shape of the file, but for what the hosts share, which each of them shows.
pub fn add_settings(provider: &mut Json, fleet: &Fleet) {
    let range = |it: &RangeInclusive<Ipv4Addr>| {
        if it.start() == it.end() { it.start().to_string() } else { format!("{}-{}", it.start(), it.end()) }
    };
    let ledger = fleet.ledger.iter().map(|name| ("ledger", name.as_str()));
    provider["address_pool"] = fleet.pool.iter().map(range).collect();
    provider["settings"] = [("directory", fleet.directory.as_str())].into_iter().chain(ledger).collect();
    provider["host"] = fleet.hosts.iter().map(|host| (&host.name, settings(host))).collect();
}

/// Each is a list as long as [`COLUMNS`].
pub fn rows(hosts: &[Host]) -> Vec<Json> {
    let record = |host: &Host| {
        let mut all = settings(host);
        all["host"] = json!(host.name);
        COLUMNS.iter().map(|column| all[column].take()).collect()
    };
    hosts.iter().map(record).collect()
}

fn settings(host: &Host) -> Json {
    let number = |it: f64| if it.fract() == 0.0 { json!(it as u64) } else { json!(it) };
    let path = |it: &Option<PathBuf>| json!(it.as_ref().map(|path| path.to_string_lossy()));
    let command = |it: &Option<String>| {
        it.as_ref().map(|line| masking::command(&line.split_whitespace().map(str::to_owned).collect::<Vec<_>>()))
    };
    json!({
        "address": host.address,
        "port": host.login.port,
        "user": host.login.user,
        "key": path(&host.login.key),
        "known_hosts": path(&host.login.known_hosts),
        "jump": host.login.jump.as_ref().map(ToString::to_string),
        "flavor": host.flavor,
        "cores": number(host.size.cores),
        "memory_gib": number(host.size.memory_gib),
        "disk_gib": host.size.disk_gib.map(number),
        "private_ip": host.private_ip,
        "public_ip": host.public_ip,
        "attach_command": command(&host.hooks.attach),
        "detach_command": command(&host.hooks.detach),
    })
}
