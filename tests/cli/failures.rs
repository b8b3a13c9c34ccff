//! What stops a command before any change, and what it says then.

use std::fs;

use crate::lab::{GATEWAY, Lab, stack};
use crate::snapshot;

#[test]
fn each_cause_has_its_own_message_and_remedy() {
    let lab = Lab::new(GATEWAY);
    let mut said = String::new();
    for (case, hook) in [
        (
            "expired login",
            "*list*) fail 'Unable to list: iam token create failed: rpc error: code = Unauthenticated desc = The token has expired';;",
        ),
        ("wrong folder", "*list*) rpc NotFound 'Folder with id b1gsimulatedfolder01 not found';;"),
        ("no rights", "*list*) rpc PermissionDenied 'Permission denied';;"),
        ("no folder", "config*) echo; exit;;"),
        ("unknown flag", "*list*) fail 'execute command: unknown flag: --no-browser';;"),
        ("one kind down", "*\"disk list\"*) rpc Unavailable 'connection refused';;"),
    ] {
        lab.hook(hook);
        said += &format!("# {case}\n{}", lab.apply().exits(1).stderr);
    }
    fs::remove_file(lab.path("bin/yc")).unwrap();
    said += &format!("# no yc\n{}", lab.apply().exits(1).stderr);
    snapshot!("causes", said);
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn a_bad_listing_is_never_taken_for_absent() {
    let lab = Lab::applied(GATEWAY);
    for listing in [
        "exit",
        "echo null; exit",
        "echo '{}'; exit",
        "echo '[{\"id\": \"a\"'; exit",
        "echo '[] []'; exit",
        "echo '[1]'; exit",
        "echo '[{\"name\": \"a\"}]'; exit",
        "echo '[{\"id\": \"a\", \"folder_id\": \"b1gother\"}]'; exit",
        "echo '[]'; exit 1",
        "rpc NotFound 'not found'",
    ] {
        lab.hook(&format!("*\"disk list\"*) {listing};;"));
        lab.apply().exits(1).says("could not list disk");
        lab.destroy().exits(1).says("could not list disk");
        assert_eq!(lab.run("list-owned --format json --settle 0").exits(1).json()["complete"], false, "{listing}");
    }
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn a_denied_kind_is_a_warning_only_to_a_stack_without_it() {
    let lab = Lab::new(&stack("[network.main]"));
    lab.hook("compute*) rpc PermissionDenied 'Permission denied';;");
    lab.apply().exits(0).says("warning: could not list disk, instance");
    let searched = &lab.run("plan stack.toml --format json").exits(0).json()["searched"];
    assert_eq!(["network", "disk"].map(|kind| searched.as_array().unwrap().contains(&kind.into())), [true, false]);
    lab.destroy().exits(1).says("--services balancer,dns,identity,network");
    lab.run("apply stack.toml --yes --services compute").exits(2).says("add `network` to --services");
    lab.run("destroy stack.toml --yes --services network").exits(0).says("is left among the kinds searched");
    assert!(lab.inventory().is_empty());
}

#[test]
fn the_provider_is_the_flag_then_the_variable_then_the_file_and_never_a_guess() {
    let mut lab = Lab::new(GATEWAY);
    lab.run("plan stack.toml --provider sim").exits(0).says("provider sim");
    lab.run("plan stack.toml").exits(0).says("provider yandex");
    lab.run("plan stack.toml --provider aws").exits(2).says("no provider \"aws\"");
    lab.set("EARMARK_PROVIDER", "");
    lab.run("plan stack.toml").exits(0).says("provider sim");
    lab.run("list-owned").exits(2).says("no provider is chosen");
}

#[test]
fn the_folder_is_the_flag_or_the_file_then_the_variable_then_the_profile() {
    let mut lab = Lab::new(&stack("[network.main]"));
    lab.run("plan stack.toml").exits(0).says("scope b1gsimulatedfolder01");
    lab.set("YC_FOLDER_ID", "b1gvariable");
    lab.run("plan stack.toml").exits(0).says("scope b1gvariable");
    lab.run("plan stack.toml --scope b1gflag").exits(0).says("scope b1gflag");
    lab.write("stack.toml", stack("scope = \"b1gfile\"\n[network.main]"));
    lab.run("apply stack.toml --yes --scope b1gflag").exits(2).says("pins the stack to scope b1gfile");
    lab.apply().exits(0);
    let networks = |folder| lab.yc(&format!("vpc network list --folder-id {folder}")).as_array().unwrap().len();
    assert_eq!(["b1gfile", "b1gflag", "b1gvariable"].map(networks), [1, 0, 0]);
}

#[test]
fn json_is_one_document_on_failure_too() {
    let lab = Lab::new(GATEWAY);
    lab.write("bad.toml", "[stack]");
    lab.hook("*list*) rpc Unauthenticated 'The token is invalid';;");
    for (command, code, field) in [
        ("plan stack.toml", 1, "changes"),
        ("apply stack.toml --yes", 1, "steps"),
        ("destroy stack.toml --yes", 1, "steps"),
        ("status stack.toml", 1, "resources"),
        ("list-owned", 1, "resources"),
        ("apply bad.toml --yes", 2, "diagnostics"),
        ("apply missing.toml --yes", 2, "diagnostics"),
        ("apply stack.toml --timeout soon", 2, "errors"),
    ] {
        let document = lab.run(&format!("{command} --format json")).exits(code).json();
        assert!(document["format"] == 1 && document[field].is_array(), "{document}");
        assert!(document["errors"][0]["hint"].is_string(), "{document}");
    }
}

#[test]
fn a_yc_that_can_no_longer_be_started_has_changed_nothing() {
    let lab = Lab::new(&stack("[address.first]\n[address.second]\n"));
    lab.hook("*create*) /bin/rm \"$LAB/bin/yc\";;");
    let ran = lab.run("apply stack.toml --yes --parallelism 1 --format json").exits(1);
    let outcomes = ran.says("bin/yc could not be started: No such file or directory").outcomes();
    assert_eq!(outcomes.into_values().collect::<Vec<_>>(), ["done", "failed"]);
}
