use std::collections::BTreeMap;

use serde_json::json;

use crate::lab::{GATEWAY, KINDS, Lab, Ran, id, repository, stack};
use crate::snapshot;

const NETWORK: &str = "[network.main]\n";
const SUBNET: &str = "[subnet.main]\nnetwork = \"main\"\ncidr = \"10.10.0.0/24\"\n";
const INSTANCE: &str = "[instance.main]\nsubnet = \"main\"\nboot_disk = { image_family = \"debian-12\" }\n";

#[test]
fn the_readme_command_works_with_no_yc_and_no_settings() {
    let lab = Lab::new("");
    let mut command = lab.command("apply --yes");
    command.arg(repository("stacks/gateway.toml")).env("PATH", "");
    command.env_remove("EARMARK_PROVIDER").env_remove("EARMARK_SIM_TIME_SCALE");
    Ran::from(command.spawn().unwrap()).exits(0);

    assert!(KINDS.iter().all(|kind| lab.all(kind).len() == 1));
    let instance = lab.yc(&format!("compute instance get --full --id {}", id(&lab.the("compute instance", "gateway"))));
    let interface = &instance["network_interfaces"][0];
    let (group, address) = (lab.the("vpc security-group", "gateway"), lab.the("vpc address", "gateway"));
    assert_eq!(instance["status"], "RUNNING");
    assert_eq!(instance["boot_disk"]["disk_id"], lab.the("compute disk", "gateway")["id"]);
    assert_eq!(
        interface["primary_v4_address"]["one_to_one_nat"]["address"],
        address["external_ipv4_address"]["address"]
    );
    // No stranger gets in: no key, only our group, and only a documentation range admitted.
    assert_eq!((&instance["metadata"], &interface["security_group_ids"]), (&json!(null), &json!([group["id"]])));
    for rule in group["rules"].as_array().unwrap().iter().filter(|rule| rule["direction"] == "INGRESS") {
        assert_eq!(rule["cidr_blocks"], json!({ "v4_cidr_blocks": ["203.0.113.0/24"] }));
    }
}

#[test]
fn for_each_kind_a_second_apply_changes_nothing_and_destroy_restores_the_inventory() {
    let stacks = [
        NETWORK.to_owned(),
        format!("{NETWORK}{SUBNET}"),
        format!(
            "{NETWORK}[security_group.main]\nnetwork = \"main\"\ningress = [{{ protocol = \"any\", peer = \"self\" }}]"
        ),
        "[address.main]".to_owned(),
        "[disk.main]\nsize_gib = 10".to_owned(),
        format!("{NETWORK}{SUBNET}{INSTANCE}public_ip = true"),
    ];
    for (kind, resources) in KINDS.iter().zip(stacks) {
        let lab = Lab::new(&stack(&resources));
        lab.yc("vpc network create --name bystander");
        lab.yc("compute disk create --name bystander --size 10");
        let before = lab.inventory();
        lab.apply().exits(0);
        let labels = &lab.the(kind, "main")["labels"];
        assert_eq!((&labels["managed-by"], &labels["earmark-format"]), (&json!("earmark"), &json!("1")));
        assert_eq!(labels["earmark-operation"].as_str().unwrap().len(), 32);
        let applied = lab.inventory();
        assert!(lab.take_mutations().iter().all(|verb| verb.ends_with("create")), "labels travel in the create");

        lab.run("plan stack.toml --check").exits(0);
        lab.apply().exits(0);
        assert_eq!((lab.take_mutations(), lab.inventory()), (vec![], applied), "{kind}");
        lab.run("destroy stack.toml --yes").exits(0);
        assert_eq!(lab.inventory(), before, "{kind}");
    }
}

#[test]
fn every_attribute_reaches_the_cloud_and_reads_back_unchanged() {
    let lab = Lab::new(include_str!("../fixtures/everything.toml"));
    lab.run("apply stack.toml --yes --parallelism 1").exits(0);
    snapshot!("everything_in_the_cloud", format!("{:#}", json!(lab.inventory())));
    assert_eq!(lab.run("plan stack.toml --format json").exits(0).json()["changes"], json!([]));
    lab.run("destroy stack.toml --yes").exits(0);
    assert!(lab.inventory().is_empty());
}

#[test]
fn a_log_gets_plain_lines_and_a_program_gets_one_document() {
    let run =
        |format| Lab::new(GATEWAY).run(&format!("apply stack.toml --yes --parallelism 1 --format {format}")).exits(0);
    snapshot!("gateway", run("table").transcript());
    snapshot!("gateway_json", run("json").stdout);
}

#[test]
fn without_a_terminal_and_without_yes_nothing_is_changed() {
    let lab = Lab::new(GATEWAY);
    lab.run("apply stack.toml").exits(2).says("--yes");
    assert!(lab.inventory().is_empty());
    lab.apply().exits(0);
    let applied = lab.inventory();
    lab.run("destroy stack.toml").exits(2).says("--yes");
    assert_eq!(lab.inventory(), applied);
}

#[test]
fn a_failure_skips_only_its_dependents_and_is_reported_once() {
    let lab = Lab::new(GATEWAY);
    lab.hook(r#"*"network create"*) rpc ResourceExhausted "Quota limit vpc.networks.count exceeded";;"#);
    let ran = lab.run("apply stack.toml --yes --parallelism 1").exits(1);
    assert_eq!(ran.transcript().matches("vpc.networks.count").count(), 1);
    snapshot!("quota", ran.transcript().split("Plan: ").nth(1).unwrap());
    assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [0, 0, 0, 1, 1, 0]);

    lab.unhook();
    lab.apply().exits(0);
    assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [1; 6]);
}

#[test]
fn a_dependency_that_changed_hands_is_not_used() {
    let lab = Lab::applied(&stack(NETWORK));
    lab.write("stack.toml", stack(&format!("{NETWORK}{SUBNET}")));
    // The first read is the survey's, and the second is the step's.
    lab.hook(
        r#"*"network get"*) marked && unheard vpc network add-labels --id "$6" --labels earmark-owner=other; mark;;"#,
    );
    lab.apply().exits(1).says("network.main, which it uses, is gone or is no longer");
    assert!(lab.all("vpc subnet").is_empty());
}

#[test]
fn a_reply_is_checked_for_scope_name_zone_and_labels() {
    for (twist, complaint) in [
        ("--folder-id b1gother", "wrong scope"),
        ("--labels earmark-owner=other", "without its ownership labels"),
        ("--name other", "differs in name"),
        ("--zone ru-central1-b", "differs in zone"),
    ] {
        let lab = Lab::new(&stack("[disk.main]\nsize_gib = 10"));
        lab.hook(&format!("*create*) set -- \"$@\" {twist};;"));
        lab.apply().exits(1).says(complaint).says("create of disk.main (fhm");
    }
}

#[test]
fn what_the_file_no_longer_declares_is_deleted_and_data_only_with_consent() {
    let lab = Lab::applied(GATEWAY);
    let before = lab.inventory();
    lab.write("stack.toml", stack(&format!("{NETWORK}[network.extra]")));
    lab.apply().exits(1).says("address.gateway, disk.gateway").says("--allow-data-loss");
    assert_eq!(lab.inventory(), before);

    lab.run("apply stack.toml --yes --allow-data-loss").exits(0);
    assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [2, 0, 0, 0, 0, 0]);
    assert_eq!(lab.the("vpc network", "main")["id"], before[0]["id"]);
}

#[test]
fn a_renamed_resource_takes_over_what_the_old_one_held() {
    let mut lab = Lab::applied(GATEWAY);
    let disk = lab.the("compute disk", "gateway");
    let renamed =
        GATEWAY.replace("[instance.gateway]", "[instance.second]").replace("[subnet.main]", "[subnet.second]");
    lab.write("stack.toml", renamed.replace("subnet = \"main\"", "subnet = \"second\""));
    lab.set("EARMARK_SIM_TIME_SCALE", "0.005");
    lab.apply().exits(0);
    assert_eq!(lab.the("compute instance", "second")["boot_disk"]["disk_id"], disk["id"]);
    assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [1; 6]);
}

#[test]
fn an_existing_subnet_is_used_gives_its_zone_and_is_never_touched() {
    let lab = Lab::new(&stack(&format!("[subnet.main]\nexisting = {{ name = \"shared\" }}\n{INSTANCE}")));
    lab.yc("vpc network create --name shared");
    lab.yc("vpc subnet create --name shared --network-name shared --range 10.5.0.0/24 --zone ru-central1-d");
    let before = lab.inventory();
    lab.apply().exits(0);
    assert_eq!(lab.the("compute disk", "main-boot")["zone_id"], "ru-central1-d");
    lab.run("plan stack.toml --check").exits(0);
    lab.destroy().exits(0);
    assert_eq!(lab.inventory(), before);
    assert!(lab.take_mutations().iter().all(|verb| verb.starts_with("disk") || verb.starts_with("instance")));
}

#[test]
fn a_stranger_who_takes_the_name_after_the_plan_is_not_adopted() {
    let lab = Lab::new(&stack(&format!("{NETWORK}{SUBNET}")));
    lab.hook(r#"*"network create"*) unheard vpc network create --name "$6";;"#);
    let ran = lab.run("apply stack.toml --yes --format json").exits(1).says("already exists");
    let expected = [("network.main", "failed"), ("subnet.main", "skipped")];
    assert_eq!(ran.outcomes(), BTreeMap::from(expected.map(|(key, outcome)| (key.to_owned(), outcome.to_owned()))));
    assert!(lab.all("vpc subnet").is_empty());
}
