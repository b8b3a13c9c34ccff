//! `audit`.

use serde_json::{Value as Json, json};

use crate::lab::{BASE, EARMARK, FOLDER, GATEWAY, Lab, MACHINE, Ran, SERVICES, id, our_labels, stack};
use crate::providers::column;
use crate::snapshot;

fn findings(lab: &Lab, flags: &str) -> Json {
    lab.run(&format!("audit --format json --fail-on never {flags}")).exits(0).json()["findings"].take()
}

/// As "severity check".
fn summary(lab: &Lab, flags: &str) -> Vec<String> {
    let shown = |it: &Json| format!("{} {}", it["severity"].as_str().unwrap(), it["check"].as_str().unwrap());
    findings(lab, flags).as_array().unwrap().iter().map(shown).collect()
}

fn with_rule(rule: &str) -> String {
    GATEWAY.replace(r#"protocol = "tcp", ports = 22, cidrs = ["203.0.113.0/24"]"#, rule)
}

#[test]
fn a_sound_stack_has_no_finding_and_is_only_read() {
    let lab = Lab::applied(GATEWAY);
    lab.run("audit --fail-on low").exits(0).says("0 findings.");
    assert!(lab.take_mutations().is_empty());
    let faults = ["labels", "twins", "wreck", "expired"];
    assert!(!summary(&Lab::applied(SERVICES), "").iter().any(|it| faults.iter().any(|fault| it.ends_with(fault))));
}

#[test]
fn each_finding_with_its_remedy() {
    let lab = Lab::new(&with_rule(r#"protocol = "tcp", ports = "20-25", cidrs = ["0.0.0.0/0"]"#));
    lab.run("apply stack.toml --yes --parallelism 1").exits(0);
    lab.yc(&format!("compute disk create --size 20 --labels {}", our_labels("gateway")));
    lab.yc(&format!("compute disk create --size 10 --labels {}", our_labels("data")));
    lab.yc("vpc address create --name spare --external-ipv4 zone=ru-central1-a");
    lab.yc(&format!("vpc network create --labels {},earmark-stack=old,earmark-expires=1000", our_labels("main")));
    lab.yc("vpc gateway create --name torn --labels managed-by=earmark,earmark-project=demo,earmark-resource=nat");
    lab.alter("instance", |instance| instance["status"] = json!("ERROR"));
    snapshot!("table", lab.run("audit").exits(4).transcript());
    snapshot!("csv", lab.run("audit --format csv").exits(4).stdout);
}

#[test]
fn the_exit_code_follows_the_severity_and_a_gap_outranks_it() {
    let lab = Lab::applied(&stack("[disk.data]\nsize_gib = 100\n[address.spare]"));
    assert_eq!(column(&findings(&lab, ""), "monthly_cost"), json!([434.808, 345.6]));
    let codes = || ["low", "Medium", "high", "never"].map(|it| lab.run(&format!("audit --fail-on {it}")).code.unwrap());
    assert_eq!(codes(), [4, 0, 0, 0]);
    lab.alter("disk", |disk| disk["status"] = json!("ERROR"));
    assert_eq!(codes(), [4, 4, 0, 0]);
    lab.hook("*\"snapshot list\"*) rpc PermissionDenied 'Permission denied';;");
    assert_eq!(codes(), [1; 4]);
    lab.run("audit").says("could not list snapshot").says("2 findings (1 medium, 1 low), and there may be more");
}

#[test]
fn the_remedy_for_an_expired_stack_works_as_printed() {
    let lab = Lab::applied(&stack(&format!("ttl = \"1h\"\n{BASE}")));
    lab.alter("network", |network| network["labels"]["earmark-expires"] = json!("1000"));
    assert!(summary(&lab, "").is_empty());

    lab.alter("subnet", |subnet| _ = subnet["labels"].as_object_mut().unwrap().remove("earmark-expires"));
    lab.run("audit").exits(0).says("no reap will take it").says("earmark destroy --project demo --stack gateway");
    lab.run("reap --yes").exits(0);
    assert_eq!(lab.stored_as("subnet").len(), 1);

    lab.alter("subnet", |subnet| subnet["labels"]["earmark-expires"] = json!("1000"));
    let remedy = findings(&lab, "")[0]["remedy"].as_str().unwrap().split_once("run: ").unwrap().1.to_owned();
    std::os::unix::fs::symlink(EARMARK, lab.path("bin/earmark")).unwrap();
    Ran::from(lab.program("/bin/sh").args(["-c", &format!("{remedy} --yes")]).spawn().unwrap()).exits(0);
    assert_eq!(lab.stored(), [] as [Json; 0]);
}

#[test]
fn twins_name_the_one_that_an_apply_keeps() {
    let lab = Lab::applied(GATEWAY);
    let used = lab.the("compute disk", "gateway");
    let twin = lab.yc(&format!("compute disk create --size 10 --labels {}", our_labels("gateway")));
    assert_eq!(summary(&lab, ""), ["medium twins"]);
    let finding = &findings(&lab, "")[0];
    assert_eq!(json!([finding["ids"], finding["monthly_cost"]]), json!([[used["id"], twin["id"]], 34.56]));
    lab.change_to(GATEWAY).exits(0);
    assert_eq!((lab.the("compute disk", "gateway"), summary(&lab, "").len()), (used, 0));

    let twin = lab.yc(&format!("compute disk create --size 10 --labels {}", our_labels("gateway")));
    lab.yc(&format!(
        "compute instance attach-disk --id {} --disk-id {}",
        id(&lab.the("compute instance", "gateway")),
        id(&twin)
    ));
    assert_eq!(summary(&lab, ""), ["high twins"]);
}

#[test]
fn partial_and_malformed_labels() {
    let lab = Lab::applied(&stack("[network.main]"));
    let sound = lab.the("vpc network", "main")["labels"].clone();
    let cases = [
        ("managed-by", None, "high", "`managed-by` is missing"),
        ("managed-by", Some("terraform"), "high", "`managed-by` cannot be \"terraform\""),
        ("earmark-owner", Some(""), "high", "`earmark-owner` is missing"),
        ("earmark-stack", Some("-x"), "high", "`earmark-stack` cannot be"),
        ("earmark-resource", None, "high", "`earmark-resource` is missing"),
        ("earmark-format", Some("one"), "high", "`earmark-format` cannot be"),
        ("earmark-format", Some("2"), "low", "from a later earmark"),
        ("earmark-expires", Some("tomorrow"), "medium", "`earmark-expires` cannot be"),
        ("earmark-protect", Some("no"), "medium", "`earmark-protect` cannot be"),
    ];
    for (key, value, severity, message) in cases {
        let mut labels = sound.as_object().unwrap().clone();
        labels.remove(key);
        labels.extend(value.map(|value| (key.to_owned(), json!(value))));
        lab.alter("network", |network| network["labels"] = json!(labels));
        let found = findings(&lab, "--project demo");
        assert_eq!(column(&found, "severity"), json!([severity]), "{key}");
        assert!(found[0]["message"].as_str().unwrap().contains(message), "{found}");
    }
    lab.alter("network", |network| network["labels"] = json!({ "managed-by": "terraform" }));
    assert!(summary(&lab, "").is_empty());
}

#[test]
fn what_a_stack_has_released_is_not_damaged() {
    let lab = Lab::applied(&GATEWAY.replace("labels = { purpose = \"example\" }", "ttl = \"1h\""));
    lab.run("release stack.toml --all --yes").exits(0);
    assert_eq!(findings(&lab, ""), json!([]));
    lab.run("list-owned").exits(0).never_says("damaged");
}

#[test]
fn only_the_world_at_an_administrative_port_is_open() {
    let lab = Lab::applied(GATEWAY);
    let cases = [
        (r#"protocol = "tcp", ports = 443, cidrs = ["0.0.0.0/0"]"#, false),
        (r#"protocol = "udp", ports = 22, cidrs = ["0.0.0.0/0"]"#, false),
        (r#"protocol = "any", cidrs = ["10.0.0.0/8"]"#, false),
        (r#"protocol = "any", peer = "self""#, false),
        (r#"protocol = "any", cidrs = ["0.0.0.0/0"]"#, true),
        (r#"protocol = "tcp", ports = "3000-4000", cidrs = ["0.0.0.0/1", "128.0.0.0/1"]"#, true),
    ];
    for (rule, is_open) in cases {
        lab.change_to(&with_rule(rule)).exits(0);
        assert_eq!(summary(&lab, ""), ["high open-port"][..usize::from(is_open)], "{rule}");
    }
    lab.alter("security-group", |group| {
        group["rules"] = json!([{ "direction": "INGRESS", "cidr_blocks": { "v6_cidr_blocks": ["::/0"] } }]);
    });
    lab.run("audit").exits(4).says("lets ::/0 reach 22 (SSH)").says("1 finding ");
}

#[test]
fn a_group_counts_by_what_it_guards() {
    let open =
        "[security_group.open]\nnetwork = \"main\"\ningress = [{ protocol = \"any\", cidrs = [\"0.0.0.0/0\"] }]\n";
    let lab = Lab::applied(&stack(&format!("{BASE}{open}")));
    assert_eq!(summary(&lab, ""), ["medium open-port"]);
    assert_eq!(summary(&lab, "--services network"), ["high open-port"]);
    lab.change_to(&stack(&format!("{BASE}[instance.web]\n{MACHINE}"))).exits(0);
    lab.run("audit").exits(4).says("default-sg-").says("22 (SSH), 3389 (RDP)").says("give those `security_groups`");
    lab.run("audit --project demo").exits(4).says("default-sg-");
    lab.run("audit --project other").exits(0);
}

#[test]
fn findings_can_be_narrowed_and_ignored() {
    let lab = Lab::applied(&stack("[disk.data]\nsize_gib = 10\n[address.spare]"));
    let stray = lab.yc("compute disk create --folder-id b1gother");
    let reference = format!("yandex/{FOLDER}/demo/gateway/demo/disk.data");
    let cases = [
        (String::new(), 3),
        ("--project demo".to_owned(), 2),
        ("--owner other".to_owned(), 0),
        ("--ignore Unattached-Disk".to_owned(), 1),
        (format!("--ignore {},{reference}", id(&stray)), 1),
        (format!("--ignore unattached-disk:{reference}"), 2),
        (format!("--ignore wreck:{reference}"), 3),
    ];
    for (flags, count) in cases {
        assert_eq!(summary(&lab, &format!("--all-scopes {flags}")).len(), count, "{flags}");
    }
    lab.run("audit --fail-on low --ignore idle-address,unattached-disk").exits(0).says("2 more ignored");
    lab.run("audit --fail-on low --ignore idle-adress").exits(4).says("fits no finding");
}
