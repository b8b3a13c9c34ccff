//! Creates that compete for a range, an address or a disk, with strangers and with each other.

use crate::lab::{GATEWAY, Lab, id, stack};

fn instance(name: &str, settings: &str) -> String {
    format!("[instance.{name}]\nsubnet = \"main\"\nboot_disk = {{ image_family = \"debian-12\" }}\n{settings}\n")
}

const OWN_SUBNET: &str = "[network.main]\n[subnet.main]\nnetwork = \"main\"\ncidr = \"10.0.0.0/24\"\n";

#[test]
fn a_stranger_in_the_way_is_a_conflict_before_any_change() {
    let lab = Lab::new("");
    lab.yc("vpc network create shared");
    lab.yc("vpc network create empty");
    let subnet = lab.yc("vpc subnet create shared --network-name shared --range 10.0.0.0/24");
    let address = lab.yc("vpc address create held --external-ipv4 zone=ru-central1-a");
    let stranger = lab.yc(&format!(
        "compute instance create --create-boot-disk name=held,size=10 \
         --network-interface subnet-name=shared,ipv4-address=10.0.0.9,nat-address={}",
        address["external_ipv4_address"]["address"]
    ));
    let before = lab.inventory();
    let own_subnet = |network: &str, cidr: &str| {
        format!("[network.n]\nexisting.name = \"{network}\"\n[subnet.own]\nnetwork = \"n\"\ncidr = \"{cidr}\"\n")
    };
    let in_shared = |settings| format!("[subnet.main]\nexisting.name = \"shared\"\n{}", instance("web", settings));
    for (resources, culprit, why) in [
        (own_subnet("shared", "10.0.0.0/16"), &subnet, "its range 10.0.0.0/24 overlaps 10.0.0.0/16"),
        (own_subnet("shared", "10.0.0.16/28"), &subnet, "overlaps 10.0.0.16/28"),
        (in_shared("private_ip = \"10.9.0.5\""), &subnet, "outside the subnet's range"),
        (in_shared("private_ip = \"10.0.0.9\""), &stranger, "already has the address 10.0.0.9"),
        (in_shared("disks.d.disk = \"d\"\n[disk.d]\nexisting.name = \"held\""), &stranger, "already uses disk.d"),
        (in_shared("address = \"a\"\n[address.a]\nexisting.name = \"held\""), &stranger, "already uses address.a"),
    ] {
        lab.write("stack.toml", stack(&resources));
        lab.apply().exits(1).says("1 conflict").says(id(culprit)).says(why);
        assert_eq!(lab.inventory(), before);
    }

    let beside = own_subnet("shared", "10.0.1.0/24") + &in_shared("private_ip = \"10.0.0.10\"");
    for resources in [own_subnet("empty", "10.0.0.0/24"), beside] {
        lab.write("stack.toml", stack(&resources));
        lab.apply().exits(0);
        lab.destroy().exits(0);
    }
}

#[test]
fn a_fixed_private_address_is_taken_before_the_cloud_can_give_it_away() {
    // 10.0.0.3 is the first address that the simulator hands out.
    let resources = [OWN_SUBNET, &instance("any", ""), &instance("fixed", "private_ip = \"10.0.0.3\"")].concat();
    let lab = Lab::new(&stack(&resources));
    lab.run("apply stack.toml --yes --parallelism 1").exits(0);
    let interface = &lab.the("compute instance", "fixed")["network_interfaces"][0];
    assert_eq!(interface["primary_v4_address"]["address"], "10.0.0.3");

    lab.write("stack.toml", stack(&format!("{resources}depends_on = [\"instance.any\"]")));
    lab.run("validate stack.toml").exits(0);
}

#[test]
fn a_create_is_skipped_when_our_own_object_cannot_make_way() {
    let lab = Lab::applied(GATEWAY);
    lab.write("stack.toml", GATEWAY.replace("[instance.gateway]", "[instance.second]"));
    lab.hook("*delete*) rpc PermissionDenied 'Permission denied';;");
    let outcomes = lab.run("apply stack.toml --yes --format json").exits(1).outcomes();
    assert_eq!([&outcomes["instance.gateway"], &outcomes["instance.second"]], ["failed", "skipped"]);
    assert_eq!(lab.take_mutations(), ["instance delete"]);
}
