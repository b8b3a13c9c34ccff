use std::fs;
use std::path::Path;

use serde_json::json;

use super::acme::{Acme, TOKEN, print, refusal};

const PASSWORD: &str = "s3cret-of-the-stack";
const FILE: &str = "[stack]\nproject = 'demo'\nname = 'acme'\n[variables]\npassword = { secret = true }\n\
                    [pool.main]\npassword = '{{ var.password }}'\n";

fn with_secrets() -> Acme {
    let mut acme = Acme::new(FILE);
    acme.lab.set("EARMARK_VAR_password", PASSWORD);
    acme
}

fn holds_a_secret(path: &Path) -> bool {
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().any(|entry| holds_a_secret(&entry.path())),
        Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap()).contains("s3cret"),
    }
}

#[test]
fn secrets_reach_a_driver_on_standard_input_alone() {
    let mut acme = with_secrets();
    acme.lab.set("ACME_SITE", "named-in-the-manifest");
    acme.lab.set("YC_TOKEN", "s3cret-of-another-cloud");
    for line in [
        "plan stack.toml --out home/plan.json",
        "apply stack.toml --yes --log home/log",
        "status stack.toml",
        "audit",
        "list-owned",
        "provider show hall",
    ] {
        acme.lab.run(&format!("{line} -v --format json")).exits(0).never_says("s3cret");
    }
    let pool = acme.cloud().the("pool");
    assert_eq!(pool["fields"]["password"], PASSWORD);
    assert!(!pool["labels"].to_string().contains("s3cret"));
    assert!(
        acme.cloud().requests.iter().all(|request| request["settings"] == json!({ "token": TOKEN, "site": "north" }))
    );
    let surroundings = acme.lab.path("spool/surroundings");
    assert!(fs::read_to_string(&surroundings).unwrap().contains("ACME_SITE=named-in-the-manifest"));
    assert!(!holds_a_secret(&surroundings) && !holds_a_secret(&acme.lab.path("home")));

    acme.lab.set("EARMARK_VAR_password", "s3cret-the-second");
    acme.lab.apply().exits(0).never_says("s3cret");
    assert_eq!(acme.cloud().the("pool")["fields"]["password"], "s3cret-the-second");
}

#[test]
fn a_secret_that_a_driver_repeats_is_blanked() {
    let acme = with_secrets();
    let gossip = format!("cannot use {TOKEN} with {PASSWORD}");
    for ending in [
        format!("echo '{gossip}' >&2; exit 1"),
        format!("echo '{gossip}'; echo cannot use >&2"),
        print(refusal("invalid", &gossip)),
        print(json!({ "failed": { "message": gossip, "remedy": gossip } })),
    ] {
        acme.misbehave(move |_, request| (request["call"] == "create").then(|| ending.clone()));
        acme.lab.apply().says("cannot use").never_says("s3cret");
    }
}

#[test]
fn a_secret_stands_only_where_the_manifest_says_so() {
    let acme = with_secrets();
    acme.lab.write("stack.toml", FILE.replace("password = '{{ var.password }}'", "options.a = '{{ var.password }}'"));
    acme.lab.apply().exits(2).says("secret").never_says("s3cret");
    acme.lab.run(&format!("provider add open --driver acme --setting token={TOKEN}")).exits(2).never_says("s3cret");
    acme.lab.write("home/providers.toml", format!("[provider.hall]\ndriver = 'acme'\nsettings.token = '{TOKEN}'\n"));
    acme.destroy().exits(2).says("token").never_says("s3cret");
    assert_eq!(acme.cloud().requests.len(), 0);
}

#[test]
fn a_secret_is_blanked_in_later_calls_and_in_its_escaped_forms() {
    let mut acme = with_secrets();
    acme.lab.set("EARMARK_VAR_password", "пароль\\s3cret");
    acme.lab.apply().exits(0);
    let gossip = r"printf %s 'it holds \u043f\u0430\u0440\u043e\u043b\u044c\\s3cret'";
    for (call, line) in [("list", "plan stack.toml"), ("delete", "destroy --project demo --stack acme --yes")] {
        let ending = format!("{gossip} >&2; exit 1");
        acme.misbehave(move |_, request| (request["call"] == call).then(|| ending.clone()));
        acme.lab.run(&format!("{line} --settle 100ms")).says("it holds ***").never_says("s3cret");
    }
}

#[test]
fn a_secret_that_the_driver_cannot_tell_is_left_alone_by_an_update() {
    let acme = with_secrets();
    acme.lab.apply().exits(0);
    acme.cloud().objects[0]["fields"]["password"] = json!(null);
    let without = FILE.replace("password = '{{ var.password }}'", "");
    for file in [format!("{FILE}size = 2"), format!("{without}size = 3")] {
        acme.lab.change_to(&file).exits(0);
        assert_eq!(acme.cloud().the("pool")["fields"].get("password"), Some(&json!(null)));
    }
    assert_eq!(acme.cloud().the("pool")["fields"]["size"], 3);
}
