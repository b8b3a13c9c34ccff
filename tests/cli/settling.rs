//! Mutations whose reply is lost, unreadable or late, and runs that are stopped.

use rustix::process::{Pid, Signal, kill_process};

use crate::lab::{GATEWAY, KINDS, Lab, Ran, stack, wait_until};
use crate::snapshot;

const DISK: &str = "[disk.main]\nsize_gib = 10";

/// Ways for `yc` to end without telling the outcome.
const NO_ANSWERS: [&str; 10] = [
    "rpc Unavailable 'connection reset'",
    "rpc DeadlineExceeded 'too slow'",
    "rpc Internal 'oops'",
    "fail 'context deadline exceeded'",
    "fail 'operation (id=op1) poll fail: rpc error: code = PermissionDenied desc = Permission denied'",
    "fail 'operation (id=op1) poll fail: rpc error: code = NotFound desc = Operation not found'",
    "exit 7",
    "kill -9 $$",
    "echo '{\"id\": \"fhm'; exit",
    "echo '{}'; exit",
];

#[test]
fn a_mutation_that_happened_is_settled_by_looking_and_never_sent_twice() {
    for ending in NO_ANSWERS {
        let lab = Lab::new(GATEWAY);
        lab.hook(&format!("*create*|*delete*) unheard \"$@\"; {ending};;"));
        lab.apply().exits(0);
        assert_eq!((KINDS.map(|kind| lab.all(kind).len()), lab.take_mutations().len()), ([1; 6], 6), "{ending}");
        lab.destroy().exits(0);
        assert_eq!((lab.inventory(), lab.take_mutations().len()), (vec![], 6), "{ending}");
    }
}

#[test]
fn a_mutation_that_looking_does_not_settle_is_uncertain() {
    for ending in NO_ANSWERS {
        let lab = Lab::new(&stack(DISK));
        lab.hook(&format!("*create*) {ending};;"));
        let ran = lab.run("apply stack.toml --yes --settle 100ms --format json").exits(3);
        assert_eq!((&ran.json()["outcome"], &ran.outcomes()["disk.main"]), (&"uncertain".into(), &"uncertain".into()));
        assert_eq!(lab.take_mutations(), ["disk create"], "{ending}");

        lab.hook(&format!("*delete*) {ending};;"));
        lab.apply().exits(0);
        lab.run("destroy stack.toml --yes --settle 100ms").exits(3).says("its status was ready");
    }
}

#[test]
fn an_uncertain_report_says_what_is_known_and_its_command_finishes_the_job() {
    let lab = Lab::new("");
    lab.write("my stack's.toml", GATEWAY);
    lab.hook(
        "*\"disk create\"*) fail 'operation (id=fhmop1) wait context done: context deadline exceeded';;
         *\"address create\"*) rpc PermissionDenied 'Permission denied';;",
    );
    let ran = lab.run("apply \"my stack's.toml\" --yes --settle 100ms --parallelism 1").exits(3);
    snapshot!("uncertain", ran.transcript().split("Plan: ").nth(1).unwrap());
    lab.unhook();
    lab.run(ran.stdout.split("To carry on: earmark ").nth(1).unwrap()).exits(0);
    assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [1; 6]);
}

#[test]
fn a_hung_or_endless_yc_is_stopped_and_its_work_found() {
    for ending in ["/bin/sleep 600", "/bin/cat /dev/zero", "/bin/cat /dev/zero >&2"] {
        let lab = Lab::new(&stack(DISK));
        lab.hook(&format!("*create*) unheard \"$@\"; {ending};;"));
        lab.run("apply stack.toml --yes --timeout 2s").exits(0).says("was stopped");
        lab.the("compute disk", "main");
    }
}

#[test]
fn a_create_that_outlasts_the_timeout_or_the_listing_is_waited_for() {
    let mut lab = Lab::new(&stack(DISK));
    lab.set("EARMARK_SIM_TIME_SCALE", "0.2");
    lab.hook(r#"*"disk list"*) if marked; then /bin/rm "$LAB/marked"; echo '[]'; exit; fi;; *create*) mark;;"#);
    lab.run("apply stack.toml --yes --timeout 1s").exits(0);
    assert_eq!(lab.the("compute disk", "main")["status"], "READY");
}

#[test]
fn an_operation_that_failed_is_failed_whatever_it_left() {
    let failure = "fail 'operation (id=op1) failed: rpc error: code = ResourceExhausted desc = Not enough resources'";
    for (before, left) in [("", 0), ("unheard \"$@\";", 1)] {
        let lab = Lab::new(&stack(DISK));
        lab.hook(&format!("*create*) {before} {failure};;"));
        let step =
            &lab.run("apply stack.toml --yes --format json").exits(1).says("the zone is full").json()["steps"][0];
        assert_eq!((&step["outcome"], &step["cloud_operation"]), (&"failed".into(), &"op1".into()));
        assert_eq!((step["id"].is_string(), lab.all("compute disk").len()), (left == 1, left));
    }
    let lab = Lab::applied(&stack(DISK));
    lab.hook(&format!("*delete*) {failure};;"));
    lab.destroy().exits(1);
}

#[test]
fn only_not_found_for_that_id_means_gone() {
    for answer in ["rpc PermissionDenied no", "rpc NotFound 'Cloud b1gx not found'", "fail 'file not found'", "exit"] {
        let lab = Lab::applied(&stack(DISK));
        lab.hook(&format!("*delete*) mark; exit;;\n*\"disk get\"*) if marked; then {answer}; fi;;"));
        lab.destroy().exits(3).says("looking failed too");
    }
}

#[test]
fn a_not_found_without_the_id_is_confirmed_by_a_listing() {
    let lab = Lab::applied(&stack(DISK));
    lab.hook("*delete*) mark;;\n*\"disk get\"*) if marked; then rpc NotFound 'Not found'; fi;;");
    lab.destroy().exits(0);
    assert!(lab.inventory().is_empty());
}

#[test]
fn a_busy_cloud_is_waited_for() {
    let mut lab = Lab::new(GATEWAY);
    lab.set("EARMARK_SIM_QUOTAS", "operations=1");
    lab.set("EARMARK_SIM_TIME_SCALE", "0.02");
    lab.apply().exits(0);
    lab.destroy().exits(0);
    assert!(lab.inventory().is_empty());

    lab.set("EARMARK_SIM_QUOTAS", "operations=0");
    lab.run("apply stack.toml --yes --timeout 2s").exits(1).says("is waiting: The limit on maximum number of active");
}

/// Leaves an apply waiting for an instance that the cloud is still provisioning.
fn apply_until_provisioning(lab: &Lab, real_seconds_scale: &str) -> std::process::Child {
    lab.hook(&format!(
        "*\"instance create\"*) echo $$ >\"$LAB/pid\"; export EARMARK_SIM_TIME_SCALE={real_seconds_scale};;"
    ));
    let apply = lab.spawn("apply stack.toml --yes --format json");
    wait_until("the instance is accepted", || !lab.all("compute instance").is_empty());
    apply
}

#[test]
fn after_a_kill_both_apply_and_destroy_finish_the_job() {
    for (next, left) in [("apply stack.toml --yes", [1; 6]), ("destroy --project demo --stack gateway --yes", [0; 6])] {
        let lab = Lab::new(&format!("{GATEWAY}user_data_file = \"boot.sh\""));
        let mut apply = apply_until_provisioning(&lab, "0.06");
        apply.kill().unwrap();
        apply.wait().unwrap();
        lab.run(next).exits(0);
        assert_eq!(KINDS.map(|kind| lab.all(kind).len()), left);
        assert!(lab.all("compute instance").iter().all(|instance| instance["status"] == "RUNNING"));
    }
}

#[test]
fn a_signal_with_a_create_in_flight_ends_in_an_uncertain_report() {
    let lab = Lab::new(GATEWAY);
    let apply = apply_until_provisioning(&lab, "100");
    kill_process(Pid::from_child(&apply), Signal::TERM).unwrap();
    let ran = Ran::from(apply).exits(3).says("its status was creating");
    assert_eq!(ran.json()["steps"][5]["id"], lab.the("compute instance", "gateway")["id"]);
    let child = std::fs::read_to_string(lab.path("pid")).unwrap().trim().parse().unwrap();
    assert!(rustix::process::test_kill_process(Pid::from_raw(child).unwrap()).is_err(), "yc outlived earmark");

    lab.run("apply stack.toml --yes --timeout 200ms").exits(1).says("instance.gateway is still creating");
    lab.run("plan stack.toml --check").exits(4).says("? instance.gateway is creating");
}

#[test]
fn a_signal_starts_nothing_new() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let lab = Lab::new(GATEWAY);
        lab.hook(&format!("*\"network create\"*) kill -s {signal} $PPID;;"));
        let ran = lab.run("apply stack.toml --yes --parallelism 1 --format json").exits(code);
        assert_eq!(ran.json()["outcome"], "interrupted");
        assert_eq!(ran.outcomes().values().filter(|outcome| *outcome == "skipped").count(), 5);
        assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [1, 0, 0, 0, 0, 0]);
    }
}
