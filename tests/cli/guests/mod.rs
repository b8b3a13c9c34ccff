//! `inventory`, `ssh`, `wait_for` and `[provision]`, with stand-ins for `ssh` and Ansible. tests/hosts has the real ones.
//!
//! The simulator's addresses are made up. A test that waits for a port goes by way of `GATE`, or moves its guest to loopback.

mod files;
mod provisions;
mod reaching;
mod waits;

use std::fs;

use crate::lab::{BASE, Lab, MACHINE, repository, stack};

/// Sends every try at a port through the stand-in for `ssh`.
const GATE: &str = "[ssh]\naddress = \"private\"\njump = \"me@gate.invalid\"\n";
const PLAYBOOK: &str = "- hosts: all\n  tasks: []\n";

/// A public `web`, two private workers, and then `more`, which may begin with keys for the workers.
fn cluster(more: &str) -> String {
    let login = "ssh_public_key_file = \"keys/ed25519.pub\"\n";
    stack(&format!(
        "{BASE}[instance.web]\n{MACHINE}{login}public_ip = true\nssh_username = \"admin\"\nlabels = {{ tier = \"front-end\" }}\n\
         [instance.worker]\ncount = 2\n{MACHINE}{login}{more}"
    ))
}

fn equipped(stack_file: &str) -> Lab {
    let lab = Lab::new(stack_file);
    for name in ["ssh", "ansible-playbook"] {
        std::os::unix::fs::symlink(repository("tests/fixtures/guests").join(name), lab.path("bin").join(name)).unwrap();
    }
    lab.write("site.yml", PLAYBOOK);
    lab
}

fn read(lab: &Lab, name: &str) -> String {
    fs::read_to_string(lab.path(name)).unwrap_or_default()
}

/// The lines that a stand-in has written since the last time.
fn take(lab: &Lab, name: &str) -> Vec<String> {
    let lines = read(lab, name).lines().map(str::to_owned).collect();
    lab.write(name, "");
    lines
}

fn label(lab: &Lab, instance: &str, key: &str) -> Option<String> {
    let found = lab.stored_as("instance").into_iter().find(|it| it["labels"]["earmark-resource"] == instance);
    found.unwrap()["labels"][key].as_str().map(str::to_owned)
}

/// The private one and the public one.
fn addresses(lab: &Lab, instance: &str) -> [String; 2] {
    let own = &lab.the("compute instance", instance)["network_interfaces"][0]["primary_v4_address"];
    [&own["address"], &own["one_to_one_nat"]["address"]].map(|it| it.as_str().unwrap_or_default().to_owned())
}
