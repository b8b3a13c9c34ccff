//! A plan is agreed to whole, before its first change.

use crate::lab::{BASE, Lab, MACHINE, stack};

fn file(size: u8, memory: u8, more: &str) -> String {
    stack(&format!("{BASE}[instance.web]\n{MACHINE}memory_gib = {memory}\n[disk.data]\nsize_gib = {size}\n{more}"))
}

#[test]
fn yes_implies_neither_flag_and_one_does_not_stand_for_the_other() {
    let lab = Lab::applied(&file(20, 2, ""));
    lab.write("stack.toml", file(10, 4, "[network.harmless]"));
    let plan = lab.run("plan stack.toml --format json").exits(0).json();
    assert_eq!(plan["needs"], serde_json::json!(["--allow-restart", "--allow-data-loss"]));
    lab.apply().exits(1).says("pass --allow-restart").says("pass --allow-data-loss");
    lab.run("apply stack.toml --yes --allow-restart").exits(1).says("pass --allow-data-loss");
    lab.run("apply stack.toml --yes --allow-data-loss").exits(1).says("pass --allow-restart");
    lab.run("apply stack.toml --allow-data-loss --allow-restart").exits(2);
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn protection_is_added_and_lifted_by_apply_and_never_in_the_apply_that_replaces() {
    let lab = Lab::applied(&file(20, 2, ""));
    let disk = lab.the("compute disk", "data");
    lab.change_to(&file(10, 2, "protect = true")).exits(1).says("the file protects it");
    lab.change_to(&file(30, 2, "protect = true")).exits(0);
    lab.destroy().exits(1).says("is protected");
    lab.change_to(&file(10, 2, "")).exits(1).says("is protected");
    lab.change_to(&file(30, 2, "")).exits(0).says("it loses its protection");
    assert_eq!(
        [&lab.the("compute disk", "data")["labels"], &lab.the("compute disk", "data")["id"]],
        [&disk["labels"], &disk["id"]]
    );
}

#[test]
fn an_instance_that_was_started_after_the_plan_is_not_stopped_without_consent() {
    let lab = Lab::applied(&file(20, 2, ""));
    let instance = crate::lab::id(&lab.the("compute instance", "web")).to_owned();
    lab.yc(&format!("compute instance stop {instance}"));
    lab.write("stack.toml", file(30, 4, "").replace("memory_gib", "depends_on = ['disk.data']\nmemory_gib"));
    lab.hook(&format!("*\"disk update\"*) unheard compute instance start {instance};;"));
    lab.apply().exits(1).says("more than was agreed to");
    assert_eq!(lab.take_mutations(), ["disk update"]);
}
