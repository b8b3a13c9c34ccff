//! `plan --out`, `apply --plan` and `--format markdown`: review in CI.

use std::fs;

use crate::lab::{BASE, GATEWAY, Lab, MACHINE, id, stack};
use crate::snapshot;

const APPLY: &str = "apply stack.toml --yes --plan plan.json";

#[test]
fn a_plan_made_on_one_machine_is_applied_on_another_and_only_once() {
    let reviewer = Lab::applied(GATEWAY);
    reviewer.run("plan stack.toml --replace instance.gateway --out plan.json --check").exits(4);
    let runner = reviewer.elsewhere();
    runner.write("stack.toml", GATEWAY);
    let saved = fs::read_to_string(reviewer.path("plan.json")).unwrap();
    let mut saved: serde_json::Value = serde_json::from_str(&saved).unwrap();
    saved.sort_all_objects();
    let saved = format!("{saved:#}");
    runner.write("plan.json", format!("\u{feff}{}", saved.replace('\n', "\r\n")));
    runner.run("apply plan.json").exits(2).says("earmark apply STACK --plan FILE");
    runner.run(APPLY).exits(0);
    assert_eq!(runner.take_mutations(), ["instance delete", "instance create"]);
    runner.run(APPLY).exits(1).says("the replace of instance.gateway is different");
    assert!(runner.take_mutations().is_empty());
}

#[test]
fn any_other_plan_is_refused() {
    let edited = GATEWAY.replace("size_gib = 20", "size_gib = 30");
    let start = Lab::applied(GATEWAY);
    let network = id(&start.the("vpc network", "main")).to_owned();
    for (file, by_hand, flags, complaint) in [
        (
            GATEWAY.replace("size_gib = 20", "size_gib = 40"),
            String::new(),
            "",
            "the update of disk.gateway is different",
        ),
        (GATEWAY.to_owned(), String::new(), "", "the update of disk.gateway is no longer planned"),
        (
            edited.clone(),
            format!("vpc network update {network} --description x"),
            "",
            "the update of network.main is new",
        ),
        (edited.clone(), String::new(), "--replace instance.gateway", "the replace of instance.gateway is new"),
        (edited.clone(), String::new(), "--scope b1gother", "another stack, scope or provider"),
    ] {
        let lab = start.elsewhere();
        lab.write("stack.toml", &edited);
        lab.run("plan stack.toml --out plan.json").exits(0);
        lab.write("stack.toml", file);
        lab.yc(&by_hand);
        lab.run(&format!("{APPLY} {flags}")).exits(1).says("no longer the approved one").says(complaint);
        assert!(lab.take_mutations().is_empty());
    }
}

#[test]
fn it_binds_user_data_that_it_does_not_hold_and_knows_nothing_of_a_secret() {
    let lab = Lab::new(&stack(&format!(
        "[variables]\nrole = 'web'\ntoken = {{ secret = true, required = true }}\n{BASE}[instance.web]\n{MACHINE}user_data_template = 't'"
    )));
    let template = "#!/bin/sh\njoin-cluster {{ var.token }} {{ var.role }}\n";
    lab.write("t", template);
    lab.run("plan stack.toml --out plan.json --var token=hunter2").exits(0);
    let saved = fs::read_to_string(lab.path("plan.json")).unwrap();
    assert!(!saved.contains("hunter2") && !saved.contains("join-cluster"), "{saved}");
    lab.run(&format!("{APPLY} --var token=hunter2 --var role=dbs")).exits(1).says("what the plan hides");
    lab.write("t", template.replace("join", "kill"));
    lab.run(&format!("{APPLY} --var token=hunter2")).exits(1).says("what the plan hides");
    // No digest follows from the secret, so it cannot be guessed from the file, and may be rotated.
    lab.write("t", template);
    lab.run(&format!("{APPLY} --var token=another")).exits(0);
}

#[test]
fn a_wrong_file_is_neither_applied_nor_overwritten_and_no_plan_outlives_a_failure() {
    let lab = Lab::new(GATEWAY);
    lab.run("plan stack.toml --out stack.toml").exits(2).says("is not a plan");
    lab.run("plan stack.toml --out nowhere/plan.json").exits(1).says("cannot write the plan");
    lab.run(APPLY).exits(2).says("cannot read the plan");
    lab.write("plan.json", lab.run("plan stack.toml --format json").exits(0).stdout);
    lab.run(APPLY).exits(2).says("it is not a saved plan");
    lab.run("plan stack.toml --out other.json").exits(0);
    lab.write("stack.toml", "nonsense");
    lab.run("plan stack.toml --out other.json").exits(2);
    assert!(!lab.path("other.json").exists() && lab.take_mutations().is_empty());
}

#[test]
fn markdown_keeps_text_from_the_cloud_inside_its_block() {
    let lab = Lab::new(GATEWAY);
    lab.run("apply stack.toml --yes --parallelism 1").exits(0);
    lab.alter("network", |it| it["description"] = "x\n```\n@everyone <img src=x> ````".into());
    lab.write("stack.toml", GATEWAY.replace("memory_gib = 2", "memory_gib = 4").replace("ports = 22", "ports = 23"));
    snapshot!("markdown", lab.run("plan stack.toml --format markdown --color always").exits(0).stdout);
    lab.write("stack.toml", stack("[disk.many]\ncount = 900\nsize_gib = 10"));
    let long = lab.run("plan stack.toml --format markdown").exits(0).says("more did not fit").says("900 to create");
    assert!(long.stdout.len() < 65_536);
}

#[test]
fn it_binds_a_hidden_value_that_comes_from_another_object() {
    let file = |more| stack(&format!("{BASE}[instance.peer]\n{MACHINE}[instance.web]\n{MACHINE}{more}"));
    let lab = Lab::applied(&file(""));
    lab.write("stack.toml", file("metadata.peer = '{{ instance.peer.private_ip }}'"));
    lab.run("plan stack.toml --out plan.json").exits(0);
    lab.alter("instance", |it| it["network_interfaces"][0]["primary_v4_address"]["address"] = "10.10.0.9".into());
    lab.run(APPLY).exits(1).says("what the plan hides");
}

#[test]
fn no_part_of_secret_keys_passes_for_a_user_name() {
    let variables = "[variables]\nkeys = { secret = true, required = true }";
    let lab = Lab::new(&stack(&format!(
        "{variables}\n{BASE}[instance.web]\n{MACHINE}metadata.ssh-keys = '{{{{ var.keys }}}}'"
    )));
    lab.run("apply stack.toml --yes --var keys=hush:key").exits(0).never_says("hush");
    lab.run("plan stack.toml --var keys=quiet:key --format json").exits(0).never_says("hush").never_says("quiet");
}
