//! Routes, targets and records follow the instances that they point at.

use serde_json::{Value as Json, json};

use crate::lab::{BASE, Lab, MACHINE, id, stack};

fn applied() -> Lab {
    let lab = Lab::new(&stack(&format!(
        "[variables]\nn = 1\n{BASE}[instance.web]\ncount = '{{{{ var.n }}}}'\n{MACHINE}public_ip = true\n\
         [target_group.web]\ninstances = ['web']\n\
         [route_table.web]\nnetwork = 'main'\n\
         routes = [{{ when = '{{{{ var.n > 0 }}}}', destination = '0.0.0.0/0', next_hop = '{{{{ instance.web[0].private_ip }}}}' }}]\n\
         [dns_zone.main]\nname = 'zone'\ndomain = 'example.com'\npublic = true\n\
         [dns_record.web]\nwhen = '{{{{ var.n > 0 }}}}'\ndns_zone = 'main'\nname = 'www'\n\
         values = \"{{{{ instance.web | map(attribute='public_ip') }}}}\""
    )));
    lab.apply().exits(0);
    lab
}

fn followers(lab: &Lab) -> Json {
    let (group, table) = (lab.the("load-balancer target-group", "web"), lab.the("vpc route-table", "web"));
    let records = lab.stored_as("record").into_iter().filter(|it| it["type"] == "A");
    let targets = group["targets"].as_array().into_iter().flatten().map(|it| &it["address"]);
    json!([
        table["static_routes"][0]["next_hop_address"],
        targets.collect::<Vec<_>>(),
        records.map(|it| it["data"].clone()).collect::<Json>()
    ])
}

#[test]
fn an_instance_that_is_preempted_wrecked_or_lost_comes_back_with_all_that_points_at_it() {
    for mishap in ["stop", "delete", "wreck"] {
        let lab = applied();
        let (table, instance) = (lab.the("vpc route-table", "web"), lab.the("compute instance", "web-0"));
        match mishap {
            "wreck" => lab.alter("instance", |instance| instance["status"] = json!("ERROR")),
            verb => _ = lab.yc(&format!("compute instance {verb} --id {}", id(&instance))),
        }
        // A stranger takes the addresses that it had, as soon as they are free.
        let subnet = id(&lab.the("vpc subnet", "main")).to_owned();
        let interface =
            format!("--network-interface subnet-id={subnet},nat-ip-version=ipv4 --create-boot-disk size=10");
        lab.hook(&format!("*\"instance create\"*|*\"instance start\"*) unheard compute instance create {interface};;"));
        lab.apply().exits(0);
        let address = &lab.the("compute instance", "web-0")["network_interfaces"][0]["primary_v4_address"];
        assert_ne!(address, &instance["network_interfaces"][0]["primary_v4_address"]);
        let expected = json!([address["address"], [address["address"]], [address["one_to_one_nat"]["address"]]]);
        assert_eq!((followers(&lab), &lab.the("vpc route-table", "web")["id"]), (expected, &table["id"]), "{mishap}");
        assert!(lab.planned("").is_empty());
    }
}

#[test]
fn members_come_and_go() {
    let lab = applied();
    lab.run("apply stack.toml --yes --var n=2").exits(0);
    assert_eq!(followers(&lab), json!(["10.10.0.3", ["10.10.0.3", "10.10.0.4"], ["198.51.100.1", "198.51.100.2"]]));
    lab.run("apply stack.toml --yes --allow-data-loss --var n=0").exits(0);
    assert_eq!(followers(&lab), json!([null, [], []]));
    assert!(lab.take_calls().concat().contains(&"--clear-routes".to_owned()));
    lab.destroy().exits(0);
    assert!(lab.stored().is_empty());
}

#[test]
fn a_record_that_another_has_joined_is_not_rewritten() {
    let lab = applied();
    lab.hook(r#"*"instance create"*) unheard dns zone add-records zone --record "www 300 A 203.0.113.9";;"#);
    lab.run("apply stack.toml --yes --var n=2").exits(1).says("someone has added a value to www.example.com.");
    assert_eq!(followers(&lab)[2], json!(["198.51.100.1", "203.0.113.9"]));
}
