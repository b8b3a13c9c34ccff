//! Replacement deletes and then creates, and takes along no more than it must.

use serde_json::{Value as Json, json};

use crate::lab::{BASE, Lab, MACHINE, id, stack};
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
fn a_declared_boot_disk_that_would_go_with_its_instance_is_lost_only_by_name() {
    let lab = Lab::applied(crate::lab::GATEWAY);
    lab.alter("instance", |instance| instance["boot_disk"]["auto_delete"] = json!(true));
    lab.run(&format!("{ALLOW} --replace instance.gateway")).exits(1).says("would take along");
    assert!(lab.take_mutations().is_empty());
    lab.run(&format!("{ALLOW} --replace disk.gateway")).exits(0);
    assert_eq!(
        lab.the("compute instance", "gateway")["boot_disk"]["disk_id"],
        lab.the("compute disk", "gateway")["id"]
    );
}
