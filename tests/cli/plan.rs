use serde_json::json;

use crate::lab::{GATEWAY, Lab, id, our_labels, stack};
use crate::snapshot;

const EVERYTHING: &str = include_str!("../fixtures/everything.toml");

fn applied_in_order(file: &str) -> Lab {
    let lab = Lab::new(file);
    lab.run("apply stack.toml --yes --parallelism 1").exits(0);
    lab.take_calls();
    lab
}

#[test]
fn creates() {
    let lab = Lab::new(EVERYTHING);
    snapshot!("creates", lab.run("plan stack.toml --check").exits(4).transcript());
    assert!(lab.take_mutations().is_empty());
    lab.run("plan stack.toml --color always").exits(0).says("\u{1b}[32m+ create network.main");
}

#[test]
fn changed_fields_are_shown_and_need_consent() {
    let lab = applied_in_order(GATEWAY);
    let before = lab.inventory();
    let edited = GATEWAY
        .replace("size_gib = 20", "size_gib = 30")
        .replace("memory_gib = 2", "memory_gib = 4\nmetadata = { note = \"hush\" }")
        .replace("ports = 22", "ports = 2222")
        .replace("[address.gateway]", "[address.gateway]\nzone = \"ru-central1-a\"\nprotect = true\n[network.more]")
        .replace("cidr = \"10.10.0.0/24\"", "cidr = \"10.10.0.0/24\"\nlabels = { purpose = \"real\" }");
    lab.write("stack.toml", &edited);
    snapshot!("changes", lab.run("plan stack.toml").exits(0).transcript());
    snapshot!("changes_json", lab.run("plan stack.toml --format json").exits(0).stdout);
    lab.apply().exits(1).says("instance.gateway would have to be stopped").says("pass --allow-restart");

    lab.write("stack.toml", GATEWAY.replace("size_gib = 20", "size_gib = 15").replace("ubuntu-2404-lts", "debian-12"));
    snapshot!("replacement", lab.run("apply stack.toml --yes --allow-restart").exits(1).transcript());
    assert_eq!(lab.inventory(), before);
}

#[test]
fn each_attribute_is_compared() {
    let lab = Lab::applied(EVERYTHING);
    for (old, new, field) in [
        ("shop-net", "shop-other", "name"),
        ("description = \"Front end\"", "", "description"),
        ("10.30.0.0/24\"", "10.30.0.0/24\", \"10.31.0.0/24\"", "cidrs"),
        ("route_table = { id = \"enprt00000000000001a\" }", "", "route_table"),
        ("\"health_checks\"", "\"self\"", "ingress"),
        ("egress = [{ protocol = \"any\", peer = \"self\" }]", "", "egress"),
        ("fd8image00000000001a", "fd8image00000000002a", "image_id"),
        ("type = \"network-ssd\"", "", "type"),
        ("preemptible = true", "", "preemptible"),
        ("hostname = \"web\"", "", "hostname"),
        ("10.10.0.10", "10.10.0.11", "private_ip"),
        ("public_ip = true", "", "public_ip"),
        ("address = \"web\"", "", "address"),
        ("[\"web\", \"db\"]", "[\"db\"]", "security_groups"),
        ("disks.cache = { disk = \"cache\" }", "", "disks.cache"),
        ("ajesa00000000000001a", "ajesa00000000000002a", "service_account"),
        ("keys/rsa.pub", "keys/ed25519.pub", "ssh_public_key"),
        ("serial-port-enable = \"1\", ", "", "metadata.serial-port-enable"),
    ] {
        lab.write("stack.toml", EVERYTHING.replace(old, new));
        let changes = &lab.run("plan stack.toml --format json --check").exits(4).json()["changes"];
        let fields = changes.as_array().unwrap().iter().flat_map(|change| change["fields"].as_array().unwrap());
        // A new disk takes a new instance to boot from it.
        let expected = [field].into_iter().chain(["image_id", "type"].contains(&field).then_some("boot_disk"));
        assert_eq!(fields.map(|changed| &changed["field"]).collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    }
}

#[test]
fn equal_meanings_are_no_change() {
    let lab = Lab::applied(EVERYTHING);
    let respelled = EVERYTHING
        .replace("ports = 5432", "ports = \"5432-5432\"")
        .replace("protocol = \"tcp\", peer", "protocol = \" TCP \", ports = \"0-65535\", peer")
        .replace("[80, 443]", "[443, \"80\"]")
        .replace("memory_gib = 8", "memory_gib = 8.0")
        .replace("hostname = \"web\"", "hostname = \"Web.ru-central1.internal.\"")
        .replace("[\"web\", \"db\"]", "[\"db\", \"security_group.web\"]");
    lab.write("stack.toml", respelled);
    lab.tamper(|records| {
        records.reverse();
        for body in records.iter_mut().map(|record| &mut record["body"]) {
            body["labels"]["other-tool"] = json!("kept");
            body["field_from_the_future"] = json!({ "a": 1 });
            for list in ["/rules", "/v4_cidr_blocks", "/network_interfaces/0/security_group_ids"] {
                body.pointer_mut(list).into_iter().for_each(|items| items.as_array_mut().unwrap().reverse());
            }
            if body["labels"].as_object_mut().unwrap().remove("earmark-in-image_family").is_some() {
                body["source_image_id"] = json!("fd8newerimage000001a");
            }
        }
    });
    lab.run("plan stack.toml --check").exits(0);
}

#[test]
fn one_listing_per_kind_and_one_read_per_instance() {
    let lab = Lab::applied(EVERYTHING);
    lab.run("plan stack.toml --scope b1gsimulatedfolder01").exits(0);
    let mut verbs = lab.take_verbs();
    verbs.sort();
    let listings = verbs.extract_if(.., |verb| verb.ends_with(" list")).collect::<Vec<_>>();
    assert!(listings.len() == 14 && listings.is_sorted_by(|a, b| a < b), "{listings:?}");
    assert_eq!(verbs, ["instance get"; 2]);
}

#[test]
fn a_stopped_instance_is_shown_and_a_deleted_one_is_planned() {
    let lab = Lab::applied(EVERYTHING);
    lab.yc(&format!("compute instance stop --id {}", id(&lab.the("compute instance", "db"))));
    lab.yc(&format!("compute instance delete --id {}", id(&lab.the("compute instance", "web"))));
    let ran = lab.run("plan stack.toml").exits(0).says("+ create instance.web");
    ran.says("state: \"stopped\" -> \"running\"").says("1 to create, 1 to update;").never_says("public_ip");
}

#[test]
fn a_wreck_loses_to_its_healthy_twin() {
    let lab = Lab::applied(&stack("[disk.main]\nsize_gib = 10\nname = \"disk\""));
    let wreck = lab.the("compute disk", "main");
    lab.yc(&format!("compute disk create --size 10 --labels {}", our_labels("main")));
    lab.tamper(|records| {
        let body = &mut records.iter_mut().find(|record| record["body"]["id"] == wreck["id"]).unwrap()["body"];
        (body["status"], body["created_at"]) = (json!("ERROR"), json!("2020-01-01T00:00:00Z"));
    });
    lab.run("plan stack.toml").exits(0).says(&format!("- delete disk.main ({}", id(&wreck)));
}

#[test]
fn a_missing_status_and_a_second_interface_are_not_as_declared() {
    let lab = Lab::applied(GATEWAY);
    lab.tamper(|records| {
        let body = &mut records.iter_mut().find(|record| record["kind"] == "instance").unwrap()["body"];
        body["network_interfaces"].as_array_mut().unwrap().push(json!({ "index": "1", "subnet_id": "e9bother" }));
    });
    lab.run("plan stack.toml --check").exits(4).says("interfaces.1.subnet: e9bother -> (none)  (needs a stop)");
    lab.tamper(|records| {
        records.iter_mut().find(|record| record["kind"] == "disk").unwrap()["body"]["status"] = json!(null);
    });
    lab.apply().exits(1).says("disk.gateway has a status that this version of earmark does not know");
}

#[test]
fn conflicts_block_apply_before_any_change() {
    let lab = Lab::new(&stack(
        r#"
        [network.plain]
        name = "plain"
        [network.theirs]
        name = "theirs"
        [network.gone]
        existing = { id = "enp00000000000000000" }
        [network.mine]
        existing = { name = "mine" }
        [subnet.shared]
        existing = { name = "shared" }
        [security_group.elsewhere]
        network = "theirs"
        egress = [{ protocol = "any", peer = "self" }]
        [instance.web]
        zone = "ru-central1-a"
        subnet = "shared"
        security_groups = ["elsewhere"]
        boot_disk = { image_family = "debian-12" }
        "#,
    ));
    lab.yc("vpc network create --name plain");
    lab.yc(&format!("vpc network create --name theirs --labels {},earmark-owner=ci", our_labels("theirs")));
    lab.yc(&format!("vpc network create --name mine --labels {},earmark-protect=true", our_labels("old")));
    lab.yc(&format!("vpc network create --name later --labels {},earmark-format=2", our_labels("later")));
    lab.yc("vpc subnet create --name shared --network-name plain --range 10.5.0.0/24 --zone ru-central1-b");
    let before = lab.inventory();
    snapshot!("conflicts", lab.run("plan stack.toml").exits(1).transcript());
    let document = lab.run("apply stack.toml --yes --allow-data-loss --format json").exits(1).json();
    assert_eq!((&document["outcome"], document["conflicts"].as_array().unwrap().len()), (&json!("failed"), 8));
    assert_eq!(lab.inventory(), before);
}

#[test]
fn of_twins_the_one_in_use_wins_else_the_oldest_and_two_in_use_conflict() {
    let lab = Lab::applied(&stack("[network.main]\nname = \"first\""));
    let first = lab.the("vpc network", "main");
    let second = lab.yc(&format!("vpc network create --name second --labels {}", our_labels("main")));
    lab.tamper(|records| {
        let twin = records.iter_mut().find(|record| record["body"]["id"] == second["id"]).unwrap();
        twin["body"]["created_at"] = json!("2100-01-01T00:00:00Z");
    });
    let doomed = || lab.run("plan stack.toml --format json").exits(0).json()["changes"][0]["id"].clone();
    assert_eq!(doomed(), second["id"]);
    lab.yc("vpc subnet create --network-name second --range 10.1.0.0/24");
    assert_eq!(doomed(), first["id"]);
    lab.yc("vpc subnet create --network-name first --range 10.1.0.0/24");
    lab.apply().exits(1).says(id(&first)).says(id(&second)).says("all in use");
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn an_object_listed_twice_is_not_its_own_twin() {
    let lab = Lab::applied(&stack("[network.main]"));
    let network = lab.the("vpc network", "main");
    lab.hook(&format!("*\"network list\"*) echo '{}'; exit;;", json!([network, network])));
    lab.run("plan stack.toml --check").exits(0);
}
