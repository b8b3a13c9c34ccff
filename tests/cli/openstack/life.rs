//! Whole lives of stacks. The tape holds each change to the very request that the real cloud took.

use serde_json::{Value as Json, json};

use super::server::{Reply, Request};
use super::stage::{NEUTRON, Stage};

const PORTABLE: &str = include_str!("../../../stacks/portable.toml");
pub const HEADER: &str = "[stack]\nproject = \"tape\"\nname = \"one\"\n";
pub const CHANGE: &str = "apply stack.toml --yes --allow-restart --allow-data-loss";
pub const DESTROY: &str = "destroy stack.toml --yes";

pub fn id_of(report: &Json, resource: &str) -> String {
    let step = report["steps"].as_array().unwrap().iter().find(|step| step["resource"] == resource).unwrap();
    step["id"].as_str().unwrap().to_owned()
}

fn body(changes: &[Request], path: &str) -> Json {
    serde_json::from_str(&changes.iter().find(|it| it.method == "POST" && it.path.ends_with(path)).unwrap().body)
        .unwrap()
}

#[test]
fn the_portable_stack_is_applied_changed_audited_and_destroyed() {
    let mut stage = Stage::new("portable", "alpha", PORTABLE);
    for (name, value) in [("EARMARK_VAR_zone", ""), ("EARMARK_VAR_image", "tiny"), ("EARMARK_VAR_servers", "1")] {
        stage.lab.set(name, value);
    }
    let applied = stage.run("apply stack.toml --yes --format json").exits(0).json();
    let changes = stage.take_changes();
    let is_create =
        |it: &&Request| it.method == "POST" && !it.path.contains("rules") && !it.body.contains("managed-by=earmark\"");
    let creates: Vec<_> = changes.iter().filter(is_create).collect();
    assert!(
        creates.len() > 12
            && creates.iter().all(|it| it.body.contains("demo/portable/demo/") || it.body.contains("earmark-owner"))
    );
    let server = &body(&changes, "/servers")["server"];
    assert_eq!(server["flavorRef"], "small");
    assert_eq!(server["networks"], json!([{ "port": id_of(&applied, "port.web-0-nic0") }]));
    assert_eq!(server["block_device_mapping_v2"][0]["uuid"], id_of(&applied, "disk.web-0-boot"));
    assert!(applied["outputs"]["url"].as_str().unwrap().starts_with("http://203.0.113."));
    stage.run("plan stack.toml --check").exits(0);

    let network = format!("{NEUTRON}/networks/{}", id_of(&applied, "network.main"));
    stage.by_hand("PUT", &format!("{network}/tags"), json!({ "tags": ["billing=7", "release=one", "by-hand"] }));
    let change = "--var memory_gib=4 --var data_gib=12 --var port=81 --var admins=198.51.100.0/24 --var release=two";
    stage.run(&format!("apply stack.toml --yes {change}")).exits(1).says("--allow-restart");
    stage.run(&format!("{CHANGE} {change}")).exits(0);
    stage.run(&format!("plan stack.toml --check {change}")).exits(0);
    let tags = stage.by_hand("GET", &network, Json::Null)["network"]["tags"].clone();
    assert!(
        ["billing=7", "by-hand", "release=two"].iter().all(|tag| tags.as_array().unwrap().contains(&json!(tag))),
        "{tags}"
    );

    assert_eq!(stage.run("list-owned --format json").exits(0).json()["resources"].as_array().unwrap().len(), 14);
    stage.run("console stack.toml web-0").exits(0).says("FAKE CONSOLE OUTPUT");
    stage.run("console stack.toml web-0 --url").exits(1).says("no remote console");
    stage.run(DESTROY).exits(0).says("14 objects deleted");
    assert_eq!(stage.run("list-owned --format json").exits(0).json()["resources"], json!([]));
}

#[test]
fn an_image_is_copied_and_a_disk_made_from_it() {
    let file = format!("{HEADER}[image.base]\nimage_family = \"tiny\"\n[disk.root]\nimage = \"base\"\n");
    let stage = Stage::new("image", "alpha", &file);
    let applied = stage.run("apply stack.toml --yes --format json").exits(0).json();
    let changes = stage.take_changes();
    assert!(body(&changes, "/images")["tags"].as_array().unwrap().contains(&json!("earmark-resource=base")));
    assert_eq!(changes[1].body.len(), 1 << 20);
    assert_eq!(body(&changes, "/volumes")["volume"]["imageRef"], id_of(&applied, "image.base"));
    stage.run("plan stack.toml --check").exits(0);
    stage.run(DESTROY).exits(0).says("2 objects deleted");
}

#[test]
fn an_image_of_a_disk_is_marked_by_its_name_until_it_has_tags() {
    let file = format!(
        "{HEADER}[disk.root]\nimage_family = \"tiny\"\n[image.golden]\ndisk = \"root\"\nlabels = {{ team = \"web\" }}\n"
    );
    let stage = Stage::new("upload", "alpha", &file);
    let applied = stage.run("apply stack.toml --yes --format json").exits(0).json();
    let upload = body(&stage.take_changes(), "/action");
    assert!(
        upload["os-volume_upload_image"]["image_name"]
            .as_str()
            .unwrap()
            .starts_with("earmark:1 tape/one/tape/golden op=")
    );
    let image = stage.by_hand("GET", &format!("/18772/v2/images/{}", id_of(&applied, "image.golden")), Json::Null);
    assert!(image["status"] == "active" && image["name"].as_str().unwrap().starts_with("tape-one-golden-"), "{image}");
    assert!(
        ["team=web", "earmark-in-disk=root"].iter().all(|tag| image["tags"].as_array().unwrap().contains(&json!(tag)))
    );
    stage.run("plan stack.toml --check").exits(0);
    stage.run(DESTROY).exits(0).says("2 objects deleted");
}

#[test]
fn a_create_whose_reply_is_lost_is_found_by_its_mark_and_never_sent_again() {
    let stage = Stage::new("lost-reply", "alpha", &format!("{HEADER}labels = {{ team = \"web\" }}\n[network.main]\n"));
    stage.hook(|request, pass| Some(pass(&request)).filter(|_| !request.is("POST", "/networks")));
    stage.run("apply stack.toml --yes").exits(0).says("looking for network.main");
    assert_eq!(stage.take_changes().iter().map(|it| &*it.method).collect::<Vec<_>>(), ["POST", "PUT"]);
    stage.run("plan stack.toml --check").exits(0);
    stage.run(DESTROY).exits(0).says("1 object deleted");
}

#[test]
fn a_run_builds_on_the_twin_that_came_first_and_deletes_its_own() {
    let file = format!("{HEADER}[network.main]\n[subnet.main]\nnetwork = \"main\"\ncidr = \"10.1.0.0/24\"\n");
    let stage = Stage::new("twin", "alpha", &file);
    stage.hook(|request, pass| {
        if request.is("POST", "/networks") {
            let (before, after) = request.body.split_once(" op=").unwrap();
            pass(&Request { body: format!("{before} op={}{}", "0".repeat(32), &after[32..]), ..request.clone() });
            std::thread::sleep(std::time::Duration::from_millis(1100));
        }
        Some(pass(&request))
    });
    let applied = stage.run("apply stack.toml --yes --format json").exits(0).json();
    let (winner, changes) = (id_of(&applied, "network.main"), stage.take_changes());
    let network = stage.by_hand("GET", &format!("{NEUTRON}/networks/{winner}"), Json::Null);
    assert!(network["network"]["description"].as_str().unwrap().ends_with(&"0".repeat(32)));
    assert_eq!(body(&changes, "/subnets")["subnet"]["network_id"], winner);
    assert!(changes[2].is("DELETE", "/networks/") && !changes[2].path.contains(&winner));
    stage.run(DESTROY).exits(0).says("2 objects deleted");
}

#[test]
fn a_vlan_id_that_turns_out_to_be_taken_gives_way_to_the_next() {
    let stage = Stage::new(
        "vlan",
        "admin",
        &format!(
            "{HEADER}[network.wire]\nphysical_network = \"physnet1\"\n[outputs]\nid = \"{{{{ network.wire.vlan_id }}}}\"\n"
        ),
    );
    stage.lab.run("provider add wired --driver openstack --cloud lab --vlan-range physnet1:190-192").exits(0);
    stage.run("plan stack.toml").exits(1).says("no VLAN range on the physical network \"physnet1\"");
    let take = |id| {
        let network = json!({ "provider:network_type": "vlan", "provider:physical_network": "physnet1", "provider:segmentation_id": id });
        stage.by_hand("POST", &format!("{NEUTRON}/networks"), json!({ "network": network }))["network"]["id"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let strangers = [take(190), take(191)];
    // As if the second had come after the listing.
    stage.hook(|request, pass| {
        let reply = pass(&request);
        Some(Reply { body: reply.body.replace("segmentation_id\":191", "segmentation_id\":1"), ..reply })
    });
    let applied = stage.run("apply stack.toml --yes --provider wired --format json").exits(0).json();
    assert_eq!(applied["outputs"]["id"], "192");
    let tried =
        |it: &Request| serde_json::from_str::<Json>(&it.body).unwrap()["network"]["provider:segmentation_id"].clone();
    assert_eq!(stage.take_changes().iter().map(tried).collect::<Vec<_>>(), [191, 192]);
    stage.run("plan stack.toml --check --provider wired").exits(0);
    stage.run(DESTROY).exits(0).says("1 object deleted");
    strangers.iter().for_each(|id| _ = stage.by_hand("DELETE", &format!("{NEUTRON}/networks/{id}"), Json::Null));
}
