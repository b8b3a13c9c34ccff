//! `wait_for`.

use std::net::TcpListener;

use serde_json::json;

use super::{GATE, cluster, equipped, label, read};
use crate::lab::{BASE, Lab, MACHINE, stack};

const RECORD: &str = "earmark-in-wait_for";

#[test]
fn a_port_is_tried_by_every_apply_and_is_no_change() {
    let file = |more: &str| stack(&format!("{BASE}[instance.web]\n{MACHINE}{more}"));
    let lab = Lab::applied(&file(""));
    lab.alter("instance", |it| it["network_interfaces"][0]["primary_v4_address"]["address"] = json!("127.0.0.1"));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    lab.write("stack.toml", file(&format!("wait_for = {{ port = {port}, timeout = \"300ms\" }}\n[outputs]\nx = 1\n")));
    lab.run("plan stack.toml --check").exits(0);
    lab.run("apply stack.toml").exits(0).says("Apply is done: 1 guest ready.");
    listener.set_nonblocking(true).unwrap();
    listener.accept().unwrap();

    drop(listener);
    let ran = lab
        .run("apply stack.toml --format json")
        .exits(1)
        .says(&format!("port {port} did not answer within 300ms: at 127.0.0.1"));
    assert_eq!([&ran.json()["steps"][0]["action"], &ran.json()["outputs"]], [&json!("wait"), &json!({})]);
    assert_eq!(lab.take_mutations(), [""; 0]);
}

#[test]
fn a_console_is_read_until_it_has_shown_its_text_once() {
    let waiting = |text: &str| cluster(&format!("wait_for = {{ console = \"{text}\", timeout = \"300ms\" }}\n"));
    let lab = equipped(&waiting("All is well"));
    lab.apply().exits(1).says("wait for instance.worker-0 failed").says("did not show \"All is well\"");
    assert_eq!(label(&lab, "worker-0", RECORD), None);
    assert_eq!(lab.planned(""), ["wait instance.worker-0", "wait instance.worker-1"]);

    lab.change_to(&waiting("Reached target Multi-User")).exits(0).says("2 guests ready");
    assert!(label(&lab, "worker-1", RECORD).is_some());
    lab.hook("*get-serial-port-output*) echo '{\"contents\": \"scrolled away\"}'; exit ;;");
    lab.run("plan stack.toml --check").exits(0);
    lab.apply().exits(0);
    lab.change_to(&waiting("Something else")).exits(1);
}

#[test]
fn what_depends_on_a_guest_is_not_made_until_that_is_ready() {
    let more = format!(
        "wait_for = {{ port = 5432, timeout = \"300ms\" }}\n[instance.app]\n{MACHINE}depends_on = [\"instance.worker\"]\n{GATE}"
    );
    let lab = equipped(&cluster(&more));
    lab.write("ssh-hook", "echo 'connect failed: Connection refused' >&2; exit 255");
    let ran = lab.run("apply stack.toml --yes --format json").exits(1).says("Connection refused");
    assert_eq!(ran.outcomes()["instance.app"], "skipped");
    assert_eq!(lab.stored_as("instance").len(), 3);
    assert!(read(&lab, "ssh-calls").contains("]:5432 "));

    lab.write("ssh-hook", "");
    lab.apply().exits(0);
    lab.the("compute instance", "app");
    lab.run("plan stack.toml --check").exits(0);
    lab.run("apply stack.toml --yes --allow-data-loss --replace instance.app --replace instance.worker-0").exits(0);
}

#[test]
fn a_changed_host_key_is_not_waited_out() {
    let lab = equipped(&cluster(&format!("wait_for = 22\n{GATE}")));
    lab.write("ssh-hook", "echo 'Host key verification failed.' >&2; exit 255");
    lab.run("apply stack.toml --yes --timeout 30s").exits(1).says("someone may be in between");
    assert_eq!(read(&lab, "ssh-calls").lines().count(), 2);
}

#[test]
fn a_chain_of_guests_comes_up_one_after_the_other() {
    let link = |name: &str, after: &str| format!("[instance.{name}]\n{MACHINE}wait_for = 22\ndepends_on = [{after}]\n");
    let chain = [link("front", "\"instance.app\""), link("app", "\"instance.db\""), link("db", "")].concat();
    let lab = equipped(&stack(&format!("{BASE}{chain}{GATE}")));
    lab.write("ssh-hook", "/bin/grep -c 'instance.create' \"$HOME/calls\" >>\"$HOME/made\"");
    lab.apply().exits(0);
    assert_eq!(read(&lab, "made"), "1\n2\n3\n");
}
