//! The cloud's limits: those that pass are waited for, and those that do not fail at once.

use crate::lab::{Lab, stack};

fn fleet() -> Lab {
    let machine = |number| {
        format!(
            "[address.a{number}]\n[instance.m{number}]\nsubnet = \"main\"\naddress = \"a{number}\"\n\
             boot_disk = {{ image_family = \"debian-12\" }}\n"
        )
    };
    let machines: String = (0..30).map(machine).collect();
    Lab::new(&stack(&format!("[network.main]\n[subnet.main]\nnetwork = \"main\"\ncidr = \"10.0.0.0/24\"\n{machines}")))
}

#[test]
fn thirty_machines_wait_out_busy_spells_and_a_rate_limit() {
    let mut lab = fleet();
    lab.faults("busy:instance-create:1-20,rate:address-create:5-12,conflict:disk-create:2-4");
    let ran = lab.apply().exits(0).says("is waiting: The limit on maximum number of active operations");
    ran.says("is waiting: RESOURCE_EXHAUSTED: Quota limit vpc.externalAddressesCreation.rate");
    assert_eq!(["vpc address", "compute disk", "compute instance"].map(|kind| lab.all(kind).len()), [30; 3]);
}

#[test]
fn a_limit_that_does_not_pass_ends_the_wait_at_the_timeout() {
    for fault in ["busy", "rate", "conflict"] {
        let mut lab = Lab::new(&stack("[address.main]"));
        lab.faults(&format!("{fault}:create:all"));
        lab.run("apply stack.toml --yes --timeout 2s").exits(1).says("address.main is waiting");
        assert!(lab.take_mutations().len() > 1 && lab.stored().is_empty(), "{fault}");
    }
}

#[test]
fn a_count_quota_or_a_denial_is_sent_once_and_names_itself() {
    for (variable, value, name) in [
        ("EARMARK_SIM_QUOTAS", "vpc.networks.count=0", "a quota is used up: Quota limit vpc.networks.count"),
        ("EARMARK_SIM_FAULTS", "denied:network-create:all", "this login may not do that in folder"),
    ] {
        let mut lab = Lab::new(&stack("[network.main]\n[address.main]"));
        lab.set(variable, value);
        lab.run("apply stack.toml --yes --settle 1h --ignore-quota").exits(1).says(name).never_says("is waiting");
        assert_eq!(lab.take_mutations().len(), 2);
        lab.set(variable, "");
        lab.apply().exits(0);
        lab.the("vpc network", "main");
    }
}

#[test]
fn a_busy_cloud_is_waited_for_after_a_lost_call_too() {
    let mut lab = Lab::new(&stack("[network.main]"));
    lab.faults("lose-request:create:1,busy:create:2-4,lose-reply:delete:1,slow=3:delete:1");
    lab.apply().exits(0);
    lab.destroy().exits(0);
    assert!(lab.stored().is_empty());
}
