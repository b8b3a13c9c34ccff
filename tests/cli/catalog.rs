//! `list-owned --cached` and `--changes`.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value as Json, json};

use crate::lab::{BASE, FOLDER, GATEWAY, Lab, MACHINE, id, our_labels, stack};
use crate::providers::column;

fn listed(lab: &Lab, flags: &str) -> Json {
    lab.run(&format!("list-owned --format json {flags}")).exits(0).json()
}

fn files(lab: &Lab) -> Vec<PathBuf> {
    fs::read_dir(lab.path("home/cache/catalog")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// As "change kind fields".
fn changes(listing: &Json) -> Vec<String> {
    let shown = |it: &Json| {
        let fields = column(&it["fields"], "field");
        let words = [&it["change"], &it["kind"]].into_iter().chain(fields.as_array().unwrap());
        words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    listing["changes"].as_array().unwrap().iter().map(shown).collect()
}

#[test]
fn the_catalog_answers_without_the_cloud_and_states_its_age() {
    let lab = Lab::applied(GATEWAY);
    lab.run("list-owned --cached").exits(1).says("the catalog has no listing");
    let live = listed(&lab, "");
    listed(&lab, "--all-scopes");
    lab.destroy().exits(0);
    fs::remove_file(lab.path("bin/yc")).unwrap();
    for flags in ["", "--all-scopes", &format!("--scope {FOLDER}")] {
        let cached = listed(&lab, &format!("--cached {flags}"));
        for field in ["reference", "id", "status", "created_at", "monthly_cost"] {
            assert_eq!(column(&cached["resources"], field), column(&live["resources"], field));
        }
        assert!(cached["cached"] == true && cached["age_seconds"].is_u64() && live["cached"] == false, "{cached}");
    }
    assert_eq!(listed(&lab, "--cached --kind disk --by owner")["totals"][0]["objects"], 1);
    lab.run("list-owned --cached").exits(0).says("From the catalog, as listed ");
    lab.run("list-owned --cached --scope b1gother")
        .exits(1)
        .says("scope b1gother of provider yandex: the catalog has no");
}

#[test]
fn a_part_of_a_listing_is_never_taken_for_the_whole() {
    let lab = Lab::applied(&stack("[network.main]"));
    lab.yc(&format!("compute disk create --labels {},earmark-expires=1000", our_labels("old")));
    listed(&lab, "--kind disk");
    let cached = lab.run("list-owned --cached --format json").exits(1).says("no listing of network, subnet").json();
    assert_eq!((&cached["complete"], column(&cached["resources"], "kind")), (&json!(false), json!(["disk"])));
    assert_eq!(lab.run("list-owned --cached --expired --format json").exits(1).json()["resources"], json!([]));

    listed(&lab, "");
    lab.hook("*\"disk list\"*) rpc PermissionDenied 'Permission denied';;");
    assert_eq!(lab.run("list-owned --changes --format json").exits(1).json()["changes"], json!([]));
    assert_eq!(column(&listed(&lab, "--cached")["resources"], "kind"), json!(["network", "disk"]));
    lab.unhook();
    assert_eq!(listed(&lab, "--changes")["changes"], json!([]));
}

#[test]
fn changes_are_what_came_went_or_changed() {
    let lab = Lab::applied(&format!("{GATEWAY}[address.old]"));
    let first = lab.run("list-owned --changes --format json").exits(0).json();
    assert_eq!(json!([first["since"], first["changes"]]), json!([null, []]));

    let edited = GATEWAY.replace("size_gib = 20", "size_gib = 30").replace("203.0.113.0/24\"]", "0.0.0.0/0\"]");
    lab.write("stack.toml", format!("{edited}[address.new]"));
    lab.run("apply stack.toml --yes --allow-data-loss --replace instance.gateway").exits(0);
    lab.yc("compute disk create --name stray");
    let listing = listed(&lab, "--changes");
    let mut found = changes(&listing);
    // The new instance may have been given another private address.
    found[4].truncate("replaced instance id".len());
    assert_eq!(
        found,
        [
            "changed security_group ingress",
            "came address",
            "went address",
            "changed disk size_gib",
            "replaced instance id"
        ]
    );
    assert_eq!(listing["changes"][3]["fields"], json!([{ "field": "size_gib", "old": ["20"], "new": ["30"] }]));
    assert_eq!(listing["changes"][1]["id"], lab.the("vpc address", "new")["id"]);

    lab.run("list-owned --changes").exits(0).says("0 changes since ");
    lab.yc(&format!("compute instance stop --id {}", id(&lab.the("compute instance", "gateway"))));
    lab.run("release stack.toml address.new --yes").exits(0);
    lab.run("list-owned --changes").exits(0).says("status: running -> stopped").says("resource: address.new -> (none)");
    lab.yc("vpc network create --name stray");
    assert_eq!(changes(&listed(&lab, "--changes --unowned")), ["came network"]);
}

#[test]
fn listing_one_kind_makes_up_no_change_and_hides_none() {
    let lab = Lab::applied(GATEWAY);
    listed(&lab, "");
    assert_eq!(listed(&lab, "--changes --kind instance")["changes"], json!([]));
    assert_eq!(listed(&lab, "--changes")["changes"], json!([]));
    listed(&lab, "--kind instance");
    lab.alter("instance", |instance| instance["resources"]["cores"] = json!("4"));
    assert_eq!(changes(&listed(&lab, "--changes")), ["changed instance cores"]);
}

#[test]
fn a_damaged_catalog_is_a_missing_one() {
    let lab = Lab::applied(&stack("[network.main]"));
    let damages: [fn(String) -> Vec<u8>; 4] = [
        |_| Vec::new(),
        |text| text[..text.len() / 2].into(),
        |text| text.replace("\"ready\"", "\"failed\"").replace(FOLDER, "b1gother").into(),
        |_| vec![0xff; 4096],
    ];
    for damage in damages {
        listed(&lab, "");
        files(&lab).iter().for_each(|path| fs::write(path, damage(fs::read_to_string(path).unwrap())).unwrap());
        lab.run(&format!("list-owned --cached --scope {FOLDER}")).exits(1).says("the catalog has no listing");
        lab.run("list-owned --changes").exits(0).says("Nothing was compared").never_says("came");
        assert_eq!(column(&listed(&lab, "--cached")["resources"], "status"), json!(["ready"]));
    }
    fs::remove_dir_all(lab.path("home/cache")).unwrap();
    lab.write("home/cache", "in the way");
    lab.run("list-owned").exits(0).says("the catalog was not refreshed").says("1 object.");
}

#[test]
fn the_catalog_authorises_nothing() {
    let lab = Lab::new("");
    let network = lab.yc(&format!("vpc network create --labels {},earmark-expires=1000", our_labels("main")));
    assert_eq!(column(&listed(&lab, "--expired")["resources"], "id"), json!([network["id"]]));
    lab.alter("network", |network| network["labels"] = json!({}));
    assert_eq!(column(&listed(&lab, "--cached --expired")["resources"], "id"), json!([network["id"]]));
    lab.run("reap --yes").exits(0);
    lab.destroy().exits(0);
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn the_catalog_holds_no_secret_and_no_stranger_s_label() {
    let lab = Lab::applied(&stack(&format!("{BASE}[instance.web]\n{MACHINE}metadata = {{ token = \"hunter2\" }}")));
    lab.yc("compute disk create --labels password=hunter2");
    listed(&lab, "");
    let stored: String = files(&lab).iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    assert!(stored.contains("password") && !stored.contains("hunter2"), "{stored}");
}
