//! `earmark run`.

use rustix::process::Signal;
use serde_json::json;

use crate::lab::{FOLDER, GATEWAY, Lab, Ran, id, our_labels, stack, wait_until};
use crate::signals::{is_dead, noted, send};

fn line(flags: &str, script: &str) -> String {
    format!("run stack.toml --yes {flags} -- /bin/sh -c {}", shlex::try_quote(script).unwrap())
}

#[test]
fn the_command_finds_the_stack_in_its_environment_and_has_standard_output_to_itself() {
    let lab = Lab::new(&format!("{GATEWAY}[network.their-net]\nexisting.name = \"theirs\""));
    let theirs = lab.yc("vpc network create theirs");
    let before = lab.stored();
    let script = "cloud=$(\"$EARMARK\" sim yc compute instance list --format json); echo \"$cloud\" >cloud; \
        echo $EARMARK_INSTANCE_GATEWAY_ID $EARMARK_INSTANCE_GATEWAY_PUBLIC_IP $EARMARK_INSTANCE_GATEWAY_PRIVATE_IP \
        $EARMARK_ADDRESS_GATEWAY_PUBLIC_IP $EARMARK_NETWORK_THEIR_NET_ID $EARMARK_PROJECT/$EARMARK_STACK $EARMARK_SCOPE";
    let ran = lab.run(&line("", script)).exits(0);
    let seen: serde_json::Value = serde_json::from_slice(&std::fs::read(lab.path("cloud")).unwrap()).unwrap();
    let address = &seen[0]["network_interfaces"][0]["primary_v4_address"];
    let [public, private] = [&address["one_to_one_nat"]["address"], &address["address"]].map(|ip| ip.as_str().unwrap());
    assert_eq!(
        ran.stdout,
        format!("{} {public} {private} {public} {} demo/gateway {FOLDER}\n", id(&seen[0]), id(&theirs))
    );
    assert_eq!(lab.stored(), before);
}

#[test]
fn arguments_reach_the_command_untouched() {
    let lab = Lab::new(&stack("[network.main]"));
    let ran = lab.run("run stack.toml --yes -- /usr/bin/printf '[%s]' '$HOME; a b' --yes '' --format json").exits(0);
    assert_eq!(ran.stdout, "[$HOME; a b][--yes][][--format][json]");
}

#[test]
fn it_gives_the_command_s_status_unless_its_own_work_failed() {
    for (faults, script, code, did_run, left) in [
        ("", "exit 7", 7, true, 0),
        ("", "kill -9 $$", 137, true, 0),
        ("quota:instance-create", "", 1, false, 0),
        ("wreck:instance-create:all,lag=600:disk-create", "", 1, false, 0),
        ("late=600:disk-create", "", 3, false, 0),
        ("denied:disk-delete", "exit 7", 1, true, 1),
        ("ignore:disk-delete:all", "exit 0", 3, true, 1),
    ] {
        let mut lab = Lab::new(GATEWAY);
        lab.faults(faults);
        let ran = lab.run(&line("--settle 300ms --format json", &format!(": >ran; echo noise; {script}"))).exits(code);
        let document = ran.json();
        assert_eq!((lab.path("ran").exists(), lab.stored().len()), (did_run, left), "{faults}");
        assert_eq!(document["command_status"].is_number(), did_run, "{document}");
        assert_eq!(document["next"].is_string(), left > 0 || code == 3, "{document}");
    }
}

#[test]
fn it_refuses_before_any_change_what_it_could_not_undo() {
    let lab = Lab::applied(&stack("[network.main]"));
    lab.run(&line("", "")).exits(1).says("already owns 1 object").says("earmark destroy --project demo");
    assert!(lab.take_mutations().is_empty());

    for (resources, command, code, words) in [
        ("[address.a]\nprotect = true", "--yes -- /bin/true", 2, "could not destroy what is protected: address.a"),
        ("[network.a-b]\n[network.a_b]", "--yes -- /bin/true", 2, "would both be EARMARK_NETWORK_A_B"),
        ("[network.a]", "--yes -- no-such-program", 127, "there is no program"),
        ("[network.a]", "--yes -- ./stack.toml", 126, "is not executable"),
        ("[network.a]", "--yes", 2, "required"),
        ("[network.a]", "-- /bin/true", 2, "--yes"),
        ("[network.a]", "--yes --ttl 0s -- /bin/true", 2, "from 1s"),
    ] {
        let lab = Lab::new(&stack(resources));
        lab.run(&format!("run stack.toml {command}")).exits(code).says(words);
        assert!(lab.stored().is_empty());
    }
}

#[test]
fn a_signal_at_any_stage_ends_in_a_destroy() {
    for faults in ["terminate:subnet-create", "terminate:disk-create,slow=6:disk-create", "terminate:instance-delete"] {
        let mut lab = Lab::new(GATEWAY);
        lab.faults(faults);
        lab.run(&line("", ": >ran")).exits(143);
        assert_eq!((lab.path("ran").exists(), lab.stored()), (faults.ends_with("delete"), vec![]), "{faults}");
    }
}

#[test]
fn a_signal_reaches_the_command_and_one_that_ignores_it_is_killed() {
    for (trap, status) in [("exit 9", 9), ("", 137)] {
        let lab = Lab::new(GATEWAY);
        let run = lab.spawn(&line(
            "--format json",
            &format!("trap '{trap}' TERM; echo $$ >pid; while :; do /bin/sleep 0.1; done"),
        ));
        noted(&lab, "pid");
        send(&run, Signal::TERM);
        let document = Ran::from(run).exits(143).json();
        assert_eq!((&document["command_status"], &document["outcome"]), (&json!(status), &json!("interrupted")));
        assert!(lab.stored().is_empty());
    }
}

#[test]
fn killed_it_takes_its_command_along_and_leaves_a_stack_that_expires() {
    for (header, flags, hours) in [("", "", 2), ("ttl = \"5h\"\n", "", 5), ("ttl = \"5h\"\n", "--ttl 1d", 24)] {
        let lab = Lab::new(&stack(&format!("{header}[address.main]")));
        let run = lab.spawn(&line(flags, "echo $$ >pid; exec /bin/sleep 600"));
        let command = noted(&lab, "pid");
        send(&run, Signal::KILL);
        assert_eq!(Ran::from(run).code, None);
        wait_until("the command dies", || is_dead(command));
        let expiry: i64 = lab.stored()[0]["labels"]["earmark-expires"].as_str().unwrap().parse().unwrap();
        assert_eq!((expiry - jiff::Timestamp::now().as_second() + 1800) / 3600, hours);
    }
}

#[test]
fn a_command_that_outlasts_the_ttl_keeps_its_stack() {
    let lab = Lab::new(&stack("[address.main]"));
    let run = lab.spawn(&line("--ttl 1s", "echo $$ >pid; until [ -e stop ]; do /bin/sleep 0.05; done"));
    noted(&lab, "pid");
    let expiry = || lab.stored()[0]["labels"]["earmark-expires"].as_str().unwrap().parse::<i64>().unwrap();
    let first = expiry();
    wait_until("it is renewed twice", || expiry() > first + 1);
    lab.write("stop", "");
    Ran::from(run).exits(0);
    assert!(lab.stored().is_empty());
}

#[test]
fn a_first_send_that_lands_after_the_destroy_is_waited_for_and_deleted() {
    let mut lab = Lab::new(&stack("[network.main]"));
    lab.faults("late=3:create");
    lab.run(&line("--settle 4s", "")).exits(0).says("may yet land");
    lab.wait_for_calm();
    assert!(lab.stored().is_empty());
}

#[test]
fn it_neither_takes_nor_destroys_what_another_apply_turns_out_to_have_made() {
    for (readings, resource) in [("", "[network.main]"), ("disk-namesakes", "[disk.main]\nsize_gib = 10")] {
        let mut lab = Lab::new(&stack(&format!("{resource}\n[address.own]")));
        lab.set("EARMARK_SIM_READINGS", readings);
        let labels = our_labels("main");
        lab.hook(&format!(
            "*\"network create\"*|*\"disk create\"*) unheard \"$1\" \"$3\" create --name \"$6\" --labels {labels};;"
        ));
        lab.run(&line("--settle 300ms", ": >ran")).exits(1).says("another run");
        let labelled: Vec<_> = lab.stored().into_iter().filter(|it| it["labels"].is_object()).collect();
        assert_eq!((labelled.len(), &labelled[0]["labels"]["earmark-expires"]), (1, &json!(null)), "{resource}");
        assert!(!lab.path("ran").exists());
    }
}

#[test]
fn an_apply_that_used_up_the_ttl_is_renewed_before_the_command_starts() {
    let mut lab = Lab::new(&stack("[address.main]"));
    lab.faults("slow=5:create");
    let ran = lab.run(&line("--ttl 4s", "\"$EARMARK\" reap --dry-run")).exits(0);
    assert!(ran.stdout.contains("No stack has expired"), "{}", ran.stdout);
}

#[test]
fn a_renewal_that_hangs_does_not_hold_up_the_destroy() {
    let mut lab = Lab::new(&stack("[address.main]"));
    lab.faults("stall:update:all");
    lab.hook("*update*) mark;;");
    lab.run(&line("--ttl 9s --timeout 24h", "until [ -e marked ]; do /bin/sleep 0.05; done")).exits(0);
    assert!(lab.stored().is_empty());
}

#[test]
fn what_the_command_started_does_not_outlive_a_signal() {
    let lab = Lab::new(&stack("[address.main]"));
    let script = "/bin/sh -c 'trap \"\" TERM; echo $$ >pid; exec /bin/sleep 600' >/dev/null 2>&1 & wait";
    let run = lab.spawn(&line("", script));
    let child = noted(&lab, "pid");
    send(&run, Signal::TERM);
    Ran::from(run).exits(143);
    wait_until("it dies", || is_dead(child));
}
