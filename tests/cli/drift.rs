//! What someone changed by hand shows as a change, and apply puts it back.

use serde_json::json;

use crate::lab::{GATEWAY, Lab, SERVICES, id, stack};
use crate::likeness::{difference, likeness};

#[test]
fn each_change_by_hand_is_put_back() {
    for (file, edits) in [
        (
            GATEWAY,
            &[
                ("vpc network", "main", "update {} --new-name other --description x"),
                ("vpc network", "main", "remove-labels {} --labels purpose"),
                ("vpc subnet", "main", "add-range {} --range 10.77.0.0/24"),
                (
                    "vpc security-group",
                    "gateway",
                    "update-rules {} --add-rule direction=ingress,port=1,v6-cidrs=[::/0]",
                ),
                ("vpc address", "gateway", "update {} --reserved=false"),
                ("compute disk", "gateway", "add-labels {} --labels earmark-protect=true"),
                ("compute instance", "gateway", "remove-one-to-one-nat {} --network-interface-index 0"),
                (
                    "compute instance",
                    "gateway",
                    "update-network-interface {} --network-interface-index 0 --clear-security-groups",
                ),
                ("compute instance", "gateway", "add-metadata {} --metadata ssh-keys=them:key,serial-port-enable=1"),
                ("compute instance", "gateway", "stop {}; update {} --cores 4 --memory 4; start {}"),
            ][..],
        ),
        (
            SERVICES,
            &[
                ("vpc route-table", "back", "update {} --clear-routes"),
                ("vpc subnet", "back", "update {} --disassociate-route-table"),
                ("load-balancer network-load-balancer", "outer", "update {} --listener name=other,port=1"),
                ("dns zone", "shop", "update {} --clear-network-ids"),
            ],
        ),
    ] {
        let start = Lab::applied(file);
        for (kind, name, commands) in edits {
            let lab = start.elsewhere();
            lab.write("stack.toml", file);
            let object = lab.the(kind, name);
            commands
                .split("; ")
                .for_each(|command| _ = lab.yc(&format!("{kind} {}", command.replace("{}", id(&object)))));
            lab.run("plan stack.toml --check").exits(4);
            lab.run("apply stack.toml --yes --allow-restart").exits(0);
            let [found, wanted] = [&lab, &start].map(|it| likeness(&it.cloud(), file));
            assert_eq!(difference(&found, &wanted), None, "{commands}");
            lab.run("plan stack.toml --check").exits(0);
        }
    }
}

#[test]
fn a_label_that_leaves_the_file_goes_and_those_of_other_tools_stay() {
    for (kind, table) in [("vpc network", "network"), ("vpc address", "address")] {
        let file = |count: usize| {
            stack(&format!(
                "[{table}.main]\n{}",
                (0..count).map(|it| format!("labels.k{it} = 'v'\n")).collect::<String>()
            ))
        };
        let lab = Lab::applied(&file(48));
        lab.alter(table, |it| it["labels"]["theirs"] = json!("kept"));
        assert!(lab.planned("").is_empty());
        for count in [11, 12, 0] {
            lab.change_to(&file(count)).exits(0);
            let labels = lab.the(kind, "main")["labels"].clone();
            let of_file = labels.as_object().unwrap().keys().filter(|key| key.starts_with('k')).count();
            assert_eq!((of_file, &labels["theirs"], lab.take_mutations().len()), (count, &json!("kept"), 1));
        }
    }
}

/// The digest was computed apart from earmark. Changing it would strand every label that leaves a file.
#[test]
fn without_the_record_of_its_labels_an_object_keeps_them() {
    let lab = Lab::applied(&stack("[network.main]\nlabels.team = 'web'"));
    assert_eq!(lab.the("vpc network", "main")["labels"]["earmark-in-labels"], "ab2gr3");
    lab.yc(&format!("vpc network remove-labels {} --labels earmark-in-labels", id(&lab.the("vpc network", "main"))));
    assert!(lab.planned("").is_empty());
    lab.write("stack.toml", stack("[network.main]"));
    assert!(lab.planned("").is_empty());
}

#[test]
fn an_address_that_a_lagging_listing_hides_is_no_change() {
    let mut lab = Lab::new(GATEWAY);
    lab.faults("lag=2:address-create");
    lab.apply().exits(0);
    lab.run("plan stack.toml --check").exits(0);
}

#[test]
fn a_stranger_s_disk_is_detached_and_kept_and_a_stranger_s_dynamic_address_is_not_released() {
    let lab = Lab::applied(GATEWAY);
    let (instance, disk) =
        (id(&lab.the("compute instance", "gateway")).to_owned(), lab.yc("compute disk create theirs"));
    lab.yc(&format!("compute instance attach-disk {instance} --disk-name theirs --auto-delete"));
    lab.apply().exits(0);
    assert_eq!(lab.yc("compute disk get theirs"), disk);
    lab.yc(&format!("compute instance remove-one-to-one-nat {instance} --network-interface-index 0"));
    lab.yc(&format!(
        "compute instance add-one-to-one-nat {instance} --network-interface-index 0 --nat-ip-version ipv4"
    ));
    lab.alter("address", |it| it["name"] = it.get("name").cloned().unwrap_or(json!("theirs")));
    lab.apply().exits(1).says("would make the cloud release");
}

#[test]
fn values_that_were_put_into_a_record_by_hand_are_overwritten_only_once_adopted() {
    let file = stack(
        "[dns_zone.main]\nname = 'zone'\ndomain = 'a.example'\npublic = true\n\
         [dns_record.www]\ndns_zone = 'main'\nname = 'www'\nvalue = '203.0.113.1'",
    );
    for verb in ["replace-records", "add-records"] {
        let lab = Lab::applied(&file);
        let before = likeness(&lab.cloud(), &file);
        lab.yc(&format!("dns zone {verb} zone --record 'www 300 A 203.0.113.9'"));
        let refusal = lab.apply().exits(1).stderr;
        let command = refusal.split("earmark adopt STACK").nth(1).unwrap().lines().next().unwrap();
        lab.run(&format!("adopt stack.toml {command} --yes")).exits(0);
        lab.apply().exits(0);
        assert_eq!(difference(&likeness(&lab.cloud(), &file), &before), None, "{verb}");
    }
}
