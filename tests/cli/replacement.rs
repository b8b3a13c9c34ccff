//! Replacement deletes and then creates, and takes along no more than it must.

use serde_json::{Value as Json, json};

use crate::lab::{BASE, GATEWAY, Lab, MACHINE, id, stack};
use crate::snapshot;

const ALLOW: &str = "apply stack.toml --yes --allow-data-loss";

fn server() -> String {
    stack(&format!(
        "{BASE}[address.web]\n[security_group.web]\nnetwork = 'main'\negress = [{{ protocol = 'any', peer = 'self' }}]\n\
         [target_group.web]\ninstances = ['web']\n\
         [instance.web]\n{MACHINE}disks.data.size_gib = 20\naddress = 'web'\nsecurity_groups = ['web']\n"
    ))
}

fn ids(lab: &Lab) -> [Json; 4] {
    [("compute instance", "web"), ("compute disk", "web-boot"), ("compute disk", "web-data"), ("vpc address", "web")]
        .map(|(kind, name)| lab.the(kind, name)["id"].clone())
}

fn kept(before: &[Json; 4], lab: &Lab) -> Vec<bool> {
    before.iter().zip(ids(lab)).map(|(old, new)| *old == new).collect()
}

#[test]
fn the_plan_shows_the_forcing_field_and_the_whole_cascade() {
    let lab = Lab::new(&server());
    lab.run("apply stack.toml --yes --parallelism 1").exits(0);
    let before = ids(&lab);
    lab.write("stack.toml", server().replace("10.10.0.0/24", "10.20.0.0/24"));
    snapshot!("cascade", lab.run(&format!("{ALLOW} --parallelism 1")).exits(0).stdout);
    assert_eq!(kept(&before, &lab), [false, false, true, true]);
    assert_eq!(lab.the("load-balancer target-group", "web")["targets"][0]["address"], "10.20.0.3");
}

#[test]
fn replace_rebuilds_an_instance_and_its_boot_disk_and_keeps_its_data() {
    let lab = Lab::applied(&server());
    let before = ids(&lab);
    lab.run("apply stack.toml --yes --replace instance.web").exits(1).says("deleting disk.web-boot cannot be undone");
    lab.run(&format!("{ALLOW} --replace instance.wbe")).exits(2).says("did you mean `instance.web`");
    lab.run(&format!("{ALLOW} --replace web")).exits(2).says("kind.name");
    assert!(lab.take_mutations().is_empty());
    lab.run(&format!("{ALLOW} --replace instance.web")).exits(0);
    assert_eq!(kept(&before, &lab), [false, false, true, true]);
    assert_eq!(lab.the("compute instance", "web")["secondary_disks"][0]["disk_id"], before[2]);
}

#[test]
fn a_data_disk_grows_in_place_and_shrinks_only_by_replacement_under_a_running_instance() {
    let lab = Lab::applied(&server());
    let before = ids(&lab);
    lab.change_to(&server().replace("= 20", "= 30")).exits(0);
    assert_eq!((kept(&before, &lab), lab.take_mutations()), (vec![true; 4], vec!["disk update".to_owned()]));
    lab.write("stack.toml", server());
    lab.apply().exits(1).says("size_gib: 30 -> 20  (forces replacement)").says("--allow-data-loss");
    lab.run(ALLOW).exits(0);
    assert_eq!(lab.take_mutations(), ["instance detach-disk", "disk delete", "disk create", "instance attach-disk"]);
}

#[test]
fn an_instance_is_stopped_while_its_only_group_is_replaced() {
    let lab = Lab::applied(&server());
    lab.run(&format!("{ALLOW} --replace security_group.web")).exits(1).says("left unguarded").says("--allow-restart");
    lab.run(&format!("{ALLOW} --replace security_group.web --allow-restart")).exits(0);
    let regroup = "instance update-network-interface";
    assert_eq!(
        lab.take_mutations(),
        ["instance stop", regroup, "security-group delete", "security-group create", regroup, "instance start"]
    );
}

#[test]
fn nothing_is_begun_where_a_stranger_uses_what_would_be_replaced() {
    let lab = Lab::applied(&server());
    let subnet = lab.the("vpc subnet", "main");
    lab.yc(&format!(
        "compute instance create theirs --network-interface subnet-id={} --create-boot-disk size=10",
        id(&subnet)
    ));
    lab.run(&format!("{ALLOW} --replace subnet.main")).exits(1).says("(\"theirs\") uses it and is not the stack's");
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn a_subnet_that_takes_the_range_of_a_former_one_replaces_its_instances_and_says_why() {
    let lab = Lab::applied(&server());
    let moved = server().replace("[subnet.main]", "[subnet.other]").replace("subnet = \"main\"", "subnet = 'other'");
    lab.change_to(&moved).exits(0).says("it cannot change before the delete of subnet.main");
    assert_eq!(
        lab.the("compute instance", "web")["network_interfaces"][0]["subnet_id"],
        lab.the("vpc subnet", "other")["id"]
    );
}

#[test]
fn a_rollback_keeps_a_replacement_and_the_next_command_does_not_replace_it_again() {
    let mut lab = Lab::applied(&server());
    lab.write("stack.toml", server() + "[nat_gateway.new]\n[network.late]\ndepends_on = ['target_group.web']");
    lab.faults("quota:network-create");
    let ran =
        lab.run(&format!("{ALLOW} --replace instance.web --rollback --settle 300ms")).exits(1).says("To carry on");
    assert!(!ran.stdout.lines().last().unwrap().contains("--replace"), "{}", ran.stdout);
    assert_eq!(json!([lab.the("compute instance", "web")["status"], lab.all("vpc gateway")]), json!(["RUNNING", []]));
}

#[test]
fn a_private_address_that_an_unchanged_instance_holds_is_a_conflict() {
    let lab = Lab::applied(&server());
    lab.change_to(&format!("{}[instance.new]\n{MACHINE}private_ip = '10.10.0.3'", server()))
        .exits(1)
        .says("already has the address");
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn an_auto_delete_boot_disk_is_replaced_with_its_instance_and_a_data_disk_is_never_taken_along() {
    let lab = Lab::applied(&format!("{GATEWAY}disks.data.size_gib = 10"));
    lab.alter("instance", |instance| instance["boot_disk"]["auto_delete"] = json!(true));
    lab.run("apply stack.toml --yes --replace instance.gateway")
        .exits(1)
        .says("deleting disk.gateway cannot be undone");
    lab.run(&format!("{ALLOW} --replace instance.gateway")).exits(0);
    assert_eq!(
        lab.the("compute instance", "gateway")["boot_disk"]["disk_id"],
        lab.the("compute disk", "gateway")["id"]
    );
    lab.alter("instance", |instance| instance["secondary_disks"][0]["auto_delete"] = json!(true));
    lab.run(&format!("{ALLOW} --replace instance.gateway")).exits(1).says("would take along");
}

#[test]
fn a_slip_in_what_the_new_object_is_made_from_deletes_nothing() {
    let lab = Lab::applied(GATEWAY);
    for (right, wrong) in [
        ("ubuntu-2404-lts", "ubunto-2604-lts"),
        ("image_family = \"ubuntu-2404-lts\"", "image_id = 'fd7image00000000001a'"),
        ("ru-central1-a", "ru-central1-q"),
    ] {
        lab.change_to(&GATEWAY.replace(right, wrong)).exits(1).says("the cloud has no");
    }
    assert!(lab.take_mutations().is_empty());
    lab.change_to(&GATEWAY.replace("image_family = \"ubuntu-2404-lts\"", "image_id = 'fd8other'")).exits(0);
}

#[test]
fn a_listing_that_still_shows_the_replaced_object_causes_no_change() {
    for (resource, noun) in [("disk.web-boot", "disk"), ("disk.web-data", "disk"), ("address.web", "address")] {
        let mut lab = Lab::applied(&server());
        lab.set("EARMARK_SIM_READINGS", "disk-namesakes,address-namesakes");
        lab.faults(&format!("lag=3:{noun}-create,lag=3:{noun}-delete"));
        lab.run(&format!("{ALLOW} --replace {resource}")).exits(0);
        lab.take_calls();
        lab.run(ALLOW).exits(0);
        assert!(lab.take_mutations().is_empty(), "{resource}");
    }
}

#[test]
fn an_instance_that_has_lost_its_groups_halfway_stays_stopped_and_is_told_of() {
    for faults in ["quota:security-group-create", "late=600:update-network-interface"] {
        let mut lab = Lab::applied(&server());
        lab.faults(faults);
        let ran = lab.run(&format!("{ALLOW} --replace security_group.web --allow-restart --settle 300ms"));
        ran.says("instance.web may be LEFT STOPPED and without its groups");
        assert_eq!(lab.the("compute instance", "web")["status"], "STOPPED");
    }
}

#[test]
fn a_start_is_refused_where_the_groups_have_gone_since_the_plan() {
    let lab = Lab::applied(&server());
    let instance = id(&lab.the("compute instance", "web")).to_owned();
    lab.yc(&format!("compute instance stop {instance}"));
    let clear = format!(
        "compute instance update-network-interface {instance} --network-interface-index 0 --clear-security-groups"
    );
    lab.hook(&format!("*\"subnet get\"*) unheard {clear};;"));
    lab.apply().exits(1).says("setting security_groups");
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn a_whole_host_name_is_known_beforehand_so_what_reads_it_stays() {
    let lab = Lab::applied(&format!(
        "{}hostname = 'web.example'\n[instance.other]\n{MACHINE}hostname = 'o.{{{{ instance.web.fqdn }}}}'",
        server()
    ));
    assert!(!lab.planned("--replace instance.web").concat().contains("other"));
}

#[test]
fn a_cascade_warns_of_the_kinds_that_were_not_searched() {
    let lab = Lab::applied(GATEWAY);
    lab.run("plan stack.toml --replace subnet.main --services compute,network")
        .exits(0)
        .says("not searched: target_group");
}
