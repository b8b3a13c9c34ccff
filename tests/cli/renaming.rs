//! `renamed_from`.

use crate::lab::{BASE, Lab, MACHINE, stack};

#[test]
fn members_of_a_table_are_renamed_with_their_inline_disks_and_nothing_is_remade() {
    let file =
        |name, more| stack(&format!("{BASE}[instance.{name}]\ncount = 2\n{MACHINE}disks.data.size_gib = 10\n{more}"));
    let lab = Lab::applied(&file("old", ""));
    let ids = || lab.stored().iter().map(|it| it["id"].clone()).collect::<Vec<_>>();
    let before = ids();
    lab.write("stack.toml", file("new", "renamed_from = 'old'"));
    lab.apply().exits(2).says("both renamed from instance.old").says("old-{{ each.key }}");
    lab.write("stack.toml", file("new", "renamed_from = 'old-{{ each.key }}'"));
    lab.apply().exits(0).says("resource: disk.old-1-data -> disk.new-1-data").says("Plan: 6 to update; 2 unchanged.");
    assert_eq!((ids(), lab.planned("")), (before, vec![]));
    assert_eq!(lab.the("compute disk", "new-0-boot")["instance_ids"][0], lab.the("compute instance", "new-0")["id"]);
}

#[test]
fn a_former_name_that_is_still_in_use_is_refused() {
    let lab = Lab::applied(&stack("[disk.old]\nsize_gib = 10\n[disk.new]\nsize_gib = 10"));
    let renamed = "[disk.new]\nsize_gib = 10\nrenamed_from = 'disk.old'\n";
    lab.change_to(&stack(&format!("{renamed}[disk.old]\nsize_gib = 10")))
        .exits(2)
        .says("which the file still declares");
    lab.change_to(&stack(renamed)).exits(1).says("both have an object");
    lab.change_to(&stack(&renamed.replace("disk.old", "network.old"))).exits(2);
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn nothing_else_is_done_where_a_renaming_fails() {
    let mut lab = Lab::applied(&stack("[network.old]\n[network.surplus]"));
    lab.faults("denied:add-labels");
    let file = stack("[network.new]\nrenamed_from = 'old'\n[network.more]");
    lab.change_to(&file).exits(1).says("it waited for network.new");
    assert_eq!(lab.take_mutations(), ["network add-labels"]);
}

#[test]
fn a_former_name_that_matches_nothing_is_pointed_out() {
    let lab = Lab::applied(&stack("[network.two]"));
    lab.write("stack.toml", stack("[network.new]\nrenamed_from = 'tow'"));
    lab.run("plan stack.toml").exits(0).says("renamed from network.tow, which has no object");
}
