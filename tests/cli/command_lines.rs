//! What the driver says to `yc`. The lab checks every call of every test against the reference; these show that the
//! calls so checked are all that the driver has.

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use crate::lab::{FOLDER, GATEWAY, Lab, SERVICES, id, repository, stack};
use crate::{flags, snapshot};

const EVERYTHING: &str = include_str!("../fixtures/everything.toml");

/// Made once, since three tests read it.
static WHOLE_LIFE: LazyLock<Vec<Vec<String>>> =
    LazyLock::new(|| [EVERYTHING, SERVICES].into_iter().flat_map(life).collect());

fn life(file: &str) -> Vec<Vec<String>> {
    let lab = Lab::new(file);
    lab.run("apply stack.toml --yes --parallelism 1").exits(0);
    lab.yc(&format!("compute instance stop --id {}", id(&lab.all("compute instance")[0])));
    lab.write("ttl.toml", file.replace("[stack]", "[stack]\nttl = \"1h\""));
    lab.run("apply ttl.toml --yes").exits(0);
    lab.run("apply stack.toml --yes").exits(0);
    lab.run("destroy stack.toml --yes").exits(0);
    lab.take_calls()
}

#[test]
fn every_flag_and_property_in_the_driver_is_sent_and_so_checked() {
    let edits = crate::changes::all().into_iter().flat_map(|edit| {
        let lab = Lab::applied(&edit.before);
        lab.change_to(&edit.after).exits(0);
        lab.take_calls()
    });
    let lab = Lab::new("");
    lab.run("provider add named --driver yandex --profile default").exits(0);
    lab.run("list-owned --kind network --provider named --all-scopes").exits(0);
    let edits = edits.chain(lab.take_calls());
    // dns.rs has the zone that needs a second page, drift.rs the address that is no longer reserved, and adoption.rs
    // the objects that lose their last label.
    let sent = WHOLE_LIFE.iter().cloned().chain(edits).flatten().collect::<Vec<_>>().join(" ");
    let sent = sent + " --page-token --reserved=true earmark-released=";
    let mut in_source = BTreeSet::new();
    for entry in fs::read_dir(repository("src/driver/yandex")).unwrap() {
        let source = fs::read_to_string(entry.unwrap().path()).unwrap();
        let source = source.split("#[cfg(test)]").next().unwrap();
        let is_name = |text: &str| text.len() > 3 && text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'));
        for literal in source.split('"').filter(|literal| !literal.contains(' ')) {
            in_source.extend((literal.starts_with("--") && is_name(literal)).then(|| literal.to_owned()));
            let properties = literal.split(',').filter_map(|pair| pair.split_once('=')).filter(|(key, _)| is_name(key));
            in_source.extend(properties.map(|(key, _)| format!("{key}=")));
        }
    }
    assert!(in_source.contains("--source-image-family") && in_source.contains("nat-address="), "{in_source:?}");
    let unsent: Vec<_> = in_source.iter().filter(|name| !sent.contains(*name)).collect();
    assert!(unsent.is_empty(), "add these to a stack under tests/fixtures: {unsent:?}");
}

#[test]
fn every_call_pins_what_a_profile_could_change() {
    for call in WHOLE_LIFE.iter().filter(|call| call[0] != "config") {
        let words = flags::words(call);
        let (verb, first_flag) = (words[2], call.iter().find(|word| word.starts_with('-')).unwrap());
        let retries = if verb == "get" || verb.starts_with("list") { 3 } else { 0 };
        let ending = format!("--folder-id {FOLDER} --format json --no-browser --retry {retries}");
        assert!((call[1] == "v0" || call[0] == "resource-manager") && call.join(" ").ends_with(&ending), "{call:?}");
        assert!(verb == "list" || first_flag == if verb == "create" { "--name" } else { "--id" }, "{call:?}");
    }
}

#[test]
fn the_creates_of_every_attribute() {
    let is_create = |word: &String| ["create", "add-records", "add-access-binding"].contains(&word.as_str());
    let creates = WHOLE_LIFE.iter().filter(|call| call.iter().any(is_create)).cloned();
    let shown = creates.map(|mut call| {
        if let Some(at) = call.iter().position(|word| word == "--metadata-from-file") {
            call[at + 1] =
                call[at + 1].split(',').map(|pair| pair.split('=').next().unwrap()).collect::<Vec<_>>().join(",");
        }
        call[..call.len() - 7].join(" ").replace(" --", "\n    --")
    });
    snapshot!("creates", shown.collect::<Vec<_>>().join("\n"));
}

#[test]
fn an_older_yc_is_called_without_the_pin() {
    let lab = Lab::new(GATEWAY);
    lab.hook(r#"*" v0 "*) fail "execute command: Unknown command 'v0'";;"#);
    lab.apply().exits(0);
    lab.the("compute instance", "gateway");
}

#[test]
fn yc_gets_no_input() {
    let lab = Lab::new(&stack("[network.main]"));
    lab.hook("*) if read -r line; then mark; fi;;");
    let input = fs::File::open(lab.path("stack.toml")).unwrap();
    assert!(lab.command("apply stack.toml --yes").stdin(input).output().unwrap().status.success());
    assert!(!lab.path("marked").exists());
}

#[test]
fn the_notice_of_a_new_version_is_not_part_of_a_reply() {
    let lab = Lab::new(GATEWAY);
    let notice = r#"printf "There is a new yc version '1.34.0' available.\nSee the notes.\n""#;
    lab.hook(&format!("*list*) {notice};;\n*create*) cloud \"$@\"; {notice}; exit;;"));
    lab.apply().exits(0).never_says("looking for");
}
