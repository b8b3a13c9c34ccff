//! What another run left: operations in flight, wrecks, and objects that are still in use.

use crate::lab::{GATEWAY, KINDS, Lab, id, stack};
use crate::snapshot;

const DATA_DISK: &str = "disks.data = { size_gib = 10 }\n";

fn wreck(lab: &Lab, noun: &str) {
    lab.alter(noun, |object| object["status"] = "ERROR".into());
}

#[test]
fn apply_and_destroy_wait_for_what_is_stopping_or_deleting_and_finish() {
    let applied = Lab::applied(GATEWAY);
    let instance = applied.the("compute instance", "gateway");
    for verb in ["stop", "delete"] {
        for (command, left) in [("apply", [1; 6]), ("destroy", [0; 6])] {
            let mut lab = applied.elsewhere();
            lab.write("stack.toml", GATEWAY);
            lab.faults("slow=1:change");
            lab.run(&format!("sim yc compute instance {verb} --id {} --async", id(&instance))).exits(0);
            lab.faults("");
            lab.run(&format!("{command} stack.toml --yes --settle 100ms")).exits(0);
            assert_eq!(KINDS.map(|kind| lab.all(kind).len()), left, "{verb}, {command}");
            assert!(lab.all("compute instance").iter().all(|instance| instance["status"] == "RUNNING"));
        }
    }
}

#[test]
fn what_never_comes_to_rest_is_refused_when_the_time_is_up() {
    let lab = Lab::applied(GATEWAY);
    lab.alter("instance", |instance| instance["status"] = "PROVISIONING".into());
    lab.run("apply stack.toml --yes --timeout 200ms").exits(1).says("instance.gateway is still creating");
    lab.run("plan stack.toml --check").exits(4).says("? instance.gateway is creating");
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn a_wrecked_instance_keeps_its_disks_and_a_plain_rerun_mends_it() {
    let mut lab = Lab::new(&format!("{GATEWAY}{DATA_DISK}"));
    lab.faults("wreck:instance-create:all");
    lab.run("apply stack.toml --yes --parallelism 1").exits(1).says("Internal error");
    let (wrecked, disks) = (lab.the("compute instance", "gateway"), lab.all("compute disk"));
    assert_eq!(wrecked["status"], "ERROR");

    lab.faults("");
    let changes = &lab.run("plan stack.toml --check --format json").exits(4).json()["changes"];
    assert_eq!((&changes[0]["action"], &changes[0]["id"], changes.get(1)), (&"replace".into(), &wrecked["id"], None));
    snapshot!("mended", lab.apply().exits(0).transcript());
    let mended = lab.the("compute instance", "gateway");
    assert_eq!(mended["status"], "RUNNING");
    assert_eq!(
        [&mended["boot_disk"], &mended["secondary_disks"]],
        [&wrecked["boot_disk"], &wrecked["secondary_disks"]]
    );
    assert_eq!(lab.all("compute disk").iter().map(id).collect::<Vec<_>>(), disks.iter().map(id).collect::<Vec<_>>());
}

#[test]
fn a_wrecked_disk_is_replaced_only_with_consent_and_with_the_instance_that_boots_from_it() {
    let lab = Lab::applied(GATEWAY);
    wreck(&lab, "disk");
    assert_eq!(lab.planned(""), ["replace disk.gateway", "replace instance.gateway"]);
    wreck(&lab, "instance");
    lab.apply().exits(1).says("--allow-data-loss");
    assert!(lab.take_mutations().is_empty());
    lab.run("apply stack.toml --yes --allow-data-loss").exits(0);
    assert_eq!(lab.take_mutations(), ["instance delete", "disk delete", "disk create", "instance create"]);
}

#[test]
fn a_wreck_that_is_protected_or_has_recovered_is_left_alone() {
    let lab = Lab::applied(&format!("{GATEWAY}protect = true"));
    wreck(&lab, "instance");
    lab.apply().exits(1).says("is protected");
    assert!(lab.take_mutations().is_empty());

    let lab = Lab::applied(GATEWAY);
    wreck(&lab, "instance");
    lab.hook(r#"*"instance get"*) marked && /bin/sed -i s/ERROR/RUNNING/ "$EARMARK_HOME/sim/cloud.json"; mark;;"#);
    lab.apply().exits(1).says("the reason to delete it has gone");
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn a_foreign_user_that_came_after_the_plan_is_named_at_once_and_the_rest_goes() {
    let lab = Lab::applied(GATEWAY);
    let subnet = lab.the("vpc subnet", "main");
    lab.hook(&format!(
        "*\"subnet delete\"*) unheard compute instance create squatter --create-boot-disk size=10 \
         --network-interface subnet-id={};;",
        id(&subnet)
    ));
    let ran = lab.run("destroy stack.toml --yes --settle 1h").exits(1);
    ran.says(&format!("used by instance {}", id(&lab.yc("compute instance get squatter"))));
    assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [1, 1, 0, 0, 1, 1]);
    assert_eq!(lab.take_mutations().iter().filter(|verb| *verb == "subnet delete").count(), 1);
}

#[test]
fn a_foreign_user_that_is_leaving_is_waited_for() {
    let mut lab = Lab::applied(&stack("[network.main]"));
    let network = lab.the("vpc network", "main");
    lab.yc(&format!("vpc subnet create squatter --network-id {} --range 10.9.0.0/24", id(&network)));
    lab.faults("slow=1.5:subnet-delete");
    lab.run("sim yc vpc subnet delete squatter --async").exits(0);
    lab.destroy().exits(0);
    assert!(lab.stored().is_empty());
}

#[test]
fn what_vanishes_during_an_apply_keeps_it_from_being_done() {
    let lab = Lab::applied(&stack("[network.main]"));
    lab.write("stack.toml", stack("[network.main]\n[address.main]"));
    lab.hook(&format!("*create*) unheard vpc network delete --id {};;", id(&lab.the("vpc network", "main"))));
    lab.apply().exits(1).says("network.main has been deleted");
}

#[test]
fn a_disk_whose_instance_failed_is_listed_and_destroyed() {
    let mut lab = Lab::new(GATEWAY);
    lab.faults("fail:instance-create:all");
    lab.apply().exits(1);
    lab.run("list-owned --kind disk").exits(0).says(id(&lab.the("compute disk", "gateway")));
    lab.destroy().exits(0);
    assert!(lab.stored().is_empty());
}

#[test]
fn twenty_broken_applies_and_a_good_one_leave_one_of_each_and_no_later_labelling() {
    let (mut lab, mut rng) = (Lab::new(GATEWAY), fastrand::Rng::with_seed(3));
    lab.set("EARMARK_SIM_READINGS", "disk-namesakes,address-namesakes");
    for _ in 0..20 {
        let fault = rng.choice(["kill-during", "kill-after", "lose-request", "fail", "denied", "quota"]).unwrap();
        let (first, calls) = (rng.usize(1..4), rng.choice(["change", "change", "any"]).unwrap());
        lab.faults(&format!("{fault}:{calls}:{first}-99,denied:instance-create"));
        assert_ne!(lab.run("apply stack.toml --yes --settle 100ms").code, Some(0));
    }
    lab.faults("");
    lab.apply().exits(0);
    assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [1; 6]);
    assert!(lab.take_mutations().iter().all(|verb| verb.ends_with("create")));
    lab.destroy().exits(0);
    assert!(lab.stored().is_empty());
}

#[test]
fn an_instance_that_stops_during_an_apply_keeps_it_from_being_done() {
    let lab = Lab::applied(GATEWAY);
    lab.write("stack.toml", format!("{GATEWAY}[address.more]"));
    lab.hook(&format!(
        "*create*) unheard compute instance stop --id {};;",
        id(&lab.the("compute instance", "gateway"))
    ));
    lab.apply().exits(1).says("instance.gateway has been deleted, stopped");
}

#[test]
fn a_run_leaves_no_protected_wreck_for_the_next_to_be_refused_on() {
    let mut lab = Lab::new(&format!("{GATEWAY}protect = true"));
    lab.faults("wreck:instance-create:all");
    lab.apply().exits(1);
    lab.faults("");
    lab.apply().exits(0);
    assert_eq!(lab.the("compute instance", "gateway")["status"], "RUNNING");
}

#[test]
fn a_disk_that_no_listing_shows_yet_is_found_through_its_instance() {
    let mut lab = Lab::new(GATEWAY);
    lab.faults("lag=600:disk-create,lag=600:security-group-create");
    lab.apply().exits(0);
    lab.run("plan stack.toml --check").exits(0);
}

#[test]
fn a_disk_that_no_listing_shows_and_no_read_reaches_is_not_taken_for_absent() {
    let mut lab = Lab::new(GATEWAY);
    lab.faults("lag=600:disk-create");
    lab.apply().exits(0);
    lab.faults("lose-request:disk-get:all");
    lab.run("plan stack.toml --settle 0").exits(1).says("could not list disk").never_says("+ create");
}
