//! What holds for every kind beyond the six basic ones, and what is particular to some.

use serde_json::{Value as Json, json};

use crate::lab::{BASE, GATEWAY, Lab, MACHINE, SERVICES, id, our_labels, stack, wait_until};
use crate::readings::OTHER_READINGS;
use crate::snapshot;

/// Each labelled kind, its command, and the name of one in services.toml.
const KINDS: [(&str, &str, &str); 8] = [
    ("nat_gateway", "vpc gateway", "out"),
    ("route_table", "vpc route-table", "back"),
    ("snapshot", "compute snapshot", "cache"),
    ("image", "compute image", "copy"),
    ("target_group", "load-balancer target-group", "web"),
    ("load_balancer", "load-balancer network-load-balancer", "outer"),
    ("dns_zone", "dns zone", "shop"),
    ("service_account", "iam service-account", "robot"),
];

fn column(report: &Json, field: &str) -> Vec<String> {
    report["resources"].as_array().unwrap().iter().map(|it| it[field].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_attribute_reaches_the_cloud_and_each_kind_is_listed_and_goes() {
    let mut lab = Lab::new(SERVICES);
    snapshot!("plan", lab.run("plan stack.toml").exits(0).stdout);
    lab.run("apply stack.toml --yes --parallelism 1").exits(0);
    let without_labels = lab
        .stored()
        .into_iter()
        .map(|mut it| it.as_object_mut().unwrap().shift_remove("labels").map_or(it.clone(), |_| it));
    snapshot!("in_the_cloud", without_labels.map(|it| format!("{it}\n")).collect::<String>());
    let (owned, status) = (
        lab.run("list-owned --format json").exits(0).json(),
        lab.run("status stack.toml --format json").exits(0).json(),
    );
    let mut resources = [column(&owned, "resource"), column(&status, "resource")];
    resources.iter_mut().for_each(|it| it.sort());
    assert_eq!(resources[0], resources[1]);
    assert!(column(&status, "status").iter().all(|status| status == "ready" || status == "running"));
    assert!(earmark::kinds::names().iter().all(|kind| column(&owned, "kind").contains(&(*kind).to_owned())));
    lab.set("EARMARK_SIM_READINGS", OTHER_READINGS);
    assert!(lab.planned("").is_empty());
    lab.run("destroy --project shop --stack services --yes").exits(0);
    assert!(lab.stored().is_empty());
}

#[test]
fn each_can_be_existing_and_each_is_reaped() {
    let lab = Lab::applied(&SERVICES.replace("[stack]", "[stack]\nttl = '1s'"));
    let applied = lab.stored();
    let table =
        |(kind, command, name)| format!("[{kind}.it]\nexisting = {{ name = {} }}\n", lab.the(command, name)["name"]);
    let record = "[dns_record.it]\nexisting = { name = 'www.shop.example.' }\n";
    lab.write("stack.toml", stack(&format!("{}{record}[disk.it]\nimage = 'it'", KINDS.map(table).concat())));
    lab.apply().exits(0);
    assert_eq!(lab.the("compute disk", "it")["source_image_id"], lab.the("compute image", "copy")["id"]);
    let found = column(&lab.run("status stack.toml --format json").exits(0).json(), "id");
    assert!(KINDS.iter().all(|(_, command, name)| found.contains(&id(&lab.the(command, name)).to_owned())));
    assert!(lab.planned("").is_empty());
    lab.destroy().exits(0);
    assert_eq!(lab.stored(), applied);

    wait_until("the stack has expired", || lab.run("list-owned --expired").stdout.contains("dns_record.www"));
    lab.run("reap --yes").exits(0);
    assert!(lab.stored().is_empty());
}

#[test]
fn each_attribute_is_compared() {
    let lab = Lab::applied(SERVICES);
    for (old, new, expected) in [
        ("172.16.0.0/12", "172.16.0.0/13", "update route_table.back"),
        ("route_table = \"back\"", "", "update subnet.back"),
        ("[snapshot.cache]\ndisk = \"cache\"", "[snapshot.cache]\ndisk = \"firewall-boot\"", "replace snapshot.cache"),
        ("family = \"shop\"", "", "replace image.copy"),
        ("image_id = \"fd8image00000000001a\"", "disk = \"cache\"", "replace image.pinned"),
        (
            "[disk.restored]\nsnapshot = \"cache\"",
            "[disk.restored]\nimage_family = \"debian-12\"",
            "replace disk.restored",
        ),
        (
            "{ image = \"copy\" }",
            "{ image_family = \"debian-12\" }",
            "replace disk.firewall-boot, replace instance.firewall, update dns_record.www, update route_table.back, \
             update target_group.web",
        ),
        ("10.10.0.20", "10.10.0.21", "update instance.firewall"),
        ("instances = [\"firewall\"]", "instances = []", "update target_group.web"),
        ("target_port = 8080", "target_port = 8000", "update load_balancer.outer"),
        ("/ready", "/live", "update load_balancer.outer"),
        (
            "public = true\nnetworks",
            "networks",
            "replace dns_record.policy, replace dns_record.www, replace dns_zone.shop",
        ),
        ("ttl = 60", "ttl = 61", "update dns_record.www"),
        ("name = \"www\"", "name = \"web\"", "replace dns_record.www"),
    ] {
        assert!(SERVICES.contains(old), "{old}");
        lab.write("stack.toml", SERVICES.replace(old, new));
        assert_eq!(lab.planned("").join(", "), expected);
    }
}

#[test]
fn every_mistake_in_these_kinds_is_found_in_one_pass() {
    let lab = Lab::new(include_str!("../fixtures/invalid/services.toml"));
    snapshot!("mistakes", lab.run("validate stack.toml --format csv").exits(2).stdout);
}

#[test]
fn a_copy_outlives_the_loss_of_its_source_and_goes_only_with_consent() {
    let disk = "[disk.data]\nsize_gib = 10\n";
    let lab = Lab::applied(&stack(&format!("{disk}[snapshot.data]\ndisk = 'data'\n[image.data]\ndisk = 'data'")));
    let copies = || [lab.the("compute snapshot", "data"), lab.the("compute image", "data")];
    let before = copies();
    lab.yc(&format!("compute disk delete --id {}", id(&lab.the("compute disk", "data"))));
    lab.apply().exits(0);
    lab.write("stack.toml", stack(disk));
    lab.apply().exits(1).says("image.data, snapshot.data cannot be undone");
    assert_eq!(copies(), before);
}

#[test]
fn of_twin_gateways_the_one_in_use_wins_and_two_in_use_are_a_conflict() {
    let routes = "[route_table.main]\nnetwork = 'main'\nroutes = [{ destination = '0.0.0.0/0', nat_gateway = 'out' }]";
    let lab = Lab::applied(&stack(&format!("[network.main]\n[nat_gateway.out]\n{routes}")));
    let first = lab.the("vpc gateway", "out");
    let twin = || lab.yc(&format!("vpc gateway create --name {} --labels {}", first["name"], our_labels("out")));
    twin();
    lab.apply().exits(0);
    assert_eq!(lab.the("vpc gateway", "out"), first);

    let (network, second) = (lab.the("vpc network", "main"), twin());
    let route = format!("destination=0.0.0.0/0,gateway-id={}", id(&second));
    let table = lab.yc(&format!("vpc route-table create --network-id {} --route {route}", id(&network)));
    lab.apply().exits(1).says("are all in use").says(id(&second));
    lab.yc(&format!("vpc route-table delete --id {}", id(&table)));
    lab.destroy().exits(0);
    assert!(lab.stored().is_empty());
}

#[test]
fn a_balancer_gets_its_members_and_spares_an_address_that_is_not_ours() {
    let lab = Lab::applied(&stack(&format!(
        "{BASE}[instance.web]\ncount = 2\n{MACHINE}[target_group.web]\ninstances = ['web']\n\
         [load_balancer.web]\ntarget_group = 'web'\nlisteners = [{{ port = 80 }}]"
    )));
    let address =
        |name| lab.the("compute instance", name)["network_interfaces"][0]["primary_v4_address"]["address"].clone();
    let targets = &lab.the("load-balancer target-group", "web")["targets"];
    let sorted =
        |addresses: [serde_json::Value; 2]| std::collections::BTreeSet::from(addresses.map(|it| it.to_string()));
    assert_eq!(sorted([0, 1].map(|at| targets[at]["address"].clone())), sorted(["web-0", "web-1"].map(address)));
    lab.alter("address", |address| address["name"] = json!("wanted"));
    lab.destroy().exits(1).says("would take along address");
    assert_eq!(lab.all("vpc address").len(), 1);
}

#[test]
fn a_login_with_only_compute_and_network_rights_does_the_whole_job() {
    let mut lab = Lab::new(&format!(
        "{GATEWAY}service_account = {{ id = 'ajesa00000000000001a' }}\n[outputs]\nip = '{{{{ address.gateway.ip }}}}'"
    ));
    lab.faults("denied:dns:all,denied:iam:all,denied:load-balancer:all,denied:resource-manager:all");
    lab.apply().exits(0).says("warning: could not list target_group, load_balancer, dns_zone");
    assert_eq!(lab.run("output stack.toml ip").exits(0).stderr, "");
    lab.destroy().exits(1).says("with --services compute,network");
    lab.take_calls();

    lab.set("EARMARK_SERVICES", "compute,Network");
    for command in [
        "apply stack.toml --yes",
        "list-owned",
        "reap --yes",
        "destroy stack.toml --yes",
        "run stack.toml --yes -- /bin/true",
    ] {
        lab.run(command).exits(0).never_says("warning");
    }
    assert!(lab.stored().is_empty());
    // The folder is asked for its cloud, which has the quotas. That is denied, and stops nothing.
    let is_for_quota = |call: &[String]| call[..3] == ["resource-manager", "folder", "get"];
    assert!(
        lab.take_calls()
            .iter()
            .all(|call| ["config", "vpc", "compute"].contains(&call[0].as_str()) || is_for_quota(call))
    );
}
