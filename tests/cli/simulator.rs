//! The simulated cloud's manners, seen as a user of `yc` sees them.

use std::collections::BTreeSet;

use serde_json::json;

use crate::lab::{EARMARK, GATEWAY, Lab, Ran, id, wait_until};

fn with_subnet() -> Lab {
    let lab = Lab::new("");
    lab.yc("vpc network create net");
    lab.yc("vpc subnet create sub --network-name net --range 10.0.0.0/24");
    lab
}

const VM: &str = "compute instance create --create-boot-disk size=10 --network-interface subnet-name=sub";

#[test]
fn it_refuses_what_the_cloud_refuses_in_the_cloud_s_words() {
    let lab = Lab::applied(GATEWAY);
    let [network, subnet, group, address, disk] = [
        ("vpc network", "main"),
        ("vpc subnet", "main"),
        ("vpc security-group", "gateway"),
        ("vpc address", "gateway"),
        ("compute disk", "gateway"),
    ]
    .map(|(kind, resource)| lab.the(kind, resource));
    let name = network["name"].as_str().unwrap();
    let [network, subnet, group, address, disk] = [&network, &subnet, &group, &address, &disk].map(id);
    let before = lab.inventory();
    for (line, text) in [
        (format!("vpc network create {name}"), format!("AlreadyExists desc = Network with name {name} already exists")),
        (format!("vpc network delete {network}"), format!("FailedPrecondition desc = Network {network} is not empty")),
        (format!("vpc subnet delete --id {subnet}"), "Subnet has allocated instances".into()),
        (format!("vpc security-group delete --id {group}"), format!("Security group with id {group} not empty")),
        (format!("vpc security-group delete default-sg-{network}"), "FailedPrecondition".into()),
        (format!("vpc address delete --id {address}"), "FailedPrecondition".into()),
        (format!("compute disk delete --id {disk}"), "FailedPrecondition".into()),
        (
            format!("vpc subnet create --network-id {network} --range 10.10.0.0/16"),
            "Subnet CIDRs can not overlap".into(),
        ),
        (
            format!("vpc subnet create --network-id {disk} --range 10.1.0.0/16"),
            format!("NotFound desc = Network {disk} not found"),
        ),
        (
            format!("compute instance create --use-boot-disk disk-id={disk}"),
            format!("Disk \"{disk}\" already attached to"),
        ),
        (
            format!("vpc security-group create --network-id {network} --rule direction=egress,protocol=any"),
            "for rule spec port".into(),
        ),
        (
            "compute disk create --source-image-id nope".into(),
            "FailedPrecondition desc = Image \"nope\" not found".into(),
        ),
        ("compute disk get nope".into(), "ERROR: disk with name \"nope\" not found".into()),
        ("compute disk get --id X".into(), "InvalidArgument desc = invalid disk id 'X'".into()),
        ("compute disk create --name Big".into(), "Request validation error: Name: invalid resource name".into()),
        ("vpc network create --labels a=B".into(), "Labels: invalid label value \"B\"".into()),
        ("vpc network list --filter x".into(), "ERROR: execute command: unknown flag: --filter".into()),
        ("vpc address add-labels a --labels a=b".into(), "Unknown command".into()),
    ] {
        assert_eq!(lab.try_yc(&line).exits(1).says(&text).stdout, "");
    }
    assert_eq!(lab.inventory(), before);
}

#[test]
fn the_cloud_s_own_objects_come_and_go_with_their_parents() {
    let lab = with_subnet();
    let group = &lab.yc("vpc security-group list")[0];
    assert_eq!((&group["default_for_network"], &group["rules"][0]["ports"]["to_port"]), (&json!(true), &json!("22")));
    lab.yc(&format!("{VM},nat-ip-version=ipv4 --name vm"));
    let address = &lab.yc("vpc address list")[0];
    assert_eq!([&address["used"], &address["reserved"], &address["name"]], [&json!(true), &json!(null), &json!(null)]);
    lab.yc("compute instance stop vm");
    assert!(lab.all("vpc address").is_empty());
    lab.yc("compute instance start vm");
    assert_eq!(lab.all("vpc address").len(), 1);
    ["compute instance delete vm", "vpc subnet delete sub", "vpc network delete net"]
        .iter()
        .for_each(|line| _ = lab.yc(line));
    assert!(lab.inventory().is_empty());
}

#[test]
fn an_operation_has_transient_states_and_outlives_its_caller() {
    let mut lab = with_subnet();
    lab.set("EARMARK_SIM_TIME_SCALE", "100");
    let operation = lab.yc(&format!("{VM} --name slow --async"));
    lab.set("EARMARK_SIM_TIME_SCALE", "0");
    let slow = lab.yc("compute instance get slow");
    assert_eq!((&slow["status"], &slow["id"]), (&json!("PROVISIONING"), &operation["metadata"]["instance_id"]));
    assert_eq!(lab.yc(&format!("operation get {}", id(&operation)))["done"], json!(null));
    lab.try_yc("compute instance delete slow")
        .exits(1)
        .says(&format!("Conflicting operation {} detected", id(&operation)));

    lab.set("EARMARK_SIM_TIME_SCALE", "0.1");
    let mut caller = lab.spawn("sim yc compute disk create orphan");
    wait_until("the disk is accepted", || lab.try_yc("compute disk get orphan").code == Some(0));
    caller.kill().unwrap();
    caller.wait().unwrap();
    wait_until("the disk is ready", || lab.yc("compute disk get orphan")["status"] == "READY");
}

#[test]
fn user_data_is_filled_from_the_caller_s_environment() {
    let mut lab = with_subnet();
    lab.set("WHO", "me");
    lab.write("data", "$WHO ${WHO} [$UNSET] $$WHO $");
    lab.yc(&format!("{VM} --name vm --metadata-from-file user-data=data --metadata 'note=a\\nb'"));
    assert_eq!(
        lab.yc("compute instance get vm --full")["metadata"],
        json!({ "note": "a\nb", "user-data": "me me [] $WHO $" })
    );
    assert_eq!(lab.yc("compute instance get vm")["metadata"], json!(null));
}

#[test]
fn parallel_calls_lose_nothing_and_share_no_name() {
    let mut lab = Lab::new("");
    lab.set("EARMARK_SIM_QUOTAS", "operations=100");
    let callers: Vec<_> =
        (0..40).map(|number| lab.spawn(&format!("sim yc vpc network create n{}", number % 20))).collect();
    assert_eq!(callers.into_iter().map(Ran::from).filter(|ran| ran.code == Some(0)).count(), 20);
    assert_eq!(lab.all("vpc network").iter().map(|network| id(network).to_owned()).collect::<BTreeSet<_>>().len(), 20);
    assert_eq!(lab.yc("vpc network list --limit 7").as_array().unwrap().len(), 7);
}

#[test]
fn quotas_and_folders_can_be_rehearsed() {
    let mut lab = with_subnet();
    lab.set("EARMARK_SIM_QUOTAS", "vpc.networks.count=1");
    lab.try_yc("vpc network create").exits(1).says("ResourceExhausted desc = Quota limit vpc.networks.count exceeded");
    lab.set("EARMARK_SIM_FOLDERS", "b1gonly");
    lab.run("list-owned --provider sim --scope b1gtypo").exits(1).says("the folder b1gtypo does not exist");
}

#[test]
fn the_binary_linked_as_yc_is_the_simulator() {
    let lab = with_subnet();
    std::os::unix::fs::symlink(EARMARK, lab.path("yc")).unwrap();
    Ran::from(lab.program(lab.path("yc")).args(["vpc", "network", "get", "net"]).spawn().unwrap())
        .exits(0)
        .says("name: net");
}

#[test]
fn reset_clears_it_and_damage_is_never_an_empty_cloud() {
    let lab = with_subnet();
    lab.write("home/sim/cloud.json", "{\"format\": 2}");
    lab.run("list-owned --provider sim").exits(1).says("from a later earmark");
    lab.write("home/sim/cloud.json", "{\"format\": 1, \"obj");
    lab.run("list-owned --provider sim").exits(1).says("`earmark sim reset` clears it");
    lab.run("sim reset").exits(0);
    assert!(lab.inventory().is_empty());
}

#[test]
fn a_fault_strikes_the_calls_that_its_rule_names_in_each_run() {
    let mut lab = Lab::new(&crate::lab::stack("[network.a]\n[network.b]\n[network.c]\n[network.d]\n[address.e]"));
    lab.faults(" Denied : Network-Create : 2-3 ,");
    for networks in [2, 3, 4] {
        lab.run("apply stack.toml --yes --parallelism 1").exits(if networks < 4 { 1 } else { 0 });
        assert_eq!((lab.all("vpc network").len(), lab.all("vpc address").len()), (networks, 1));
    }
}

#[test]
fn a_rule_that_cannot_be_read_is_refused_with_the_reason() {
    let mut lab = Lab::new("");
    for (rule, why) in [
        ("hang", "write FAULT:CALLS"),
        ("explode:any", "the faults are kill-before"),
        ("hang:instance-explode", "CALLS is"),
        ("hang:any:0", "WHICH is"),
        ("hang:any:3-2", "WHICH is"),
        ("hang=2:any", "only late, lag and slow"),
        ("late=NaN:any", "in seconds"),
    ] {
        lab.faults(rule);
        lab.run("list-owned --provider sim").exits(2).says(rule).says(why);
    }
}

#[test]
fn a_kill_fault_spares_a_caller_that_is_not_earmark() {
    let mut lab = Lab::new("");
    lab.faults("kill-before:any:all");
    let mut shell = lab.program("/bin/sh");
    shell.args(["-c", "\"$EARMARK\" sim yc vpc network list; echo alive"]).env("EARMARK_CALLER", "1-1");
    crate::lab::Ran::from(shell.spawn().unwrap()).exits(0).says("alive").says("only where earmark itself");
}

#[test]
fn data_from_the_first_release_opens_whole() {
    let lab = Lab::new(crate::lab::GATEWAY);
    std::fs::create_dir_all(lab.path("home/sim")).unwrap();
    lab.write("home/sim/cloud.json", include_str!("../fixtures/released/sim-cloud-1.json"));
    lab.run("plan stack.toml --check").exits(0).says("6 resources as declared");
    lab.destroy().exits(0);
    assert!(lab.stored().is_empty());
}
