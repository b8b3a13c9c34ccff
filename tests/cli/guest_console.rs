//! `console`.

use serde_json::json;

use crate::lab::{BASE, Lab, MACHINE, id, stack};

fn running() -> Lab {
    Lab::applied(&stack(&format!("{BASE}[instance.web]\n{MACHINE}hostname = \"front\"\n")))
}

#[test]
fn the_log_is_of_the_instance_that_the_labels_name() {
    let lab = running();
    let web = lab.the("compute instance", "web");
    lab.yc(&format!("compute instance update --id {} --new-name renamed", id(&web)));
    lab.write("stack.toml", stack("[instance.other]\nbroken = true\n"));
    lab.run("console stack.toml web").exits(0).says("[  OK  ] Reached target Multi-User System.\n");
    assert_eq!(lab.take_verbs(), ["get folder-id", "instance list", "instance get-serial-port-output"]);
    assert_eq!(lab.run("console stack.toml instance.web --lines 1").exits(0).stdout, "front login: \n");
    let document = lab.run("console stack.toml Web -n 2 --format json").exits(0).json();
    assert_eq!([&document["id"], &document["log"]], [&web["id"], &json!("\nfront login: \n")]);

    lab.run("console stack.toml wbe").exits(1).says("owns no instance.wbe").says("`web`");
    lab.run("console stack.toml disk.web").exits(2).says("name an instance");
    lab.write("stack.toml", stack("owner = \"another\"\n"));
    lab.run("console stack.toml web").exits(1).says("it has no instances there");
}

#[test]
fn a_guest_cannot_act_on_the_terminal() {
    let lab = running();
    let log = "\u{1b}]0;title\u{7}\u{1b}[2J\u{9b}1A\u{7f}\u{202e}a\rb\r\n=1+1\tпривет\n";
    lab.hook("*get-serial-port-output*) /bin/cat \"$LAB/log\"; exit ;;");
    for reply in [json!({ "contents": log }).to_string().into_bytes(), [b"\xff", log.as_bytes()].concat()] {
        lab.write("log", reply);
        for format in ["table", "json", "csv", "markdown"] {
            let ran =
                lab.run(&format!("console stack.toml web --color always --format {format}")).exits(0).says("привет");
            let shown = if format == "json" { ran.json()["log"].as_str().unwrap().to_owned() } else { ran.stdout };
            assert!(
                shown.contains("\\u{1b}[2J")
                    && !shown.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{7f}', '\u{202e}', '\r'])
            );
            assert_eq!(shown.contains("'=1+1"), format == "csv");
        }
    }
}

#[test]
fn what_cannot_be_had_is_said_plainly() {
    let lab = running();
    assert_eq!(lab.run("console stack.toml web --url").exits(1).says("has no remote console").stdout, "");
    lab.hook("*get-serial-port-output*) printf '{\"contents\": \"cut'; exit ;;");
    lab.run("console stack.toml web").exits(1).says("cut off").never_says("once it is running");
    lab.hook("*'instance list'*) rpc PermissionDenied no ;;");
    lab.run("console stack.toml web").exits(1).says("could not list instance").never_says("owns no");
    lab.unhook();
    lab.yc(&format!("compute instance stop --id {}", id(&lab.the("compute instance", "web"))));
    lab.run("console stack.toml web").exits(1).says("which is stopped").says("once it is running");
}
