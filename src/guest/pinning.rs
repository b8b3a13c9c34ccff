//! Keeps a playbook's connections on earmark's routes, whatever its variables and its configuration say.
//!
//! Extra variables outrank all others, `ansible_ssh_args` comes first on ssh's command line, and ssh takes an option's first
//! value. Each host has its own in a variable, since `inventory_hostname` does not follow a delegation.

use serde_json::{Value as Json, json};

use super::inventory::USUAL_SSH_ARGS;
use super::{Host, Inventory};

/// Of the 103 bytes that every system allows, our name and ssh's suffix take 31.
const LONGEST_SOCKET_DIRECTORY: usize = 72;

pub fn inventory(inventory: &Inventory) -> String {
    let can_share = has_room_for_sockets();
    inventory.to_yaml_with(|Host { variables, route, .. }| {
        let text = |name: &str| variables[name].as_str().unwrap_or_default();
        let (destination, mut all) = (&route.target.destination, variables.clone());
        let port = destination.port.map(|port| format!(" -o Port={port}")).unwrap_or_default();
        all["earmark_ssh"] = json!({ "host": destination.host, "args": format!("{}{port}", text("ansible_ssh_args")) });
        // A connection that a run by hand has left open may lead elsewhere.
        let socket = if can_share { format!("{}p", text("ansible_control_path")) } else { "none".to_owned() };
        all["ansible_control_path"] = json!(socket);
        all
    })
}

/// ssh fails outright where a socket's path is too long, as under the deep home of a CI job.
fn has_room_for_sockets() -> bool {
    let usual = || Some(dirs::home_dir()?.join(".ansible/cp").into_os_string());
    std::env::var_os("ANSIBLE_SSH_CONTROL_PATH_DIR")
        .or_else(usual)
        .is_some_and(|it| it.len() <= LONGEST_SOCKET_DIRECTORY)
}

pub fn extra_variables() -> Json {
    // `HostName` only where it is needed, since the address may be an alias in the user's configuration.
    let is_in_place = "ansible_ssh_host | default(ansible_host) == earmark_ssh.host";
    let own = format!("earmark_ssh.args ~ ('' if {is_in_place} else ' -o HostName=' ~ earmark_ssh.host)");
    json!({
        "ansible_ssh_args": format!("{{{{ ({own}) if earmark_ssh is defined else '{USUAL_SSH_ARGS}' }}}}"),
        // These come last, and of `-A` and `-a` the last counts.
        "ansible_ssh_extra_args": "{{ '-a' if earmark_ssh is defined else '' }}",
    })
}
