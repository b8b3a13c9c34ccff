use serde_json::json;

use super::*;
use crate::lab::SERVICES;
use crate::snapshot;

const NETWORK: &str = "--network shop-net";

#[test]
fn a_network_brings_what_lives_in_it_and_nothing_is_changed() {
    let lab = shop();
    let before = lab.stored();

    import(&lab, NETWORK).exits(0);

    snapshot!("file", read(&lab, "prod.toml"));
    assert_eq!((lab.stored(), lab.take_mutations()), (before, Vec::new()));
    assert_eq!(read(&lab, "prod.vm.user-data"), USER_DATA);
    // Until the objects are adopted, apply must not make them a second time.
    lab.run("apply prod.toml --yes --var-file prod.secrets.toml").exits(1);
    assert_eq!(lab.take_mutations(), [""; 0]);
}

#[test]
fn a_label_selects_and_the_rest_is_existing() {
    let lab = shop();
    lab.alter("instance", |instance| instance["labels"] = json!({ "app": "shop", "tier": "web", "git": "a/b" }));
    lab.alter("subnet", |subnet| subnet["labels"] = json!({ "app": "shop" }));

    let report = adopt(&lab, "--label app=shop --label tier=web");

    assert_eq!(resources(&report, false), ["disk.boot", "instance.vm"]);
    let used = ["subnet.a", "security_group.web", "address.ip", "disk.data", "service_account.robot"];
    assert_eq!(resources(&report, true), used);
    assert_unexpressed(&report, "instance.vm", "label `git`");
}

#[test]
fn every_attribute_of_every_kind_comes_back() {
    for text in [SERVICES, include_str!("../../fixtures/everything.toml")] {
        let lab = Lab::applied(text);
        let owned = lab.run("list-owned --format json").exits(0).json();
        let [project, stack, owner] = ["project", "stack", "owner"].map(|it| owned["resources"][0][it].to_string());

        lab.run(&format!("import --project {project} --stack {stack} --owner {owner} --label a=b --out again.toml"))
            .exits(0);

        let has_secrets = lab.path("again.secrets.toml").exists();
        lab.run(&format!("plan again.toml --check {}", if has_secrets { "--var-file again.secrets.toml" } else { "" }))
            .exits(0);
    }
}

#[test]
fn what_a_file_would_change_is_left_alone() {
    type Change = fn(&mut Json);
    let cases: [(&str, Change, &str, &str); 8] = [
        ("security-group", |it| it["rules"][0]["description"] = json!("a, b"), "security_group.web", "`,`"),
        ("security-group", |it| it["rules"][0]["protocol_name"] = json!("GRE"), "security_group.web", "gre"),
        (
            "security-group",
            |it| it["rules"][0]["cidr_blocks"] = json!({ "v6_cidr_blocks": ["::/0"] }),
            "security_group.web",
            "::/0",
        ),
        ("gateway", |it| it["description"] = json!("two\nlines"), "nat_gateway.nat", "line break"),
        ("instance", |it| it["metadata"]["note"] = json!("$swordfish"), "instance.vm", "`$`"),
        ("instance", |it| it["metadata"]["user-data"] = json!("#cloud-config\n[swordfish"), "instance.vm", "not YAML"),
        ("instance", |it| it["status"] = json!("ERROR"), "disk.boot", "deleted together with"),
        ("target-group", |it| it["targets"][0]["address"] = json!("10.1.0.99"), "target_group.targets", "targets"),
    ];
    let original = shop();
    for (noun, change, resource, why) in cases {
        let lab = original.elsewhere();
        lab.alter(noun, change);

        let report = adopt(&lab, NETWORK);

        assert!(resources(&report, true).contains(&resource), "{report:#}");
        assert_unexpressed(&report, resource, why);
    }
}

#[test]
fn what_came_with_a_parent_is_left_with_it() {
    let lab = shop();
    for noun in ["zone", "instance", "route-table"] {
        lab.alter(noun, |object| object["description"] = json!("two\nlines"));
    }
    let records = || lab.yc(&with_ids(&lab, "dns zone list-records --id id-shop-zone"));
    let before = records();

    let report = adopt(&lab, NETWORK);

    for resource in ["disk.data", "address.ip", "nat_gateway.nat"] {
        assert_unexpressed(&report, resource, "it comes only with");
    }
    assert!(!resources(&report, false).contains(&"dns_record.www"));
    assert_eq!(records(), before);
}

#[test]
fn destroy_spares_the_records_of_a_zone_that_was_left() {
    let lab = shop();
    for noun in ["zone", "snapshot"] {
        lab.alter(noun, |object| object["labels"] = json!({ "app": "shop" }));
    }
    lab.alter("zone", |zone| zone["description"] = json!("two\nlines"));
    by_hand(&lab, &["vpc gateway create --name spare --labels app=shop"]);
    adopt(&lab, "--label app=shop");

    lab.run("destroy prod.toml --yes").exits(0);

    assert!(!exists(&lab, "spare"));
    assert!(lab.yc(&with_ids(&lab, "dns zone list-records --id id-shop-zone")).to_string().contains("www.shop"));
}

#[test]
fn only_flags_and_public_keys_of_the_metadata_are_in_the_file() {
    let lab = shop();
    let metadata = json!({ "db_pw": "hunter2", "api": "sk_live_abc12345", "pin": "1234", "debug": "True" });
    lab.alter("instance", |instance| instance["metadata"] = metadata.clone());

    adopt(&lab, NETWORK);

    let (file, secrets) = (read(&lab, "prod.toml"), read(&lab, "prod.secrets.toml"));
    for value in ["hunter2", "sk_live_abc12345", "1234"] {
        assert!(!file.contains(value) && secrets.contains(value), "{file}");
    }
    assert!(file.contains("metadata.debug = \"True\""), "{file}");
}

#[test]
fn a_next_hop_follows_its_instance_unless_that_closes_a_cycle() {
    let lab = shop();
    let table = |name: &str, hop: &str| {
        format!(
            "vpc route-table create --name {name} --network-id id-shop-net --route destination=0.0.0.0/0,next-hop={hop}"
        )
    };
    let changes = [
        "compute instance create --name shop-peer --zone ru-central1-b --platform standard-v3 --cores 2 --memory 2 \
         --create-boot-disk size=20,image-id=fd8image00000000001a \
         --network-interface subnet-id=id-shop-b,ipv4-address=10.2.0.10",
        &table("shop-east", "10.2.0.10"),
        &table("shop-west", "10.1.0.10"),
        "vpc subnet update --id id-shop-a --route-table-id id-shop-east",
        "vpc subnet update --id id-shop-b --route-table-id id-shop-west",
    ];
    by_hand(&lab, &changes);

    assert_eq!(resources(&adopt(&lab, NETWORK), true), ["service_account.robot"]);

    let file = read(&lab, "prod.toml");
    assert!(file.contains("next_hop = \"{{ instance.peer.private_ip }}\""), "{file}");
    assert!(file.contains("next_hop = \"10.1.0.10\""), "{file}");
}

#[test]
fn a_selection_of_which_nothing_can_be_owned_is_an_error() {
    let lab = Lab::applied(&crate::lab::stack("[network.main]\nname = \"theirs\"\n"));
    let refused = || {
        let before = lab.stored();
        import(&lab, "--network theirs --adopt --yes --out other.toml").exits(1).says("belongs to the stack demo/");
        assert_eq!((lab.stored(), lab.path("other.toml").exists()), (before, false));
    };
    refused();

    lab.yc("vpc network create --name mine");
    adopt(&lab, "--network mine");
    adopt(&lab, "--network mine");
    refused();
}

#[test]
fn what_terraform_usually_leaves_gives_an_empty_plan() {
    let lab = shop();
    lab.alter("disk", |disk| disk["name"] = json!(""));
    lab.alter("route-table", |table| table["name"] = json!(""));
    lab.alter("instance", |it| it["metadata"] = json!({ "ssh-keys": format!("ubuntu:{} me@laptop\n", public_key()) }));

    let report = adopt(&lab, NETWORK);

    let declared = resources(&report, false);
    assert!(["instance.vm", "disk.vm-boot", "disk.vm-data"].iter().all(|it| declared.contains(it)), "{declared:?}");
}

#[test]
fn a_stopped_instance_and_groups_that_name_each_other_are_taken_and_destroyed() {
    let lab = shop();
    let changes = [
        "compute instance stop --id id-shop-vm",
        "vpc security-group create --name shop-db --network-id id-shop-net \
         --rule direction=ingress,protocol=tcp,port=5432,security-group-id=id-shop-web",
        "vpc security-group update-rules --id id-shop-web \
         --add-rule direction=egress,protocol=tcp,port=5432,security-group-id=id-shop-db",
    ];
    by_hand(&lab, &changes);
    lab.alter("address", |address| address["deletion_protection"] = json!(false));

    assert_eq!(resources(&adopt(&lab, NETWORK), true), ["service_account.robot"]);

    lab.run("destroy prod.toml --yes").exits(0);
    let left = lab.stored();
    let mut left: Vec<_> = left.iter().filter_map(|it| it["name"].as_str()?.strip_prefix("shop-")).collect();
    left.sort();
    assert_eq!(left, ["image", "robot", "scratch", "snap"]);
}

#[test]
fn settings_that_are_never_compared_are_named() {
    let lab = shop();
    lab.alter("subnet", |subnet| subnet["dhcp_options"] = json!({ "domain_name": "swordfish" }));
    lab.alter("instance", |instance| instance["resources"]["gpus"] = json!("1"));

    let report = import(&lab, &format!("{NETWORK} --format json")).exits(0).json();

    assert_unexpressed(&report, "subnet.a", "dhcp_options.domain_name");
    assert_unexpressed(&report, "instance.vm", "resources.gpus");
    assert_unexpressed(&report, "address.ip", "deletion_protection");
    assert!(read(&lab, "prod.toml").contains("# the file has no place for resources.gpus"));
}

#[test]
fn another_stack_keeps_its_objects() {
    let lab = shop();
    let theirs = "[subnet.theirs]\nnetwork = \"main\"\ncidr = \"10.9.0.0/24\"\n\
                  [network.main]\nexisting = { name = \"shop-net\" }\n";
    lab.write("stack.toml", crate::lab::stack(theirs));
    lab.apply().exits(0);
    let before = lab.the("vpc subnet", "theirs");

    let report = adopt(&lab, NETWORK);

    assert_eq!(lab.the("vpc subnet", "theirs"), before);
    assert!(report["unexpressed"].to_string().contains("it belongs to the stack demo/gateway"));
}

#[test]
fn what_the_stack_owns_already_is_never_left_out() {
    let lab = shop();
    lab.write("old.toml", "[stack]\nproject = \"shop\"\nname = \"prod\"\n[nat_gateway.old]\nprotect = true\n");
    lab.run("apply old.toml --yes").exits(0);

    assert!(resources(&adopt(&lab, NETWORK), false).contains(&"nat_gateway.old"));

    lab.alter("gateway", |gateway| gateway["description"] = json!("two\nlines"));
    import(&lab, &format!("{NETWORK} --out second.toml")).exits(1).says("already belongs to this stack");
    assert!(!lab.path("second.toml").exists());
}

#[test]
fn nothing_is_written_from_a_doubtful_selection() {
    let lab = shop();
    import(&lab, "--network shop-nte").exits(1).says("shop-net");
    import(&lab, "--label app=none").exits(1).says("nothing to import");
    import(&lab, &format!("{NETWORK} --services compute")).exits(1).says("--services leaves out network");
    import(&lab, "--label app").exits(2).says("KEY=VALUE");
    import(&lab, "--label a=b --network shop-net").exits(2);
    import(&lab, "").exits(2);
    lab.hook("*\"disk list\"*) rpc PermissionDenied \"Permission denied\";;");
    import(&lab, NETWORK).exits(1).says("Permission denied");
    assert!(!lab.path("prod.toml").exists());
}

#[test]
fn nothing_is_labelled_without_consent() {
    let lab = shop();
    import(&lab, &format!("{NETWORK} --adopt")).exits(2).says("--yes");
    assert_eq!(lab.take_mutations(), [""; 0]);
}

#[test]
fn a_killed_adoption_is_finished_by_a_rerun() {
    sweep(&shop(), NETWORK, &[]);
}

#[test]
fn a_killed_adoption_is_finished_although_it_overwrote_the_selecting_label() {
    let lab = shop();
    for noun in ["subnet", "instance", "zone", "service-account"] {
        lab.alter(noun, |object| object["labels"] = json!({ "managed-by": "terraform" }));
    }
    sweep(&lab, "--label managed-by=terraform", &[]);
}
