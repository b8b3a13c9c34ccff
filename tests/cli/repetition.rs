//! `count`, `for_each` and `when`.

use serde_json::json;

use crate::lab::{BASE, Lab, MACHINE, stack};

#[test]
fn adding_or_removing_a_member_touches_only_that_member() {
    let lab = Lab::new(&stack(&format!(
        "[variables]\nn = 2\nnames = ['a', 'b', 'c']\nsizes = {{ default = {{ x = 10, y = 20 }} }}\n{BASE}\
         [instance.worker]\ncount = '{{{{ var.n }}}}'\n{MACHINE}disks.data = {{ size_gib = 10 }}\n\
         [address.named]\nfor_each = '{{{{ var.names }}}}'\nlabels = {{ key = '{{{{ each.value }}}}' }}\n\
         [disk.sized]\nfor_each = '{{{{ var.sizes }}}}'\nsize_gib = '{{{{ each.value }}}}'"
    )));
    lab.apply().exits(0);
    assert_eq!(lab.the("compute disk", "sized-y")["size"], (20_u64 << 30).to_string());
    assert_eq!(lab.the("vpc address", "named-b")["labels"]["key"], "b");
    let third = ["create disk.worker-2-boot", "create disk.worker-2-data", "create instance.worker-2"];
    assert_eq!(lab.planned("--var n=3"), third);
    assert!(lab.planned("--var names=c,b,a").is_empty());

    let before = lab.stored();
    lab.run("apply stack.toml --yes --allow-data-loss --var n=1 --var names=b,c --var 'sizes={ y = 20 }'").exits(0);
    let after = lab.stored();
    let gone =
        before.iter().filter(|it| !after.contains(it)).map(|it| it["labels"]["earmark-resource"].as_str().unwrap());
    let mut gone: Vec<_> = gone.collect();
    gone.sort();
    assert_eq!(gone, ["named-a", "sized-x", "worker-1", "worker-1-boot", "worker-1-data"]);
    assert_eq!(after.len(), before.len() - gone.len());
}

#[test]
fn rules_and_disks_are_repeated_and_switched_inside_a_member() {
    let lab = Lab::applied(&stack(&format!(
        "{BASE}[security_group.open]\nfor_each = [22, 80, 443]\nwhen = '{{{{ each.key != 80 }}}}'\nnetwork = 'main'\n\
         labels = {{ when = 'now', count = '{{{{ each.key }}}}' }}\n\
         ingress = [\n\
           {{ for_each = ['tcp', 'udp'], protocol = '{{{{ each.key }}}}', ports = '{{{{ each.outer.key }}}}', peer = 'self' }},\n\
           {{ when = false, protocol = 'any', cidrs = ['{{{{ never.read }}}}'] }},\n]\n\
         [security_group.off]\nwhen = false\n\
         [instance.main]\n{MACHINE}security_groups = ['open', 'off']\n\
         disks.data = {{ count = 2, size_gib = '{{{{ 10 * (each.key + 1) }}}}' }}\ndisks.spare = {{ when = false }}"
    )));
    let group = lab.the("vpc security-group", "open-443");
    let rules: Vec<_> =
        group["rules"].as_array().unwrap().iter().map(|it| (&it["protocol_name"], &it["ports"]["to_port"])).collect();
    assert_eq!(json!(rules), json!([["TCP", "443"], ["UDP", "443"]]));
    assert_eq!(json!([group["labels"]["when"], group["labels"]["count"]]), json!(["now", "443"]));
    let instance = lab.the("compute instance", "main");
    let groups = [&lab.the("vpc security-group", "open-22")["id"], &group["id"]];
    assert_eq!(instance["network_interfaces"][0]["security_group_ids"], json!(groups));
    assert_eq!(instance["secondary_disks"][1]["device_name"], "data-1");
    assert_eq!(lab.the("compute disk", "main-data-1")["size"], (20_u64 << 30).to_string());
    assert_eq!(lab.all("compute disk").len(), 3);
}

#[test]
fn depending_on_a_table_waits_for_all_its_members() {
    let mut lab =
        Lab::new(&stack("[address.last]\ndepends_on = ['disk.first']\n[disk.first]\ncount = 3\nsize_gib = 10"));
    lab.faults("quota:disk-create:3");
    assert_eq!(lab.run("apply stack.toml --yes --format json").exits(1).outcomes()["address.last"], "skipped");
    assert_eq!((lab.all("compute disk").len(), lab.all("vpc address").len()), (2, 0));
}

#[test]
fn names_that_collide_are_errors_and_a_mistake_is_said_once() {
    for (resources, complaint) in [
        ("[network.a]\ncount = 2\n[network.a-1]", "network.a-1 is declared twice"),
        ("[network.a]\nfor_each = ['b-c']\n[network.a-b]\nfor_each = ['c']", "network.a-b-c is declared twice"),
        ("[network.a]\nfor_each = ['b']\n[network.a-b]\ncount = 1", "network.a-b is declared twice"),
        ("[network.a]\nfor_each = ['b', 'b']", "is there twice"),
        ("[network.a]\ncount = 2\nname = 'same'", "has the name \"same\" too"),
        ("[network.a]\ncount = 50\ndescriptoin = 'x'", "did you mean `description`?"),
        ("[network.a]\ncuont = 2\ndescription = '{{ each.key }}'", "did you mean `count`?"),
        ("[network.a]\ncount = -1\n[network.b]\ndepends_on = ['network.a-0']", "cannot be below zero"),
    ] {
        Lab::new(&stack(resources)).run("validate stack.toml").exits(2).says(complaint).says("stack.toml: 1 error");
    }
}

#[test]
fn members_are_chosen_by_key_and_can_list_their_own_keys() {
    let lab = Lab::applied(&stack(
        "[variables]\nreachable = false\nunset = {}\n\
         [address.node]\nfor_each = [1, 2]\ndescription = \"{{ address.node | map(attribute='key') | join(' ') }}\"\n\
         [network.main]\ndescription = '{{ address.node[1].id }}'\n\
         [network.off]\nwhen = '{{ var.reachable }}'\nfor_each = '{{ var.unset }}'",
    ));
    assert_eq!(lab.the("vpc network", "main")["description"], lab.the("vpc address", "node-1")["id"]);
    assert_eq!(lab.the("vpc address", "node-2")["description"], "1 2");
}
