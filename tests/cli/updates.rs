//! Changes in place, beyond those that change_sweep.rs makes.

use serde_json::json;

use crate::lab::{BASE, GATEWAY, Lab, MACHINE, id, stack};

fn machine(settings: &str) -> String {
    stack(&format!("{BASE}[instance.web]\n{MACHINE}{settings}"))
}

#[test]
fn a_resize_warns_of_a_dynamic_address_and_what_names_it_follows() {
    let record = "[dns_zone.main]\ndomain = 'a.example'\npublic = true\n\
                  [dns_record.www]\ndns_zone = 'main'\nname = 'www'\nvalue = '{{ instance.web.public_ip }}'";
    let lab = Lab::applied(&machine(&format!("public_ip = true\n{record}")));
    lab.write("stack.toml", machine(&format!("public_ip = true\nlabels.a = 'b'\n{record}")));
    assert_eq!(lab.planned(""), ["update instance.web"]);
    let resized = machine(&format!("public_ip = true\nplatform = 'standard-v2'\ncores = 4\nmemory_gib = 4\n{record}"));
    // A stranger is given the address that it gives up.
    lab.hook("*\"instance start\"*) unheard vpc address create --external-ipv4 zone=ru-central1-a;;");
    let ran = lab.change_to(&resized).exits(0).says("cores: 2 -> 4  (needs a stop)");
    ran.says("its dynamic address 198.51.100.1 will be given up").says("-> (known after apply)");
    assert_eq!(lab.take_mutations(), ["instance stop", "instance update", "instance start", "zone replace-records"]);
    assert_eq!(lab.stored_as("record").iter().find(|it| it["type"] == "A").unwrap()["data"], "198.51.100.2");
}

#[test]
fn a_resize_that_the_cloud_refuses_leaves_the_instance_running() {
    let mut lab = Lab::applied(&machine(""));
    lab.set("EARMARK_SIM_QUOTAS", "compute.instanceCores.count=2");
    lab.write("stack.toml", machine("cores = 4\nmemory_gib = 4"));
    let ran = lab.run("apply stack.toml --yes --allow-restart --settle 2s --ignore-quota");
    ran.exits(1).says("a quota is used up").never_says("LEFT STOPPED");
    assert_eq!(lab.the("compute instance", "web")["status"], "RUNNING");
    lab.faults("quota:instance-start:all");
    lab.change_to(&machine("memory_gib = 4")).exits(1).says("LEFT STOPPED");
    lab.faults("");
    lab.apply().exits(0);
    assert_eq!(lab.the("compute instance", "web")["status"], "RUNNING");
}

#[test]
fn a_stop_in_doubt_is_not_sent_again_since_it_could_land_after_the_start() {
    let mut lab = Lab::applied(&machine(""));
    lab.faults("late=600:instance-stop");
    lab.change_to(&machine("memory_gib = 4")).exits(3);
    assert_eq!(lab.take_mutations(), ["instance stop"]);
}

#[test]
fn an_instance_can_be_made_stopped_changed_so_and_started() {
    let lab =
        Lab::applied(&machine("state = 'Stopped'\npublic_ip = true\n[outputs]\nip = '{{ instance.web.public_ip }}'"));
    assert_eq!((&lab.the("compute instance", "web")["status"], lab.planned("")), (&json!("STOPPED"), vec![]));
    lab.write("stack.toml", machine("state = 'stopped'\npublic_ip = true\nmemory_gib = 4"));
    lab.apply().exits(0);
    assert_eq!(lab.take_mutations(), ["instance update"]);
    lab.write("stack.toml", machine("public_ip = true\nmemory_gib = 4"));
    lab.apply().exits(0);
    assert_eq!(lab.take_mutations(), ["instance start"]);
    lab.write("stack.toml", machine("state = 'stopped'\npublic_ip = true\nmemory_gib = 4"));
    lab.apply().exits(1).says("--allow-restart");
}

#[test]
fn disks_beyond_the_third_are_attached_once_the_guest_is_up() {
    let mut lab = Lab::new(&machine("disks.data = { count = 5, size_gib = 10 }"));
    lab.set("EARMARK_SIM_TIME_SCALE", "0.02");
    lab.run("apply stack.toml --yes").exits(0);
    assert_eq!(lab.the("compute instance", "web")["secondary_disks"].as_array().unwrap().len(), 5);
    assert!(lab.planned("").is_empty());
}

#[test]
fn a_disk_is_detached_before_it_is_deleted_and_its_instance_keeps_running() {
    let lab = Lab::applied(&machine("disks.data.size_gib = 10"));
    lab.change_to(&machine("")).exits(0).never_says("still used by");
    assert_eq!(lab.take_mutations(), ["instance detach-disk", "disk delete"]);
}

#[test]
fn new_user_data_is_stored_byte_for_byte_and_the_plan_offers_a_rebuild() {
    let lab = Lab::applied(&machine("user_data_file = 'boot.sh'"));
    let script = "#!/bin/sh\necho $HOME ${ARCH} $$ t0ken-in-the-script, \u{44f}\n";
    lab.write("boot.sh", script);
    let ran = lab.run("apply stack.toml --yes -v").exits(0).never_says("t0ken");
    ran.says("first-boot steps will not rerun; to rebuild, pass --replace instance.web");
    assert_eq!(
        (lab.metadata("web", "user-data"), lab.take_mutations()),
        (script.to_owned(), vec!["instance add-metadata".to_owned()])
    );
}

#[test]
fn a_new_rule_leaves_the_others_as_they_are() {
    let mut lab = Lab::applied(GATEWAY);
    lab.set("EARMARK_SIM_READINGS", "reversed-lists");
    let rules = |lab: &Lab| lab.the("vpc security-group", "gateway")["rules"].as_array().unwrap().clone();
    let before = rules(&lab);
    lab.change_to(&GATEWAY.replace("ports = 22", "ports = [22, 8443]")).exits(0);
    assert_eq!(lab.take_mutations(), ["security-group update-rules"]);
    assert_eq!((&rules(&lab)[..before.len()], rules(&lab).len()), (&before[..], before.len() + 1));
}

#[test]
fn groups_that_name_each_other_are_made_and_destroyed() {
    let group = |name, peer| {
        format!("[security_group.{name}]\nnetwork = 'main'\ningress = [{{ protocol = 'any', group = '{peer}' }}]\n")
    };
    let lab =
        Lab::applied(&stack(&format!("[network.main]\n{}{}{}", group("a", "b"), group("b", "c"), group("c", "a"))));
    let [a, b, c] = ["a", "b", "c"].map(|name| lab.the("vpc security-group", name));
    assert_eq!([&a, &b, &c].map(|it| &it["rules"][0]["security_group_id"]), [id(&b), id(&c), id(&a)]);
    lab.destroy().exits(0).says("4 objects deleted");
    assert!(lab.stored().is_empty());
}

#[test]
fn a_balancer_keeps_the_address_of_each_listener_that_stays() {
    let file = |listeners| stack(&format!("[load_balancer.main]\ntarget_groups = []\nlisteners = [{listeners}]"));
    let lab = Lab::applied(&file("{ port = 80 }, { port = 443 }"));
    let listeners = || lab.the("load-balancer network-load-balancer", "main")["listeners"].clone();
    let kept = listeners().as_array().unwrap().iter().find(|it| it["port"] == "80").unwrap()["address"].clone();
    lab.change_to(&file("{ port = 80, target_port = 8080 }")).exits(0).says("(listeners.tcp-443.ip) will be given up");
    assert_eq!(
        json!([listeners()[0]["address"], listeners()[0]["target_port"], listeners()[1]]),
        json!([kept, "8080", null])
    );
}

#[test]
fn two_objects_can_exchange_their_names() {
    let file = |a, b| stack(&format!("[network.a]\nname = '{a}'\n[network.b]\nname = '{b}'"));
    let lab = Lab::applied(&file("red", "blue"));
    let a = lab.the("vpc network", "a");
    lab.change_to(&file("blue", "red")).exits(0).says("it is first renamed");
    assert_eq!(
        json!([lab.the("vpc network", "a")["id"], lab.the("vpc network", "a")["name"]]),
        json!([a["id"], "blue"])
    );
}

#[test]
fn an_update_stops_at_an_object_that_has_changed_hands() {
    let lab = Lab::applied(&machine(""));
    let hand_over = format!(
        "unheard compute instance add-labels {} --labels earmark-owner=other",
        id(&lab.the("compute instance", "web"))
    );
    lab.hook(&format!("*\"instance stop\"*) unheard \"$@\"; {hand_over}; exit;;"));
    lab.change_to(&machine("memory_gib = 4")).exits(1).says("no longer has this stack's scope and labels");
    assert_eq!(lab.take_mutations(), ["instance stop"]);
}

#[test]
fn what_drifts_after_the_plan_is_left_for_the_next_one() {
    let lab = Lab::applied(&machine(""));
    let instance = id(&lab.the("compute instance", "web")).to_owned();
    lab.hook(&format!("*\"network update\"*) unheard compute instance add-metadata {instance} --metadata urgent=1;;"));
    lab.change_to(
        &machine("labels.a = 'b'\ndepends_on = ['network.main']")
            .replace("[network.main]", "[network.main]\ndescription = 'x'"),
    )
    .exits(0);
    assert_eq!(
        (lab.metadata("web", "urgent"), lab.planned("")),
        ("1".to_owned(), vec!["update instance.web".to_owned()])
    );
}

#[test]
fn a_renewal_in_doubt_is_not_sent_again_where_it_could_strip_a_new_protection() {
    let file = |settings| stack(&format!("ttl = '1h'\n[address.main]\n{settings}"));
    let mut lab = Lab::applied(&file(""));
    lab.faults("late=600:address-update");
    lab.change_to(&file("protect = true").replace("1h", "2h")).exits(3);
}

/// An instance with an interface for each subnet and address; an empty address is left to the cloud.
fn wired(interfaces: &[(&str, &str)]) -> String {
    let table = |(subnet, ip): &(&str, &str)| match *ip {
        "" => format!("{{ subnet = '{subnet}' }}"),
        ip => format!("{{ subnet = '{subnet}', private_ip = '{ip}' }}"),
    };
    stack(&format!(
        "{BASE}[subnet.back]\nnetwork = 'main'\ncidr = '10.20.0.0/24'\n\
         [instance.web]\nboot_disk.image_family = 'debian-12'\ninterfaces = [{}]",
        interfaces.iter().map(table).collect::<Vec<_>>().join(", ")
    ))
}

#[test]
fn the_interfaces_of_one_instance_pass_addresses_to_each_other() {
    let (front, next, back) = (("main", "10.10.0.9"), ("main", "10.10.0.8"), ("back", "10.20.0.9"));
    let first_free = ("back", "10.20.0.3");
    for (before, after, calls) in [
        ([front, back], [back, front], 3),
        ([front, next], [next, front], 3),
        ([front, back], [back, next], 2),
        ([front, back], [back, ("main", "")], 2),
        ([front, next], [("back", ""), first_free], 2),
    ] {
        let lab = Lab::applied(&wired(&before));
        lab.change_to(&wired(&after)).exits(0);
        let calls = [vec!["instance stop"], vec!["instance update-network-interface"; calls], vec!["instance start"]];
        assert_eq!(lab.take_mutations(), calls.concat(), "{after:?}");
        for (index, (subnet, ip)) in after.into_iter().enumerate() {
            let live = &lab.the("compute instance", "web")["network_interfaces"][index];
            assert_eq!(live["subnet_id"], lab.the("vpc subnet", subnet)["id"], "{after:?}");
            assert!(ip.is_empty() || live["primary_v4_address"]["address"] == ip, "{after:?}: {live}");
        }
    }
}

#[test]
fn an_address_that_another_interface_of_the_instance_keeps_is_a_conflict() {
    let lab = Lab::applied(&wired(&[("main", "10.10.0.9"), ("back", "")]));
    let ran = lab.change_to(&wired(&[("main", ""), ("main", "10.10.0.9")])).exits(1);
    ran.says("its interface 0 keeps the address 10.10.0.9");
    assert!(lab.take_mutations().is_empty());
}
