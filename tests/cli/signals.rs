//! Runs that are stopped from outside, or that lose their output.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::lab::{GATEWAY, KINDS, Lab, Ran, wait_until};

/// The process whose id a hook or a command has written to `name`.
pub fn noted(lab: &Lab, name: &str) -> Pid {
    let read = || Pid::from_raw(fs::read_to_string(lab.path(name)).ok()?.trim().parse().ok()?);
    wait_until(name, || read().is_some());
    read().unwrap()
}

/// An orphan that nobody has reaped yet counts as dead.
pub fn is_dead(pid: Pid) -> bool {
    let is_zombie =
        fs::read_to_string(format!("/proc/{}/stat", pid.as_raw_nonzero())).is_ok_and(|it| it.contains(") Z"));
    is_zombie || rustix::process::test_kill_process(pid).is_err()
}

pub fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

/// Leaves an apply waiting for an instance, through a `yc` that is a wrapper with a child of its own.
fn apply_until_provisioning(lab: &mut Lab, seconds: u32) -> Child {
    lab.write("stack.toml", format!("{GATEWAY}user_data_file = \"boot.sh\""));
    lab.faults(&format!("slow={seconds}:instance-create"));
    lab.hook(r#"*"instance create"*) echo $$ >"$LAB/yc"; /bin/sleep 600 & echo $! >"$LAB/helper";;"#);
    let apply = lab.spawn("apply stack.toml --yes --format json");
    wait_until("the instance is accepted", || !lab.all("compute instance").is_empty());
    apply
}

#[test]
fn a_signal_starts_nothing_new() {
    for (signal, code) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let lab = Lab::new(GATEWAY);
        lab.hook(&format!("*\"network create\"*) kill -s {signal} $PPID;;"));
        let mut command = lab.program("/usr/bin/env");
        command.args(["--default-signal=HUP", crate::lab::EARMARK]);
        command.args("apply stack.toml --yes --parallelism 1 --format json".split(' '));
        let ran = Ran::from(command.spawn().unwrap()).exits(code);
        assert_eq!(ran.json()["outcome"], "interrupted");
        assert_eq!(ran.outcomes().values().filter(|outcome| *outcome == "skipped").count(), 5);
        assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [1, 0, 0, 0, 0, 0]);
    }
}

#[test]
fn under_nohup_a_hangup_changes_nothing() {
    let lab = Lab::new(GATEWAY);
    lab.hook("*\"network create\"*) kill -s HUP $PPID;;");
    let mut shell = lab.program("/bin/sh");
    Ran::from(shell.args(["-c", "trap '' HUP; exec \"$EARMARK\" apply stack.toml --yes"]).spawn().unwrap()).exits(0);
    lab.the("compute instance", "gateway");
}

#[test]
fn a_create_in_flight_is_reported_uncertain_and_a_destroy_from_elsewhere_removes_it() {
    let mut lab = Lab::new("");
    let apply = apply_until_provisioning(&mut lab, 8);
    send(&apply, Signal::INT);
    let ran = Ran::from(apply).exits(3).says("got a signal").says("its status was creating");
    assert_eq!(ran.json()["steps"][5]["id"], lab.the("compute instance", "gateway")["id"]);
    assert!(is_dead(noted(&lab, "yc")), "yc outlived earmark");

    let elsewhere = lab.elsewhere();
    elsewhere.destroy().exits(0);
    assert!(elsewhere.stored().is_empty());
}

#[test]
fn a_second_signal_or_a_kill_stops_it_at_once_and_leaves_no_process_and_no_file() {
    for (signals, code) in [(&[Signal::INT, Signal::TERM][..], Some(143)), (&[Signal::KILL], None)] {
        let mut lab = Lab::new("");
        let apply = apply_until_provisioning(&mut lab, 600);
        for signal in signals {
            send(&apply, *signal);
            // Signals that are pending together arrive in no set order.
            std::thread::sleep(std::time::Duration::from_millis(300));
        }
        let ran = Ran::from(apply);
        assert_eq!((ran.code, ran.stdout.as_str()), (code, ""));
        ["yc", "helper"].iter().for_each(|name| wait_until("its children die", || is_dead(noted(&lab, name))));
    }
}

#[test]
fn yc_dies_with_earmark_even_if_the_watchdog_is_killed_first() {
    let lab = Lab::new(GATEWAY);
    lab.hook("*\"disk list\"*) echo $$ >\"$LAB/yc\"; exec /bin/sleep 600;;");
    let apply = lab.spawn("apply stack.toml --yes");
    let yc = noted(&lab, "yc");
    let children = fs::read_to_string(format!("/proc/{0}/task/{0}/children", apply.id())).unwrap();
    let is_watchdog =
        |pid: &&str| fs::read_to_string(format!("/proc/{pid}/cmdline")).is_ok_and(|it| it.contains("--watchdog"));
    let watchdog = children.split_whitespace().find(is_watchdog).unwrap();
    kill_process(Pid::from_raw(watchdog.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
    send(&apply, Signal::KILL);
    assert_eq!(Ran::from(apply).code, None);
    wait_until("yc dies", || is_dead(yc));
}

#[test]
fn a_call_whose_caller_died_while_it_was_being_launched_is_not_made() {
    let lab = Lab::new("");
    let launch = |parent: u32| lab.run(&format!("--launch {parent} yc vpc network create --name launched"));
    launch(1_000_000_000).exits(127);
    assert!(lab.inventory().is_empty());
    launch(std::process::id()).exits(0);
    assert_eq!(lab.all("vpc network").len(), 1);
}

/// Where a temporary file must have a name, as it must without /proc.
#[test]
fn the_watchdog_removes_the_files_that_were_still_held() {
    let lab = Lab::new("");
    let mut watchdog = lab.command("--watchdog").stdin(Stdio::piped()).spawn().unwrap();
    for (is_held, name) in [(true, "held"), (true, "released"), (false, "released")] {
        lab.write(name, "");
        writeln!(watchdog.stdin.as_mut().unwrap(), "{}", serde_json::json!([is_held, { "File": name }])).unwrap();
    }
    Ran::from(watchdog).exits(0);
    assert_eq!(["held", "released"].map(|name| lab.path(name).exists()), [false, true]);
}

#[test]
fn with_no_output_at_all_the_work_is_finished() {
    let lab = Lab::new(GATEWAY);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let closed = lab.command("apply stack.toml --yes").stdout(writer.try_clone().unwrap()).stderr(writer).status();
    assert!(closed.unwrap().success());
    lab.the("compute instance", "gateway");
}

#[test]
fn a_report_that_standard_output_does_not_take_goes_to_standard_error() {
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let full = || Stdio::from(File::options().write(true).open("/dev/full").unwrap());
    for (output, code) in [(&closed as &dyn Fn() -> Stdio, 0), (&full, 1)] {
        let mut lab = Lab::new(GATEWAY);
        let run = |lab: &Lab, line| Ran::from(lab.command(line).stdout(output()).spawn().unwrap());
        lab.faults("lose-request:disk-create");
        let ran = run(&lab, "apply stack.toml --yes --format json --settle 100ms").exits(3).says("To carry on");
        ran.says(crate::lab::id(&lab.the("vpc network", "main")));
        run(&lab, "destroy stack.toml --yes").exits(code).says("Destroy is done");
        assert!(lab.stored().is_empty());
    }
}

#[test]
fn an_output_file_at_its_size_limit_does_not_kill_the_run() {
    let lab = Lab::new(GATEWAY);
    lab.write("log", vec![b'.'; 1 << 20]);
    let mut shell = lab.program("/bin/sh");
    shell.args(["-c", "ulimit -f 1000; exec \"$EARMARK\" apply stack.toml --yes >>log"]);
    Ran::from(shell.spawn().unwrap()).exits(1).says("cannot write to standard output").says("Apply is done");
    lab.the("compute instance", "gateway");
}
