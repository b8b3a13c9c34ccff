//! How many calls a command makes, and which of them go side by side. A hook that awaits a call which never comes fails the test.

use std::collections::BTreeMap;

use serde_json::json;

use crate::lab::{BASE, GATEWAY, KINDS, Lab, MACHINE, fleet, our_labels, stack};

const LISTED_KINDS: usize = 14;

fn tally(lab: &Lab) -> BTreeMap<String, usize> {
    let mut tally = BTreeMap::new();
    lab.take_verbs().into_iter().for_each(|verb| *tally.entry(verb).or_default() += 1);
    tally
}

/// Half are unlabelled, and half are another stack's.
fn add_foreign_objects(lab: &Lab, count: usize) {
    let other = our_labels("main").replace("stack=gateway", "stack=other");
    lab.yc("vpc network create foreign");
    lab.yc("vpc subnet create foreign --network-name foreign --range 10.0.0.0/24");
    let known = lab.stored().len();
    for (name, labels) in [("bare", String::new()), ("other", format!("--labels {other}"))] {
        lab.yc(&format!("iam service-account create {name} {labels}"));
        lab.yc(&format!("vpc address create {name} --external-ipv4 zone=ru-central1-a {labels}"));
        let machine = "--create-boot-disk size=10 --network-interface subnet-name=foreign";
        lab.yc(&format!("compute instance create {name} {machine} {labels}"));
    }
    lab.tamper(|records| {
        let models = records.split_off(known);
        for (number, mut record) in models.into_iter().cycle().take(count).enumerate() {
            (record["body"]["id"], record["body"]["name"]) =
                (json!(format!("x{number:019}")), json!(format!("x{number}")));
            records.push(record);
        }
    });
}

#[test]
fn a_fleet_takes_at_most_three_calls_for_each_resource() {
    let lab = Lab::new(&fleet(20));
    lab.apply().exits(0);
    assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [1, 1, 1, 20, 20, 20]);
    let tally = tally(&lab);
    assert!(tally.values().sum::<usize>() <= 3 * 63, "{tally:#?}");
}

#[test]
fn a_plan_with_no_changes_lists_each_kind_and_reads_each_instance_in_two_rounds_whatever_else_is_there() {
    let lab = Lab::applied(&fleet(20));
    lab.hook(&format!("*\" list \"*) await {LISTED_KINDS} .list.;;\n*\" get \"*) await 20 .get.;;"));
    let plan = || {
        lab.run("plan stack.toml --check --scope b1gsimulatedfolder01").exits(0);
        tally(&lab)
    };
    let mut alone = plan();
    add_foreign_objects(&lab, 900);
    assert_eq!(plan(), alone);
    assert_eq!(alone.remove("instance get"), Some(20));
    assert!(alone.iter().all(|(verb, count)| verb.ends_with(" list") && *count == 1), "{alone:#?}");
    assert_eq!(alone.len(), LISTED_KINDS);
}

#[test]
fn the_zones_of_a_folder_are_searched_side_by_side() {
    let lab = Lab::new(GATEWAY);
    (0..5).for_each(|number| {
        _ = lab.yc(&format!("dns zone create z{number} --zone z{number}.example. --public-visibility"))
    });
    lab.hook("*list-records*) await 5 list-records;;\n*\"zone list-operations\"*) await 5 zone.list-operations;;");
    lab.apply().exits(0);
    assert_eq!(tally(&lab)["zone list-records"], 5);
}

#[test]
fn steps_share_a_read_that_is_under_way_but_each_delete_reads_its_own_object() {
    let machines = format!("{BASE}[instance.main]\ncount = 5\npublic_ip = true\n{MACHINE}");
    let lab = Lab::applied(&stack(BASE));
    lab.write("stack.toml", stack(&machines));
    // The first read of the subnet is the survey's.
    lab.hook("*\"subnet get\"*) if marked; then await 5 disk.get; /bin/sleep 0.5; fi;;\n*create*) mark;;");
    lab.apply().exits(0);
    assert_eq!(tally(&lab)["subnet get"], 2);

    lab.hook("*\"address list\"*) [ \"$(calls address.list)\" != 2 ] || { await 5 instance.get; /bin/sleep 0.5; };;");
    lab.destroy().exits(0);
    let tally = tally(&lab);
    // To plan, for the five deletes, and to see that nothing is left.
    assert_eq!((tally["address list"], tally["instance get"]), (3, 10));
}

#[test]
fn a_read_that_has_ended_is_not_used_for_a_later_step() {
    let second = "[instance.second]\ndepends_on = [\"instance.first\"]\n";
    let lab = Lab::new(&stack(&format!("{BASE}[instance.first]\n{MACHINE}{second}{MACHINE}")));
    lab.hook("*\"instance create\"*) unheard vpc subnet add-labels --id \"$(/bin/cat \"$LAB/subnet\")\" --labels earmark-owner=x;;
        *\"subnet get\"*) echo \"$6\" >\"$LAB/subnet\";;");
    lab.apply().exits(1).says("subnet.main, which it uses, is gone or is no longer");
    assert_eq!(lab.all("compute instance").len(), 1);
}

#[test]
fn the_last_look_runs_beside_the_last_check_and_again_if_that_leads_to_more_work() {
    let lab = Lab::new(GATEWAY);
    lab.hook("*\"instance get\"*) await 2 instance.list;;");
    lab.apply().exits(0);
    assert_eq!(tally(&lab)["instance list"], 2);

    // The create's reply was sound, but the read after it shows a wreck, which is deleted and made again.
    let lab = Lab::new(GATEWAY);
    lab.hook(
        "*\"instance get\"*) marked || { await 2 instance.list; cloud \"$@\" | /bin/sed s/RUNNING/ERROR/; exit; };;
        *\"instance delete\"*) mark;;",
    );
    lab.apply().exits(0);
    let verbs = lab.take_verbs();
    let last = |verb: &str| verbs.iter().rposition(|it| it == verb).unwrap();
    assert!(
        last("instance delete") < last("instance create") && last("instance create") < last("instance list"),
        "{verbs:?}"
    );
}

#[test]
fn a_read_that_stalls_does_not_let_a_delete_go_by_an_old_answer() {
    for (stalled, meddling, complaint) in [
        ("instance get", "vpc address update mine --reserved=false", "would take along address"),
        ("address list", "compute instance add-labels mine --labels earmark-owner=other", "no longer"),
    ] {
        let named = GATEWAY.replace("[address.gateway]", "[address.gateway]\nname = \"mine\"") + "name = \"mine\"\n";
        let lab = Lab::applied(&named);
        lab.write("stack.toml", named.split("[instance.").next().unwrap());
        // The delete's two reads are the only get of the instance, and the second listing of addresses.
        let is_the_step = "! marked && [ \"$(calls instance.get)\" = 1 -o \"$(calls address.list)\" = 2 ]";
        lab.hook(&format!("*\"{stalled}\"*) if {is_the_step}; then mark; /bin/sleep 3; unheard {meddling}; fi;;"));
        lab.apply().exits(1).says(complaint);
        assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [1; 6], "{stalled}");
    }
}

#[test]
fn a_last_look_that_has_grown_old_is_taken_again() {
    let lab = Lab::new(&format!("{GATEWAY}[network.extra]\nname = \"extra\"\n"));
    lab.hook("*\"instance get\"*) await 2 network.list; /bin/sleep 4; unheard vpc network delete extra;;");
    lab.apply().exits(1).says("network.extra has been deleted");
}

#[test]
fn a_shared_read_that_fails_or_stalls_costs_only_the_step_that_made_it() {
    let subnets = "[subnet.s]\ncount = 5\nnetwork = \"main\"\ncidr = \"10.0.{{ each.key }}.0/24\"\n";
    for (mishap, code, made) in [("/bin/sleep 0.5; rpc PermissionDenied no", 1, 4), ("await 4 subnet.create", 0, 5)] {
        let lab = Lab::new(&stack(&format!("[network.main]\n{subnets}")));
        lab.hook(&format!("*\"network get\"*) marked || {{ mark; {mishap}; }};;"));
        lab.apply().exits(code);
        assert_eq!(lab.all("vpc subnet").len(), made);
    }
}
