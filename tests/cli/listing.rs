//! `list-owned` and `status`.

use serde_json::json;

use crate::lab::{FOLDER, GATEWAY, Lab, id, our_labels, stack};
use crate::snapshot;

fn two_stacks() -> Lab {
    let lab = Lab::new(GATEWAY);
    lab.run("apply stack.toml --yes --parallelism 1").exits(0);
    lab.yc("vpc network create --name unlabelled");
    let labels = format!("{},earmark-project=shop,earmark-owner=ci,earmark-expires=2000000000", our_labels("data"));
    lab.yc(&format!("compute disk create --name theirs --labels {labels}"));
    lab
}

#[test]
fn three_formats() {
    let lab = two_stacks();
    // So that the cost so far does not depend on how long the test takes.
    lab.tamper(|records| records.iter_mut().for_each(|it| it["body"]["created_at"] = json!("2999-01-01T00:00:00Z")));
    snapshot!("table", lab.run("list-owned").exits(0).transcript());
    snapshot!("csv", lab.run("list-owned --format csv").exits(0).stdout);
    snapshot!("json", lab.run("list-owned --format json --owner ci").exits(0).stdout);
}

#[test]
fn filters() {
    let lab = two_stacks();
    let count = |flags| {
        lab.run(&format!("list-owned --format json {flags}")).exits(0).json()["resources"].as_array().unwrap().len()
    };
    let filters =
        ["", "--project demo", "--stack gateway", "--owner ci", "--kind disk", "--project shop --kind network"];
    assert_eq!(filters.map(count), [7, 6, 7, 1, 2, 0]);
}

#[test]
fn text_from_the_cloud_stays_text() {
    let lab = Lab::applied(&stack("[network.main]"));
    lab.tamper(|records| {
        records.iter_mut().for_each(|record| record["body"]["name"] = json!("=cmd|\u{1b}[2J\n\u{202e}x"))
    });
    lab.run("list-owned --format csv").exits(0).says(r",'=cmd|\u{1b}[2J\n\u{202e}x,");
    for command in ["list-owned", "plan stack.toml", "destroy stack.toml --dry-run"] {
        lab.run(&format!("{command} --color always")).exits(0).says(r"\u{1b}[2J").never_says("\u{1b}[2J");
    }
}

#[test]
fn a_listing_as_long_as_its_limit_is_asked_again_or_is_incomplete() {
    let lab = Lab::applied(&stack("[network.main]"));
    lab.tamper(|records| {
        let foreign =
            |number| json!({ "kind": "network", "body": { "id": format!("enp{number:017}"), "folder_id": FOLDER } });
        records.splice(0..0, (0..1200).map(foreign));
    });
    lab.run("plan stack.toml --check").exits(0);

    for higher_limit in ["rpc InvalidArgument 'PageSize: too large'", "set -- \"$@\" --limit 1000"] {
        lab.hook(&format!("*\"--limit 10000\"*) {higher_limit};;"));
        lab.apply().exits(1).says("may be cut off");
        lab.destroy().exits(1).says("may be cut off");
        lab.run("list-owned").exits(1).says("is incomplete");
    }
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn status_shows_live_state_and_addresses() {
    let lab = two_stacks();
    lab.yc(&format!("compute instance stop --id {}", id(&lab.the("compute instance", "gateway"))));
    lab.yc(&format!("vpc network create --name stray --labels {}", our_labels("stray")));
    lab.write(
        "stack.toml",
        format!("{GATEWAY}[address.new]\n[network.shared]\nexisting = {{ name = \"unlabelled\" }}"),
    );
    snapshot!("status", lab.run("status stack.toml").exits(0).transcript());
    let resources = &lab.run("status stack.toml --format json").exits(0).json()["resources"];
    let instance = resources.as_array().unwrap().iter().find(|row| row["resource"] == "instance.gateway").unwrap();
    assert_eq!(instance["public_ip"], lab.the("vpc address", "gateway")["external_ipv4_address"]["address"]);
}
