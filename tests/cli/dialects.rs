//! What a file may say depends on its provider's driver, and is checked without the cloud.

use crate::lab::{BASE, Lab, MACHINE, stack};

const BARE: &str = "[stack]\nproject = \"demo\"\nname = \"gateway\"\n";

#[test]
fn a_kind_or_setting_that_the_driver_lacks_is_refused_by_name() {
    let machine = |setting: &str| stack(&format!("{BASE}[instance.main]\n{MACHINE}{setting}\n"));
    let cases = [
        ("openstack", stack("[nat_gateway.out]\n"), "the OpenStack driver has no kind `nat_gateway`"),
        (
            "openstack",
            machine("preemptible = true"),
            "the OpenStack driver has no `preemptible` for the kind `instance`",
        ),
        ("yandex", machine("flavor = \"small\""), "the Yandex driver has no `flavor` for the kind `instance`"),
        ("openstack", stack(&BASE.replace("cidr = \"10.10.0.0/24\"", "cidrs = [\"10.1.0.0/24\"]")), "no `cidrs`"),
        ("sim", stack("[network.main]\nphysical_network = \"physnet1\"\n"), "no `physical_network`"),
    ];
    for (provider, file, message) in cases {
        let lab = Lab::new(&file);
        for command in ["validate stack.toml", "apply stack.toml --yes"] {
            lab.run(&format!("{command} --provider {provider}")).exits(2).says(message).says("stack.toml:");
        }
        assert_eq!((lab.take_calls().len(), lab.stored().len()), (0, 0));
    }
    let lab = Lab::new(&(machine("preemptible = \"{{ none }}\"") + "[nat_gateway.out]\nwhen = false\n"));
    lab.run("validate stack.toml --provider openstack").exits(0);
}

#[test]
fn only_yandex_is_held_to_its_catalog() {
    let lab = Lab::new(&format!(
        "{BARE}{BASE}[instance.main]\nsubnet = \"main\"\ncores = 1\nboot_disk = {{ image_family = \"Debian 12\" }}\n"
    ));
    lab.run("validate stack.toml --provider openstack").exits(0);
    lab.run("validate stack.toml")
        .exits(2)
        .says("has no `zone`")
        .says("does not sell 1 cores")
        .says("cannot be an image family");
}

#[test]
fn the_providers_zone_serves_a_file_that_names_none() {
    let lab = Lab::new(&format!("{BARE}{BASE}[address.main]\nzone = \"ru-central1-a\"\n"));
    lab.run("provider add zoned --driver yandex --zone ru-central1-d").exits(0);
    lab.run("apply stack.toml --yes --provider zoned").exits(0);
    assert_eq!(lab.the("vpc subnet", "main")["zone_id"], "ru-central1-d");
    assert_eq!(lab.the("vpc address", "main")["external_ipv4_address"]["zone_id"], "ru-central1-a");
}

#[test]
fn user_data_that_cannot_be_compared_draws_a_warning() {
    let secret = "[variables]\ntoken = { secret = true, default = \"x\" }\n";
    let lab = Lab::new(&stack(&format!("{secret}{BASE}[instance.main]\n{MACHINE}user_data_template = \"init\"\n")));
    lab.write("init", "#!/bin/sh\necho {{ var.token }}\n");
    lab.run("validate stack.toml --provider openstack")
        .exits(0)
        .says("will go unnoticed")
        .says("--replace instance.main");
    lab.run("validate stack.toml").exits(0).never_says("unnoticed");
}
