//! What the onprem driver says before it reaches a host. `tests/hosts` has the rest.

use std::fs;

use serde_json::{Value as Json, json};

use crate::lab::{Lab, repository, stack};
use crate::providers::configure;

const FILE: &str = include_str!("../fixtures/onprem.toml");

fn configured(file: &str) -> Lab {
    let lab = Lab::new("");
    configure(&lab, file);
    lab
}

fn shown(lab: &Lab) -> Json {
    let mut provider = lab.run("provider show rack --offline --format json").exits(0).json()["provider"].take();
    for host in provider["host"].as_object_mut().unwrap().values_mut() {
        assert_eq!(host["key"].take(), json!(lab.path(".ssh/rack")));
    }
    provider
}

#[test]
fn the_flags_of_add_give_what_the_file_gives() {
    let lab = Lab::new("");
    lab.run(
        "provider add rack --driver OnPrem --address-pool 192.0.2.10-192.0.2.19,192.0.2.32/30,192.0.2.7 \
         --setting user=deploy --setting key=~/.ssh/rack --setting ledger=ADA \
         --host ada:address=ada.example.com,cores=8,memory_gib=32 \
         --host Bob:address=198.51.100.12,port=2222,user=admin,flavor=large,cores=32,memory_gib=127.5,disk_gib=2000",
    )
    .exits(0);
    let provider = shown(&lab);
    assert_eq!(provider, shown(&configured(FILE)));
    assert_eq!(provider["address_pool"], json!(["192.0.2.10-192.0.2.19", "192.0.2.33-192.0.2.34", "192.0.2.7"]));
    let logins = ["ada", "bob"].map(|host| ["user", "port", "flavor"].map(|key| &provider["host"][host][key]));
    assert_eq!(json!(logins), json!([["deploy", 22, "8c-32g"], ["admin", 2222, "large"]]));
    lab.run("provider show rack --offline").exits(0).says("198.51.100.12").says("/var/lib/earmark");

    lab.run("provider add x --driver onprem").exits(2).says("--host");
    lab.run("provider add x --driver onprem --host a").exits(2).says("NAME:KEY=VALUE");
    lab.run("provider add x --driver sim --host a:cores=1").exits(2).says("takes no `host`");
    lab.run("provider remove rack --force").exits(0);
    assert_eq!(fs::read_to_string(lab.path("home/providers.toml")).unwrap(), "");
}

#[test]
fn each_mistake_in_the_hosts_is_named_with_its_line() {
    for (old, new, complaint) in [
        ("ada.example.com", "-oProxyCommand=x", "not a host name"),
        ("ada.example.com", "me@ada.example.com:22", "keys of their own"),
        ("\"admin\"", "\"a; b\"", "not a login name"),
        ("port = 2222", "port = 70000", "above 65535"),
        ("port = 2222", "jump = \"a,b\"", "not one host"),
        ("port = 2222", "password = \"x\"", "keys alone"),
        ("port = 2222", "directory = \"/srv/x\"", "all hosts share one"),
        ("cores = 8\n", "", "has no `cores`"),
        ("cores = 8", "cores = 0", "above zero"),
        ("cores = 8", "cpus = 8", "`cores`"),
        ("cores = 8", "cores = 8\nflavor = \"Large\"", "one flavor and different sizes"),
        ("host.bob", "host.ADA", "two hosts called"),
        ("198.51.100.12\"\nport = 2222", "ADA.example.com\"", "same address and port"),
        ("ledger = \"ada\"", "", "needs a `ledger`"),
        ("ledger = \"ada\"", "ledger = \"adda\"", "no host \"adda\""),
        ("user = \"deploy\"", "directory = \"records\"", "not a directory of its own"),
        ("user = \"deploy\"", "directory = \"~/records\"", "different users"),
        ("~/.ssh/rack", "${HOME}/rack", "would misread"),
        ("192.0.2.7", "192.0.2.19", "overlap"),
        ("192.0.2.7", "192.0.2.7-9", "not a range"),
        ("\"onprem\"", "\"onprem\"\nzone = \"a\"", "takes no `zone`"),
    ] {
        configured(&FILE.replace(old, new)).run("provider list").exits(2).says(complaint).says("providers.toml:");
    }
}

#[test]
fn a_pasted_key_is_refused_and_not_shown() {
    let body = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQ";
    let key = format!("\"\"\"-----BEGIN OPENSSH PRIVATE KEY-----\n{body}\n\"\"\"");
    configured(&FILE.replace("\"~/.ssh/rack\"", &key))
        .run("provider list")
        .exits(2)
        .says("key itself")
        .never_says(body);
}

#[test]
fn a_stack_is_held_to_the_kinds_of_the_driver() {
    let lab = configured(FILE);
    lab.write("sample.toml", fs::read(repository("src/driver/onprem/sample.toml")).unwrap());
    lab.run("validate sample.toml --provider rack").exits(0);
    lab.write("stack.toml", stack("[network.main]\n[instance.web]\nsubnet = \"main\""));
    lab.run("validate stack.toml --provider rack").exits(2).says("no kind `network`").says("unknown key `subnet`");
    lab.run("list-owned --provider rack --scope other").exits(1).says("one scope");
    lab.run("driver show onprem").exits(0).says("attach_command");
}
