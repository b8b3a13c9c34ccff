//! A provider that only reads.

use std::time::Duration;

use earmark::driver::process::Program;
use earmark::driver::yandex::{Yandex, Yc};
use earmark::driver::{Answer, Driver, Interrupt};
use earmark::kinds::network;

use crate::lab::{FOLDER, Lab, id, stack};

#[test]
fn every_changing_command_is_refused_before_any_call_and_the_rest_work() {
    let mut lab = Lab::applied(&stack("[network.main]"));
    let stray = lab.yc("vpc network create stray");
    lab.write("stack.toml", stack("[network.main]\n[network.more]"));
    lab.run("provider add audit --driver yandex --read-only").exits(0);
    lab.set("EARMARK_PROVIDER", "audit");
    let before = lab.stored();
    for command in [
        "apply stack.toml --yes",
        "destroy stack.toml --yes",
        "reap --yes",
        "run stack.toml --yes -- /bin/true",
        &format!("adopt stack.toml network.more {} --yes", id(&stray)),
        "release stack.toml --all --yes",
        "import --project demo --stack new --network stray --adopt --yes",
    ] {
        lab.run(command).exits(1).says("provider audit is read-only, so nothing was changed");
    }
    assert!(lab.take_calls().is_empty());

    assert_eq!(lab.planned(""), ["create network.more"]);
    for command in ["destroy stack.toml --yes --dry-run", "status stack.toml", "list-owned"] {
        lab.run(command).exits(0).says("network");
    }
    lab.run("reap --dry-run").exits(0);
    lab.run("import --project demo --stack new --network stray").exits(0);
    lab.run("provider show audit").exits(0).says("read_only         true");
    lab.run("provider list").exits(0).says("READ");
    assert_eq!((lab.take_mutations().len(), lab.stored()), (0, before));
}

/// For a command that is wrongly taken for one that only reads.
#[test]
fn the_driver_itself_starts_no_tool_for_a_change() {
    let (lab, timeout) = (Lab::new(""), Duration::from_secs(5));
    let delete = |is_read_only| {
        let tool = Box::new(Program::new(lab.path("absent"), &[], Interrupt::default()));
        let driver = Yandex::connect(Yc::new(tool, None).read_only(is_read_only), Some(FOLDER.to_owned()), timeout);
        match driver.unwrap().delete(network::KIND, "enp00000000000000001", timeout) {
            Answer::Refused(error) => error.message,
            _ => String::new(),
        }
    };
    assert_eq!(delete(true), "the provider is read-only");
    assert!(!delete(false).contains("read-only"));
}
