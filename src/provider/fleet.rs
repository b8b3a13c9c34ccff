//! The hosts of an `onprem` provider, with the settings that they share.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use super::{masking, ranges, reference};
use crate::driver::onprem::{Fleet, Hooks, Host, Login, Size};
use crate::model::guest::{Destination, is_host, is_user};
use crate::model::is_slug;
use crate::source::{Content, Item, Node, Table, suggestion};

const MOST_HOSTS: usize = 500;
const LONGEST_TEXT: usize = 4096;
/// The same for every login, so that a machine has one record whoever claims it.
const DIRECTORY: &str = "/var/lib/earmark";
const SSH_PORT: u16 = 22;

/// Paths on this machine are relative to `directory`.
pub fn read(provider: &mut Table<'_>, directory: &Path) -> Fleet {
    let none = Node::new(provider.span.clone(), Content::Table(Vec::new()));
    let item = provider.get("settings").unwrap_or(Item::root(&none, provider.diagnostics));
    let Some(mut settings) = item.table() else { return Fleet::default() };
    let unset = Login { port: SSH_PORT, user: None, key: None, known_hosts: None, jump: None };
    let shared = (login(&mut settings, &unset, directory), hooks(&mut settings, &Hooks::default()));

    let items = host_items(provider);
    let hosts: Vec<_> = items.iter().filter_map(|item| Some((*item, host(*item, &shared, directory)?))).collect();
    refuse_clashes(&hosts);
    let hosts: Vec<_> = hosts.into_iter().map(|(_, host)| host).collect();
    let records = settings.get("directory").and_then(|item| remote_directory(item, &hosts));
    let (pool, ledger) = (provider.get("address_pool"), settings.get("ledger"));
    if let Some(pool) = pool.filter(|_| ledger.is_none()) {
        let fix = "add `ledger = \"HOST\"` to the provider's `settings`; that host records which addresses are taken";
        pool.key_error("`address_pool` needs a `ledger`", fix);
    }
    let ledger = ledger.and_then(|item| host_name(item, &items));
    settings.finish("`settings` for the onprem driver");
    let directory = records.unwrap_or_else(|| DIRECTORY.to_owned());
    Fleet { hosts, directory, pool: pool.map(ranges::addresses).unwrap_or_default(), ledger }
}

fn host_items<'a>(provider: &mut Table<'a>) -> Vec<Item<'a>> {
    const FIX: &str =
        "give each a table `[provider.NAME.host.HOST]`, or pass --host HOST:address=ADDRESS,cores=8,memory_gib=32";
    provider.suggest_for("host", &["hosts", "machines", "servers"]);
    let Some(item) = provider.get("host") else {
        provider.report_missing("host", FIX);
        return Vec::new();
    };
    let items = item.entries();
    if items.as_ref().is_some_and(|items| !(1..=MOST_HOSTS).contains(&items.len())) {
        item.key_error(format!("a provider has 1 to {MOST_HOSTS} hosts"), FIX);
        return Vec::new();
    }
    items.unwrap_or_default()
}

fn name_of(host: &Item<'_>) -> String {
    host.key.trim().to_ascii_lowercase()
}

fn host_name(item: Item<'_>, hosts: &[Item<'_>]) -> Option<String> {
    let (name, known) =
        (reference::harmless(item)?.to_ascii_lowercase(), hosts.iter().map(name_of).collect::<Vec<_>>());
    if known.contains(&name) || known.is_empty() {
        return Some(name);
    }
    let fix = suggestion(&name, &known.iter().map(String::as_str).collect::<Vec<_>>());
    item.reject(format!("the provider has no host \"{name}\""), fix)
}

fn host(item: Item<'_>, shared: &(Login, Hooks), directory: &Path) -> Option<Host> {
    let name = name_of(&item);
    if !is_slug(&name) {
        item.key_error(
            "this cannot be a host's name",
            "use up to 63 of a-z, 0-9, `-` and `_`, from a letter or a digit",
        );
    }
    let mut table = item.table()?;
    let address = table.require("address", "\"10.0.0.11\"").and_then(address);
    let (login, hooks) = (login(&mut table, &shared.0, directory), hooks(&mut table, &shared.1));
    let [cores, memory_gib] = ["cores", "memory_gib"].map(|key| table.require(key, "8").and_then(amount));
    let disk_gib = table.get("disk_gib").and_then(amount);
    let flavor = table.get("flavor").and_then(reference::name).map(|name| name.to_ascii_lowercase());
    let [private_ip, public_ip] = ["private_ip", "public_ip"].map(|key| table.get(key).and_then(ip));
    let why = "a machine with two directories could be claimed twice, so all hosts share one";
    table.refuse("directory", why, "move it to the provider's `settings`");
    table.suggest_for("address", &["host", "hostname", "ip"]);
    table.suggest_for("cores", &["cpu", "cpus", "vcpus"]);
    table.suggest_for("memory_gib", &["memory", "ram"]);
    table.suggest_for("disk_gib", &["disk"]);
    table.finish(&format!("the host `{name}`"));
    let size = Size { cores: cores?, memory_gib: memory_gib?, disk_gib };
    let flavor = flavor.unwrap_or_else(|| size.name());
    Some(Host { name, address: address?, login, hooks, flavor, size, private_ip, public_ip })
}

fn refuse_clashes(hosts: &[(Item<'_>, Host)]) {
    let (mut names, mut places, mut flavors) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for (item, host) in hosts {
        let place = (&host.address, host.login.port, host.login.jump.as_ref().map(ToString::to_string));
        if names.insert(&host.name, host).is_some() {
            let message = format!("there are two hosts called \"{}\"", host.name);
            item.key_error(message, "rename one; letter case does not count");
        } else if let Some(other) = places.insert(place, host) {
            let message = format!("the hosts {} and {} have the same address and port", other.name, host.name);
            item.key_error(message, "list each machine once");
        }
        let first = *flavors.entry(&host.flavor).or_insert(host);
        if first.size != host.size {
            let message = format!("the hosts {} and {} have one flavor and different sizes", first.name, host.name);
            item.key_error(message, "give each size a `flavor` of its own, or leave that out");
        }
    }
}

fn login(table: &mut Table<'_>, shared: &Login, directory: &Path) -> Login {
    let shared = shared.clone();
    let [key, known_hosts] = ["key", "known_hosts"].map(|key| table.get(key).and_then(|item| file(item, directory)));
    table.refuse("password", "the onprem driver logs in with keys alone", "name the private key's file in `key`");
    table.suggest_for("user", &["username", "login", "ssh_user"]);
    table.suggest_for("key", &["private_key", "identity_file", "ssh_key"]);
    Login {
        port: table.get("port").and_then(port).unwrap_or(shared.port),
        user: table.get("user").and_then(user).or(shared.user),
        key: key.or(shared.key),
        known_hosts: known_hosts.or(shared.known_hosts),
        jump: table.get("jump").and_then(jump).or(shared.jump),
    }
}

fn hooks(table: &mut Table<'_>, shared: &Hooks) -> Hooks {
    let [attach, detach] = ["attach_command", "detach_command"].map(|key| table.get(key).and_then(command));
    Hooks { attach: attach.or(shared.attach.clone()), detach: detach.or(shared.detach.clone()) }
}

fn address(item: Item<'_>) -> Option<String> {
    let text = reference::harmless(item)?.to_ascii_lowercase();
    let bare = text.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(&text);
    if is_host(bare) && (!bare.contains(':') || bare.parse::<IpAddr>().is_ok()) {
        return Some(bare.to_owned());
    }
    item.reject(
        "`address` is not a host name or an IP address",
        "write that alone; `user` and `port` have keys of their own",
    )
}

fn ip(item: Item<'_>) -> Option<IpAddr> {
    let parsed = item.text()?.parse().ok();
    parsed.or_else(|| item.reject(format!("`{}` is not an IP address", item.key), "write it like \"10.0.0.11\""))
}

fn amount(item: Item<'_>) -> Option<f64> {
    let number = item.positive_number()?;
    if number.is_finite() {
        Some(number)
    } else {
        item.reject(format!("`{}` is infinite", item.key), "give the real size")
    }
}

fn port(item: Item<'_>) -> Option<u16> {
    let port = u16::try_from(item.positive_integer()?).ok();
    port.or_else(|| item.reject("`port` is above 65535", "give the port of its SSH server"))
}

fn user(item: Item<'_>) -> Option<String> {
    let name = reference::harmless(item)?;
    if is_user(name) {
        return Some(name.to_owned());
    }
    item.reject("`user` is not a login name", "use letters, digits, `.`, `_`, `@` and `-`, and no `-` at the start")
}

fn jump(item: Item<'_>) -> Option<Destination> {
    let parsed = Destination::parse(reference::harmless(item)?);
    parsed.or_else(|| item.reject("`jump` is not one host", "write it like \"admin@gate.example.com:2222\""))
}

fn file(item: Item<'_>, directory: &Path) -> Option<PathBuf> {
    if masking::holds_a_token(item.text()?) {
        let fix = "give the path of its file; replace a private key if others may have seen it";
        return item.reject(format!("`{}` holds what looks like a key itself", item.key), fix);
    }
    let path = reference::path(item, directory)?;
    let path = std::path::absolute(&path).unwrap_or(path);
    if path.to_str().is_some_and(|text| !text.contains(['"', '\\']) && !text.contains("${")) {
        return Some(path);
    }
    item.reject(format!("ssh would misread the path of `{}`", item.key), "use a path without `\"`, `\\` and `${`")
}

fn command(item: Item<'_>) -> Option<String> {
    let text = reference::harmless(item)?;
    if (1..=LONGEST_TEXT).contains(&text.len()) && !text.contains('\0') {
        return Some(text.replace("\r\n", "\n"));
    }
    item.reject(format!("`{}` is not a command", item.key), format!("write 1 to {LONGEST_TEXT} bytes for `sh`"))
}

fn remote_directory(item: Item<'_>, hosts: &[Host]) -> Option<String> {
    let path = reference::harmless(item)?.trim_end_matches('/');
    let is_at_home = path.starts_with("~/");
    if !(is_at_home || path.starts_with('/')) || path.len() > LONGEST_TEXT || path.contains(char::is_control) {
        let fix = format!("write it like \"{DIRECTORY}\" or \"~/.earmark\"");
        return item.reject("`directory` is not a directory of its own on the hosts", fix);
    }
    if is_at_home && hosts.windows(2).any(|pair| pair[0].login.user != pair[1].login.user) {
        let message = "the hosts have different users, so one machine under two names would have two directories";
        return item.reject(message, "give an absolute `directory`");
    }
    Some(path.to_owned())
}
