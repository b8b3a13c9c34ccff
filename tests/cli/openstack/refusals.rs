//! What the cloud would do without a word, and what it fails after saying yes.

use serde_json::{Value as Json, json};

use super::life::{CHANGE, DESTROY, HEADER, id_of};
use super::server::Reply;
use super::stage::{NEUTRON, Stage};

const BASE: &str = "[network.main]\n[subnet.main]\nnetwork = \"main\"\ncidr = \"10.1.0.0/24\"\n";
const SECRET: &str = "hunter2-Zq81";

fn machine(settings: &str) -> String {
    format!("{HEADER}{BASE}[instance.main]\nsubnet = \"main\"\nboot_disk = {{ image_family = \"tiny\" }}\n{settings}\n")
}

#[test]
fn no_delete_is_sent_that_would_take_a_strangers_object_along() {
    let stage = Stage::new(
        "strangers",
        "alpha",
        &format!("{HEADER}[network.main]\n[security_group.web]\nnetwork = \"main\"\n"),
    );
    let applied = stage.run("apply stack.toml --yes --format json").exits(0).json();
    let make = |plural: &str, singular: &str, body: Json| {
        let made = stage.by_hand("POST", &format!("{NEUTRON}/{plural}"), json!({ singular: body }));
        made[singular]["id"].as_str().unwrap().to_owned()
    };
    let subnet = make(
        "subnets",
        "subnet",
        json!({ "network_id": id_of(&applied, "network.main"), "cidr": "10.9.0.0/24", "ip_version": 4 }),
    );
    let group = make("security-groups", "security_group", json!({ "name": "theirs" }));
    let rule = json!({ "security_group_id": group, "direction": "ingress", "remote_group_id": id_of(&applied, "security_group.web") });
    make("security-group-rules", "security_group_rule", rule);

    stage.take_requests();
    stage.run(DESTROY).exits(1).says(&format!("delete the subnet {subnet}")).says(&format!("of the group {group}"));
    assert_eq!(stage.take_changes().len(), 0);

    stage.by_hand("DELETE", &format!("{NEUTRON}/subnets/{subnet}"), Json::Null);
    stage.by_hand("DELETE", &format!("{NEUTRON}/security-groups/{group}"), Json::Null);
    stage.run(DESTROY).exits(0).says("2 objects deleted");
}

#[test]
fn a_server_that_cannot_be_placed_or_resized_is_a_failure() {
    let stage = Stage::new("no-host", "alpha", &machine("flavor = \"lab.gpu\""));
    let ran = stage.run("apply stack.toml --yes --format json").exits(1).says("No valid host");
    assert_eq!(ran.outcomes()["instance.main"], "failed");

    stage.lab.write("stack.toml", machine("flavor = \"lab.tiny\""));
    stage.run(CHANGE).exits(0).says("replace instance.main");
    stage.lab.write("stack.toml", machine("flavor = \"lab.gpu\""));
    let ran =
        stage.run(&format!("{CHANGE} --format json")).exits(1).says("took the resize to lab.gpu, and then failed it");
    assert_eq!(ran.outcomes()["instance.main"], "failed");
    assert!(stage.take_changes().last().unwrap().body.contains("os-start"));
    stage.run(DESTROY).exits(0).says("5 objects deleted");
}

#[test]
fn what_nova_quotes_of_user_data_is_not_shown() {
    let stage = Stage::new("quoted", "alpha", &machine("user_data_file = \"init.sh\""));
    stage.lab.write("init.sh", format!("#!/bin/sh\nlogin --password {SECRET}\n"));
    // Spoilt, so that Nova rejects it.
    stage.hook(|mut request, pass| {
        request.body = request.body.replace("\"user_data\":\"", &format!("\"user_data\":\"!{SECRET} "));
        let reply: Reply = pass(&request);
        assert!(!request.is("POST", "/servers") || reply.body.contains(SECRET));
        Some(reply)
    });
    let ran = stage
        .run("apply stack.toml --yes -v")
        .exits(1)
        .says("Nova answered 400: Invalid input for field/attribute user_data");
    ran.never_says(SECRET).never_says("IyEvYmluL3No");
    stage.run(DESTROY).exits(0).says("4 objects deleted");
}

#[test]
fn what_this_cloud_cannot_do_is_refused_before_any_change() {
    let stage = Stage::new("unfit", "alpha", "");
    let cases = [
        ("flavor = \"lab.smal\"", "did you mean `lab.small`?"),
        ("cores = 8\nmemory_gib = 32", "no plain flavor has 8 cores and 32 GiB"),
        ("zone = \"moon\"", "the cloud has no zone \"moon\""),
        ("[disk.more]\nimage_family = \"Tiny\"", "no active image for `image_family` \"Tiny\""),
        ("[disk.more]\nsize_gib = 1\ntype = \"fast\"", "no disk type \"fast\""),
        (
            "[subnet.two]\nnetwork = \"main\"\ncidr = \"10.2.0.0/24\"\nrouter = false\n[instance.two]\nsubnet = \"two\"\n\
          public_ip = true\nboot_disk = { size_gib = 1 }",
            "needs a router in subnet.two",
        ),
        ("[network.two]\ndescription = \"\u{1f680}\"", "emoji"),
        (&format!("[network.two]\ndescription = \"{}\"", "x".repeat(200)), "shares with earmark's mark"),
        ("public_ip = true\n[address.main-nic0]", "needs that name"),
        ("labels = { role = \"a\" }\nmetadata = { role = \"b\" }", "would be both"),
        ("user_data_file = \"large.sh\"", "over the 47 KiB"),
        (
            "user_data_file = \"boot.sh\"\nssh_username = \"u\"\nssh_public_key_file = \"keys/ed25519.pub\"",
            "ssh_authorized_keys",
        ),
    ];
    stage.lab.write("large.sh", format!("#!/bin/sh\n#{}", "x".repeat(50_000)));
    for (settings, message) in cases {
        stage.lab.write("stack.toml", machine(settings));
        stage.run("apply stack.toml --yes").exits(1).says(message);
    }
    assert_eq!(stage.take_changes().len(), 0);
}
