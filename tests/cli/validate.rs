use std::fs;

use crate::lab::{GATEWAY, Lab, repository, stack};
use crate::snapshot;

fn fixture(name: &str) -> Lab {
    Lab::new(&fs::read_to_string(repository(&format!("tests/fixtures/{name}.toml"))).unwrap())
}

#[test]
fn every_error_in_one_pass_and_no_call_to_the_cloud() {
    for name in ["shape", "relations", "syntax"] {
        let lab = fixture(&format!("invalid/{name}"));
        snapshot!(name, lab.run("validate stack.toml").exits(2).transcript());
        lab.apply().exits(2);
        assert!(lab.take_calls().is_empty());
    }
}

#[test]
fn warnings_do_not_fail() {
    snapshot!("warnings", fixture("warnings").run("validate stack.toml").exits(0).transcript());
}

#[test]
fn several_files_and_json() {
    let lab = Lab::new(GATEWAY);
    lab.write("other.toml", GATEWAY.replace("memory_gib", "memory"));
    snapshot!("json", lab.run("validate stack.toml other.toml missing.toml --format json").exits(2).stdout);
    assert_eq!(lab.run("validate stack.toml").exits(0).stderr, "");
}

#[test]
fn a_file_with_no_resources_does_not_mean_delete_everything() {
    let lab = Lab::applied(GATEWAY);
    lab.write("stack.toml", stack(""));
    lab.run("apply stack.toml --yes --allow-data-loss").exits(2).says("declares no resources");
}

#[test]
fn user_data_faults_are_named_and_not_quoted() {
    let pinned = "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824";
    let lab =
        Lab::new(&format!("{GATEWAY}user_data_file = \"data\"\nuser_data_sha256 = \"{}\"", pinned.to_uppercase()));
    lab.run("validate stack.toml").exits(2).says("cannot read the user data in data");
    lab.write("data", "hello");
    lab.run("validate stack.toml").exits(0);
    lab.write("data", "hello\n");
    lab.run("validate stack.toml").exits(2).says("does not match its pinned digest");

    lab.write("stack.toml", format!("{GATEWAY}user_data_file = \"data\""));
    for (content, code, cause) in [
        (&b"#cloud-config\npassword: hunter2\nruncmd: [a, b\n"[..], 2, "is not YAML"),
        (b"#cloud-config\r\nusers:\r\n\t- hunter2\r\n", 2, "is not YAML, at its line 3"),
        (b"#cloud-config\nhunter2\n", 2, "not a YAML mapping"),
        (b"#cloud-config\nfiles: !!binary aGk=\nmode: 0644\nmode: 1\n", 0, "valid"),
        (b"#cloud-config\n", 0, "valid"),
        (b"\xef\xbb\xbf#cloud-config\n", 2, "byte order mark"),
        (b"hunter2\n\xff", 2, "line 2 is not UTF-8"),
        (b"#!/bin/sh\r\nhunter2\r\n", 0, "CRLF"),
        (&[b'x'; 256 * 1024 + 1], 2, "over 256 KiB"),
    ] {
        lab.write("data", content);
        lab.run("validate stack.toml").exits(code).says(cause).never_says("hunter2");
    }
}

#[test]
fn a_private_key_is_refused_and_never_echoed() {
    const BODY: &str = "bm90IGEgcmVhbCBrZXk";
    let armoured = |kind: &str| format!("-----BEGIN {kind} KEY-----\n{BODY}\n{BODY}==\n-----END {kind} KEY-----\n");
    let putty = format!("PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 1\n{BODY}\n");
    for key in [armoured("OPENSSH PRIVATE"), armoured("RSA PRIVATE"), armoured("PRIVATE"), putty] {
        let lab = Lab::new("");
        lab.write("id", &key);
        for setting in [
            "ssh_public_key_file = \"id\"".to_owned(),
            format!("ssh_public_key = '''{key}'''"),
            format!("ssh_public_key = \"{key}\""),
            format!("ssh_public_key = {key:?}"),
            format!("ssh_public_key_file = {key:?}"),
            format!("ssh_key = {key:?}"),
        ] {
            lab.write("stack.toml", format!("{GATEWAY}{setting}"));
            lab.run("validate stack.toml --format json").exits(2).says("this is a private key").never_says(BODY);
        }
    }
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_result() {
    let lab = Lab::new(GATEWAY);
    let clean = lab.run("plan stack.toml").exits(0).transcript();
    let utf16 = format!("\u{feff}{GATEWAY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sloppy = GATEWAY
        .replace("\"tcp\"", "\"TCP\"")
        .replace("= \"main\"", "=\t\" Main \"")
        .replace("ru-central1-a", "RU-Central1-A ");
    for saved in [format!("\u{feff}{}", GATEWAY.replace('\n', " \r\n")).into_bytes(), utf16, sloppy.into_bytes()] {
        lab.write("stack.toml", saved);
        assert_eq!(lab.run("plan stack.toml").transcript(), clean);
    }
    lab.write("stack.toml", [GATEWAY.as_bytes(), b"# \xcf\xf0\xe8"].concat());
    lab.run("validate stack.toml").exits(2).says("save the file as UTF-8");
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let lab = Lab::new(&stack(&format!("a = {}", "[".repeat(100_000))));
    lab.run("validate stack.toml").exits(2).says("not valid TOML");
    lab.run("validate /dev/zero").exits(2).says("larger than 4096 KiB");
    lab.run("validate keys").exits(2).says("cannot read keys");
}
