//! `apply --rollback`.

use crate::lab::{GATEWAY, KINDS, Lab, id, stack};
use crate::snapshot;

const APPLY: &str = "apply stack.toml --yes --rollback --settle 300ms";

#[test]
fn it_deletes_what_this_run_created_and_nothing_older() {
    let mut lab = Lab::applied(&stack("labels = { purpose = \"example\" }\n[network.main]"));
    let before = lab.stored();
    lab.write("stack.toml", GATEWAY);
    lab.faults("quota:instance-create");
    let ran = lab.run(&format!("{APPLY} --parallelism 1")).exits(1);
    snapshot!("rolled_back", ran.stdout.split("Plan: ").nth(1).unwrap());
    assert_eq!(lab.stored(), before);

    lab.faults("");
    assert!(lab.run(&format!("{APPLY} --format json")).exits(0).json()["rolled_back"].is_null());
    assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [1; 6]);
}

#[test]
fn it_finds_a_wreck_and_what_no_listing_shows_yet() {
    let mut lab = Lab::new(GATEWAY);
    lab.faults("wreck:instance-create:all,lag=600:disk-create");
    assert_eq!(lab.run(&format!("{APPLY} --format json")).exits(1).json()["rolled_back"], true);
    assert!(lab.stored().is_empty());
}

#[test]
fn it_keeps_a_replacement_with_what_that_uses_and_what_is_protected() {
    let mut lab = Lab::applied(GATEWAY);
    lab.alter("instance", |instance| instance["status"] = "ERROR".into());
    let more = "disks.data = { size_gib = 10 }\n[disk.precious]\nsize_gib = 10\nprotect = true\n\
                [disk.plain]\nsize_gib = 10\n[network.denied]";
    lab.write("stack.toml", format!("{GATEWAY}{more}"));
    lab.faults("denied:network-create");
    let document = lab.run(&format!("{APPLY} --format json")).exits(1).json();
    let kept: Vec<_> = document["kept"].as_array().unwrap().iter().map(|kept| &kept["resource"]).collect();
    assert_eq!(kept, ["disk.gateway-data", "disk.precious", "instance.gateway"]);
    assert_eq!(lab.the("compute instance", "gateway")["status"], "RUNNING");
    assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [1, 1, 1, 1, 3, 1]);
}

#[test]
fn it_keeps_what_it_took_over_from_another_run() {
    let mut lab = Lab::new(&stack("[network.main]\n[address.main]"));
    lab.hook("*\"network create\"*) unheard \"$@\" --labels earmark-operation=rival;;");
    lab.faults("denied:address-create");
    let ran = lab.run(APPLY).exits(1);
    ran.says(id(&lab.the("vpc network", "main")));
}

#[test]
fn it_never_claims_more_than_it_knows() {
    for (faults, code, words) in [
        ("quota:instance-create,denied:disk-delete", 1, "The rollback is not finished"),
        ("interrupt:subnet-create", 130, "The rollback is not finished"),
        ("late=600:disk-create", 3, "Apply is uncertain"),
    ] {
        let mut lab = Lab::new(GATEWAY);
        lab.faults(faults);
        lab.run(APPLY).exits(code).says(words);
        assert!(!lab.stored().is_empty() || !lab.cloud().delayed.is_empty(), "{faults}");
    }
}

#[test]
fn it_waits_for_what_a_send_without_a_clear_end_may_have_left() {
    for (readings, faults) in [
        ("", "late=3:network-create,quota:disk-create"),
        ("failed-operation-is-an-error", "wreck:disk-create,lag=3:disk-create"),
    ] {
        let mut lab = Lab::new(&stack("[network.main]\n[disk.main]\nsize_gib = 10"));
        lab.set("EARMARK_SIM_READINGS", readings);
        lab.faults(faults);
        lab.run("apply stack.toml --yes --rollback --settle 4s").exits(1).says("Rolled back");
        lab.wait_for_calm();
        assert!(lab.stored().is_empty(), "{faults}");
    }
}

#[test]
fn the_next_command_of_an_unfinished_one_finishes_it() {
    let mut lab = Lab::new(GATEWAY);
    lab.faults("quota:instance-create,denied:disk-delete");
    let next = lab.run(&format!("{APPLY} --format json")).exits(1).json()["next"].as_str().unwrap().to_owned();
    lab.faults("");
    lab.run(next.strip_prefix("earmark ").unwrap()).exits(0);
    assert!(lab.stored().is_empty());
}

#[test]
fn an_address_that_an_updated_record_has_come_to_name_is_kept() {
    let file = |value, more| {
        stack(&format!(
            "[dns_zone.main]\ndomain = 'a.example'\npublic = true\n[dns_record.www]\ndns_zone = 'main'\nname = 'www'\nvalue = '{value}'\n{more}"
        ))
    };
    let mut lab = Lab::applied(&file("203.0.113.1", ""));
    lab.write("stack.toml", file("{{ address.new.ip }}", "[address.new]\n[network.new]"));
    lab.faults("quota:network-create");
    lab.run("apply stack.toml --yes --rollback --settle 300ms").exits(1);
    let record = lab.stored_as("record").into_iter().find(|it| it["type"] == "A").unwrap();
    assert_eq!(record["data"], lab.the("vpc address", "new")["external_ipv4_address"]["address"]);
}
