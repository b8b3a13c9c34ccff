//! What a plan needs, against what is left of the cloud's quotas.

use serde_json::{Value as Json, json};

use crate::lab::{BASE, GATEWAY, Lab, SERVICES, stack};

const GIB: u64 = 1 << 30;

fn with_quotas(file: &str, quotas: &str) -> Lab {
    let mut lab = Lab::new(file);
    lab.set("EARMARK_SIM_QUOTAS", quotas);
    lab
}

fn checked(lab: &Lab) -> Json {
    let plan = lab.run("plan stack.toml --format json").exits(0).json();
    let entry = |it: &Json| (it["quota"].as_str().unwrap().to_owned(), json!([it["need"], it["used"], it["limit"]]));
    plan["quota"]["checked"].as_array().unwrap().iter().map(entry).collect()
}

fn services_asked(lab: &Lab) -> Vec<String> {
    let calls = lab.take_calls().into_iter().filter(|call| call[0] == "quota-manager");
    let mut services: Vec<_> = calls.map(|call| call[5].clone()).collect();
    services.sort();
    services
}

#[test]
fn a_shortfall_is_named_by_plan_and_refused_by_apply_and_run() {
    let lab = with_quotas(GATEWAY, &format!("compute.ssdDisks.size={},compute.instanceCores.count=2", 49 * GIB));
    lab.yc("compute disk create theirs --size 30 --type network-ssd --folder-id b1gother");
    let before = lab.stored();
    let said = "the compute quota `compute.ssdDisks.size` falls short: the plan needs 20 GiB more, with 30 GiB of 49 GiB in use";
    lab.run("plan stack.toml --out plan.json").exits(0).says(said).never_says("instanceCores");
    lab.run("plan stack.toml --check --format markdown").exits(4).says("Quota falls short: compute.ssdDisks.size.");
    let figures =
        json!({ "compute.instanceCores.count": [2.0, 0.0, 2.0], "compute.ssdDisks.size": [20.0, 30.0, 49.0] });
    assert_eq!(checked(&lab), figures);
    for command in ["apply stack.toml --yes", "apply stack.toml --yes --plan plan.json", "run stack.toml --yes"] {
        let program = if command.starts_with("run") { "-- /bin/true" } else { "" };
        lab.run(&format!("{command} --settle 100ms {program}")).exits(1).says(said).says("--ignore-quota");
    }
    assert_eq!((lab.take_mutations().len(), lab.stored()), (0, before));

    let ran = lab.run("apply stack.toml --yes --ignore-quota --settle 100ms").exits(1);
    ran.says("Quota limit compute.ssdDisks.size exceeded").says("--yes --ignore-quota");
    lab.yc("compute disk delete theirs --folder-id b1gother");
    lab.apply().exits(0);
}

#[test]
fn the_need_is_net_of_what_the_plan_frees() {
    let full = format!("compute.instances.count=1,compute.instanceCores.count=4,compute.ssdDisks.size={}", 20 * GIB);
    let lab = with_quotas(GATEWAY, &full);
    lab.apply().exits(0);
    lab.take_calls();
    lab.run("plan stack.toml --check").exits(0);
    lab.change_to(&GATEWAY.replace("ubuntu-2404-lts", "debian-12").replace("instance.gateway", "instance.other"))
        .exits(0);
    assert_eq!(services_asked(&lab), [""; 0]);
    lab.write("stack.toml", GATEWAY.replace("cores = 2", "cores = 4"));
    assert_eq!(checked(&lab), json!({ "compute.instanceCores.count": [2.0, 2.0, 4.0] }));
    assert_eq!(services_asked(&lab), ["compute"]);
}

#[test]
fn each_need_is_what_the_cloud_then_counts_and_the_services_are_asked_side_by_side() {
    let counts = "vpc.networks vpc.subnets vpc.externalAddresses vpc.externalStaticAddresses vpc.gateways vpc.routeTables \
                  compute.disks compute.instances compute.instanceCores compute.snapshots compute.images ylb.targetGroups \
                  ylb.networkLoadBalancers dns.zones iam.serviceAccounts";
    let quotas: String = counts.split(' ').map(|name| format!("{name}.count=99,")).collect();
    let lab = with_quotas(SERVICES, &format!("{quotas}compute.instanceMemory.size={}", 99 * GIB));
    lab.hook("quota-manager*) await 5 quota-manager;;");
    let needs = checked(&lab);
    assert_eq!(services_asked(&lab), ["compute", "dns", "iam", "vpc", "ylb"]);
    lab.unhook();
    lab.apply().exits(0);
    assert_eq!(needs.as_object().unwrap().len(), 16);
    // An update of every object needs nothing and costs nothing, whatever the file leaves to the cloud.
    lab.write("stack.toml", SERVICES.replace("[stack]", "[stack]\nlabels.release = \"two\""));
    let plan = lab.run("plan stack.toml --check --format json").exits(4).json();
    assert_eq!(json!([plan["quota"]["checked"], plan["cost"]["change"]["total"]]), json!([[], 0.0]));
    for service in ["compute", "dns", "iam", "vpc", "ylb"] {
        let cloud = "--resource-type resource-manager.cloud --resource-id b1gsimulatedcloud001";
        let listed = lab.yc(&format!("quota-manager quota-limit list --service {service} {cloud}"));
        for quota in listed["quota_limits"].as_array().unwrap() {
            let id = quota["quota_id"].as_str().unwrap();
            let unit = if id.ends_with("size") { GIB as f64 } else { 1.0 };
            assert_eq!(needs[id][0], quota["usage"].as_f64().unwrap() / unit, "{id}");
        }
    }
}

#[test]
fn the_quota_of_a_zone_takes_the_place_of_the_regions() {
    let disks = "[disk.near]\nsize_gib = 10\n[disk.far]\nsize_gib = 30\nzone = \"ru-central1-b\"";
    let quotas = [("", 1), (".ru-central1-a", 10), (".ru-central1-b", 20)];
    let lab = with_quotas(
        &stack(disks),
        &quotas.map(|(zone, gib)| format!("compute.hddDisks.size{zone}={}", gib * GIB)).join(","),
    );
    let figures = json!({
        "compute.hddDisks.size.ru-central1-a": [10.0, 0.0, 10.0],
        "compute.hddDisks.size.ru-central1-b": [30.0, 0.0, 20.0],
    });
    assert_eq!(checked(&lab), figures);
    lab.apply().exits(1).says("Quota falls short: compute.hddDisks.size.ru-central1-b.");
}

#[test]
fn a_quota_that_cannot_be_read_stops_nothing() {
    for (hook, cause) in [
        ("*\"folder get\"*) rpc PermissionDenied 'Permission denied';;", "Permission denied"),
        ("*\"folder get\"*) echo '{}'; exit;;", "no usable `cloud_id`"),
        ("quota-manager*) fail \"execute command: Unknown command 'quota-manager'\";;", "Unknown command"),
        ("quota-manager*) echo '<html>'; exit;;", "JSON"),
        (
            r#"quota-manager*) echo '{"quota_limits": [{"quota_id": "vpc.networks.count", "limit": []}]}'; exit;;"#,
            "no number",
        ),
    ] {
        let lab = Lab::new(&stack("[network.main]"));
        lab.hook(hook);
        let unread = lab.run("plan stack.toml --format json").exits(0).json()["quota"]["unread"][0].take();
        assert!(unread["service"] == "vpc" && unread["error"].as_str().unwrap().contains(cause), "{unread}");
        lab.apply().exits(0).says("Quota was not checked for vpc: ");
        lab.the("vpc network", "main");
    }
}

#[test]
fn a_yc_that_has_quotas_only_outside_v0_is_still_pinned_for_the_rest() {
    let lab = with_quotas(&stack("[network.main]"), "vpc.networks.count=1");
    lab.hook("\"quota-manager v0\"*) fail \"execute command: Unknown command 'v0'\";;");
    lab.apply().exits(0).never_says("not checked");
    assert!(lab.take_calls().iter().filter(|call| call[0] == "vpc").all(|call| call[1] == "v0"));
}

#[test]
fn the_rerun_of_a_killed_apply_does_not_count_its_own_objects_twice() {
    let exact = "vpc.networks.count=1,vpc.subnets.count=1,compute.instances.count=1,compute.instanceCores.count=2";
    let mut lab = with_quotas(GATEWAY, exact);
    lab.faults("kill-during:instance-create,slow=1:instance-create");
    assert_eq!(lab.apply().code, None);
    lab.faults("");
    lab.run("plan stack.toml").exits(0).never_says("falls short");
    lab.apply().exits(0);
    lab.the("compute instance", "gateway");

    // The listing lags, so the plan would create the network that the cloud already counts.
    let mut lab = with_quotas(&stack(BASE), exact);
    lab.faults("kill-after:network-create");
    assert_eq!(lab.apply().code, None);
    lab.faults("");
    lab.hook("*\"network list\"*) marked || { mark; echo '[]'; exit; };;");
    lab.apply().exits(0).says("the cloud's figures already hold them");
    assert_eq!([lab.all("vpc network").len(), lab.all("vpc subnet").len()], [1, 1]);
}
