//! `events`, held to the operations that the simulated cloud stores.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Child;

use rustix::process::Signal;
use serde_json::{Value as Json, json};

use crate::lab::{BASE, Lab, Ran, id, our_labels, stack, wait_until};
use crate::signals::send;

const NETWORK: &str = "[network.main]\n";
const BY_NAME: &str = "events --project demo --stack gateway";
const FOLLOW: &str = "events stack.toml --follow --interval 20ms --settle 0 --services network";

fn events(lab: &Lab, arguments: &str) -> Vec<Json> {
    lab.run(&format!("{BY_NAME} --format json {arguments}")).exits(0).json()["events"].as_array().unwrap().clone()
}

fn told(event: &Json) -> String {
    ["resource", "what", "outcome"].map(|key| event[key].as_str().unwrap()).join(", ")
}

/// Someone's change by hand, which a fault strikes.
fn by_hand(lab: &Lab, fault: &str, line: &str) {
    lab.command(&format!("sim yc {line}")).env("EARMARK_SIM_FAULTS", format!("{fault}:change:all")).output().unwrap();
}

fn alter_operations(lab: &Lab, change: impl FnOnce(&mut Vec<Json>)) {
    let mut cloud = serde_json::to_value(&*lab.cloud()).unwrap();
    change(cloud["operations"].as_array_mut().unwrap());
    // By a rename, since a follower may be reading it.
    lab.write("next.json", cloud.to_string());
    fs::rename(lab.path("next.json"), lab.path("home/sim/cloud.json")).unwrap();
}

#[test]
fn the_operations_of_every_object_are_merged_oldest_first() {
    let more = "[disk.data]\nsize_gib = 10\n[service_account.robot]\nroles = ['viewer']\n";
    let lab = Lab::applied(&stack(&format!("{BASE}{more}")));
    let (disk, robot) = (lab.the("compute disk", "data"), lab.the("iam service-account", "robot"));
    let grow = format!("compute disk update {} --size 20", id(&disk));
    by_hand(&lab, "fail", &format!("{grow} --impersonate-service-account-id {}", id(&robot)));
    by_hand(&lab, "slow=600", &format!("{grow} --async"));
    let own: Vec<_> = lab.cloud().operations.iter().map(|it| json!(it.id)).collect();
    lab.yc("vpc network create stranger");
    lab.yc("resource-manager folder add-access-binding b1gsimulatedfolder01 --role admin --user-account-id ann");

    let all = events(&lab, "");
    let mut shown: Vec<_> = all.iter().map(|it| &it["cloud_operation"]).collect();
    shown.sort_by_key(|it| own.iter().position(|id| id == *it));
    assert_eq!(shown, own.iter().collect::<Vec<_>>());
    assert!(all.is_sorted_by_key(|it| it["time"].as_str()));
    assert!(all.iter().any(|it| told(it) == "service_account.robot, Update access bindings: add viewer, done"));
    let [.., failed, running] = &all[..] else { panic!() };
    assert_eq!([told(failed), told(running)], ["disk.data, Update disk, failed", "disk.data, Update disk, running"]);
    assert_eq!([&failed["who"], &failed["who_name"], &failed["id"]], [&robot["id"], &robot["name"], &disk["id"]]);
    assert_eq!(json!([failed["error"], running["ended_at"]]), json!(["Internal error", null]));
    assert_eq!(lab.take_mutations(), [""; 0]);

    // Only [stack] is read.
    lab.write("stack.toml", stack("[disk.broken]\nsize_gib = 'x'"));
    lab.run("events stack.toml").exits(0).says("7 events on 5 objects").says("two weeks").says("were deleted");
    lab.run(&format!("{BY_NAME} --owner other --services network")).exits(1).says("there are objects of: demo");
}

#[test]
fn since_leaves_out_what_had_ended() {
    let lab = Lab::applied(&stack(BASE));
    alter_operations(&lab, |all| {
        // 2020-09-13T12:26:40Z
        (all[0]["created_at"], all[0]["finishes_at"]) = (json!(1_600_000_000_000_i64), json!(1_600_000_060_000_i64));
    });
    let cases = [("2h", 1), ("' 7D'", 1), ("2020-09-13", 2), ("'2020-09-13 12:27'", 2), ("2020-09-13T12:28", 1)];
    for (since, number) in cases.into_iter().chain([("2020-09-13T12:28+03:00", 2)]) {
        assert_eq!(events(&lab, &format!("--services network --since {since}")).len(), number, "{since}");
    }
    lab.run(&format!("{BY_NAME} --since 13.09.2020")).exits(2).says("like 2026-03-01");
}

#[test]
fn a_history_that_is_unread_or_cut_off_is_named() {
    let mut lab = Lab::applied(&stack(BASE));
    lab.faults("denied:subnet-list-operations:all,garbage:network-list-operations,denied:address-list:all");
    let ran = lab.run(&format!("{BY_NAME} --services network --format json")).exits(1);
    let report = ran.says("could not read the whole history of subnet.main").says("could not list address").json();
    let subnet = json!({ "kind": "subnet", "resource": "subnet.main", "id": lab.the("vpc subnet", "main")["id"] });
    assert_eq!(json!([report["complete"], report["unread"][1]]), json!([false, subnet]));
    assert_eq!(
        report["events"].as_array().unwrap().iter().map(told).collect::<Vec<_>>(),
        ["network.main, Create network, done"]
    );

    lab.faults("");
    let many = (0..1000).map(|n| json!({ "id": format!("op{n}"), "created_at": "2026-01-01T00:00:00Z", "done": true }));
    let mut many: Vec<_> = many.collect();
    many[0]["description"] = json!("=cmd\u{1b}[2J");
    lab.write("many.json", json!(many).to_string());
    lab.hook(r#"*"network list-operations"*) /bin/cat "$LAB/many.json"; exit;;"#);
    let run =
        |format| lab.run(&format!("{BY_NAME} --services network --format {format}")).exits(1).never_says("\u{1b}");
    run("table").says("may be cut off").says("1001 events").says("the history is incomplete");
    run("csv").says(",'=cmd");
}

#[test]
fn an_operation_that_two_objects_list_is_shown_once_under_its_own() {
    let lab = Lab::applied(&stack(BASE));
    let subnet = lab.the("vpc subnet", "main");
    let operations = lab.yc(&format!("vpc subnet list-operations {}", id(&subnet)));
    lab.write("same.json", json!({ "operations": operations }).to_string());
    lab.hook(r#"*list-operations*) /bin/cat "$LAB/same.json"; exit;;"#);
    assert_eq!(
        events(&lab, "--services network").iter().map(told).collect::<Vec<_>>(),
        ["subnet.main, Create subnet, done"]
    );
}

struct Follower<'a> {
    lab: &'a Lab,
    child: Child,
}

impl<'a> Follower<'a> {
    fn start(lab: &'a Lab, format: &str) -> Self {
        let [out, err] = ["out", "err"].map(|name| File::create(lab.path(name)).unwrap());
        Self {
            lab,
            child: lab.command(&format!("{FOLLOW} --format {format}")).stdout(out).stderr(err).spawn().unwrap(),
        }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.lab.path(name)).unwrap()
    }

    fn wait_for_lines(&self, number: usize) {
        wait_until(&format!("line {number}"), || self.read("out").matches('\n').count() >= number);
    }

    fn wait_for_a_whole_look(&self) {
        let looks = || self.read("calls").matches("gateway\u{1f}list\u{1f}").count();
        let so_far = looks();
        wait_until("two more looks", || looks() >= so_far + 2);
    }

    fn stop(&mut self, signal: Signal) -> Option<i32> {
        send(&self.child, signal);
        self.child.wait().unwrap().code()
    }
}

impl Drop for Follower<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn following_tells_each_event_once_and_each_end() {
    let lab = Lab::new(&stack(NETWORK));
    let mut follower = Follower::start(&lab, "json");
    wait_until("the first look", || follower.read("err").contains("has no objects"));
    for (line, name) in ["slow", "quick", "freed"].into_iter().enumerate() {
        lab.yc(&format!("vpc network create {name} --labels {}", our_labels(name)));
        follower.wait_for_lines(line + 1);
    }

    // While nothing can be read, nothing is taken for gone.
    lab.hook("*network*) rpc Unavailable down;;");
    wait_until("the warning", || follower.read("err").contains("could not list network"));
    follower.wait_for_a_whole_look();
    lab.yc("vpc network delete quick");
    lab.unhook();
    follower.wait_for_lines(4);

    by_hand(&lab, "slow=600", "vpc network delete slow --async");
    follower.wait_for_lines(5);
    alter_operations(&lab, |all| {
        all.last_mut().unwrap()["finishes_at"] = json!(jiff::Timestamp::now().as_millisecond())
    });
    follower.wait_for_lines(6);
    lab.yc("vpc network update freed --labels a=b");
    follower.wait_for_lines(8);
    follower.wait_for_a_whole_look();

    assert_eq!(follower.stop(Signal::INT), Some(130));
    let lines: Vec<Json> = follower.read("out").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        lines.iter().map(told).collect::<Vec<_>>(),
        [
            "network.slow, Create network, done",
            "network.quick, Create network, done",
            "network.freed, Create network, done",
            "network.quick, gone, done",
            "network.slow, Delete network, running",
            "network.slow, Delete network, done",
            "network.freed, Update network, done",
            "network.freed, left the stack, done",
        ]
    );
    assert_eq!(
        json!([lines[3]["source"], lines[3]["format"], lines[3]["stack"]["owner"]]),
        json!(["watch", 1, "demo"])
    );
    assert!(follower.read("err").contains("can be read again"));
}

#[test]
fn following_ends_on_a_signal_without_a_reader_and_where_it_cannot_begin() {
    let mut lab = Lab::applied(&stack(NETWORK));
    let mut follower = Follower::start(&lab, "csv");
    follower.wait_for_a_whole_look();
    assert_eq!(follower.stop(Signal::TERM), Some(143));
    let starts: Vec<_> = follower.read("out").lines().map(|line| line[..2].to_owned()).collect();
    assert_eq!(starts, ["ti", "20"]);
    drop(follower);

    let mut child = lab.spawn(FOLLOW);
    let lines: Vec<_> = BufReader::new(child.stdout.take().unwrap()).lines().take(2).map(Result::unwrap).collect();
    assert!(lines[0].starts_with("TIME") && lines[1].contains("Create network"), "{lines:?}");
    Ran::from(child).exits(0);

    lab.faults("denied:read:all");
    let ran = lab.run(&format!("{FOLLOW} --format json")).exits(1);
    assert_eq!((ran.stdout.lines().count(), &ran.json()["complete"]), (1, &json!(false)));
}
