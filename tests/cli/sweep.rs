//! Each accident at each mutating call of an apply, of an apply that changes a live stack, and of a destroy.
//!
//! After each, another machine with none of the first one's files must be able to go either way.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::thread;

use serde_json::Value as Json;

use crate::lab::{GATEWAY, Lab, id, our_labels};
use crate::readings::OTHER_READINGS;

const APPLY: &str = "apply stack.toml --yes";
const DESTROY: &str = "destroy --project demo --stack gateway --yes";
const IMPATIENT: &str = "--timeout 2s --settle 2s";
/// The cases spend most of their time waiting.
const WIDTH: usize = 4;

fn file(ttl: &str) -> String {
    format!("{}user_data_file = \"boot.sh\"\n", GATEWAY.replace("[stack]", &format!("[stack]\nttl = \"{ttl}\"")))
}

struct Case<'a> {
    start: &'a Lab,
    command: &'static str,
    /// As the simulator's rules name it: `disk-create`.
    call: String,
    /// What the folder held before the stack.
    bystanders: &'a [Json],
}

/// `faults` are joined on one call. `expected` gives the exit code, or `None` for death.
fn sweep(readings: &str, faults: &[&str], expected: impl Fn(&str) -> Option<i32> + Sync) {
    let mut empty = Lab::new(&file("1h"));
    empty.set("EARMARK_SIM_READINGS", readings);
    empty.yc("vpc network create --name bystander");
    empty.yc(&format!("compute disk create --labels {},earmark-stack=gateway-2", our_labels("gateway")));
    let bystanders = &empty.stored();
    let applied = with_file(&empty, "1h");
    applied.run(APPLY).exits(0);
    let stopped = applied.elsewhere();
    stopped.yc(&format!("compute instance stop --id {}", id(&stopped.the("compute instance", "gateway"))));

    let mut cases = Vec::new();
    for (start, command) in [(&empty, APPLY), (&stopped, APPLY), (&applied, DESTROY)] {
        let rehearsal = with_file(start, "9h");
        rehearsal.run(command).exits(0);
        let calls = rehearsal.take_mutations().into_iter().map(|verb| verb.replace(' ', "-"));
        cases.extend(calls.map(|call| Case { start, command, call, bystanders }));
    }
    assert_eq!(cases.iter().map(|case| &case.call).collect::<BTreeSet<_>>().len(), 6 + 7 + 6);
    let cases = Mutex::new(cases.iter());
    thread::scope(|scope| {
        for _ in 0..WIDTH {
            scope.spawn(|| {
                while let Some(case) = { cases.lock().unwrap().next() } {
                    case.play(faults, expected(&case.call));
                }
            });
        }
    });
}

fn with_file(lab: &Lab, ttl: &str) -> Lab {
    let lab = lab.elsewhere();
    lab.write("stack.toml", file(ttl));
    lab
}

impl Case<'_> {
    fn play(&self, faults: &[&str], expected: Option<i32>) {
        let rules = faults.iter().map(|fault| format!("{fault}:{}", self.call)).collect::<Vec<_>>().join(",");
        let mut lab = with_file(self.start, "9h");
        lab.faults(&rules);
        // Waiting for a hung `yc`, or for a create that never comes, is cut short.
        let is_slow = expected == Some(3) || ["hang", "stall", "lose-request", "ignore"].contains(&faults[0]);
        let ran = lab.run(&format!("{} {}", self.command, if is_slow { IMPATIENT } else { "" }));
        let context = format!("{rules}\n{}", ran.transcript());
        assert_eq!(ran.code, expected, "{context}");
        if expected == Some(0) {
            return self.judge(&lab, self.command, &context);
        }
        let machines = [(lab.elsewhere(), DESTROY), (with_file(&lab, "9h"), APPLY)];
        // Both start at once, so that each meets what is still running.
        let runs = machines.each_ref().map(|(machine, command)| machine.spawn(&format!("{command} --settle 1s")));
        for ((machine, command), run) in machines.iter().zip(runs) {
            let ran = crate::lab::Ran::from(run);
            let context = format!("{context}\nand then {command}\n{}", ran.transcript());
            assert_eq!(ran.code, Some(0), "{context}");
            self.judge(machine, command, &context);
        }
    }

    fn judge(&self, lab: &Lab, command: &str, context: &str) {
        lab.wait_for_calm();
        if command == DESTROY {
            return assert_eq!(lab.stored(), self.bystanders, "{context}");
        }
        let cloud = lab.cloud();
        let (foreign, made): (Vec<_>, Vec<_>) = cloud.objects.iter().partition(|it| self.bystanders.contains(&it.body));
        let mut statuses: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for record in made.iter().filter(|record| record.body["default_for_network"] != true) {
            let expiry: i64 = record.body["labels"]["earmark-expires"].as_str().unwrap().parse().unwrap();
            assert!(expiry > jiff::Timestamp::now().as_second() + 8 * 3600, "{}\n{context}", record.body);
            statuses.entry(record.kind.as_str()).or_default().push(record.body["status"].as_str().unwrap_or("-"));
        }
        let statuses = statuses.iter().map(|(kind, all)| format!("{kind} {}", all.join(" "))).collect::<Vec<_>>();
        let wanted = ["address -", "disk READY", "instance RUNNING", "network -", "security-group ACTIVE", "subnet -"];
        assert_eq!((statuses, foreign.len()), (wanted.map(str::to_owned).into(), self.bystanders.len()), "{context}");
    }
}

/// A create that may never have arrived cannot be sent again where names are not known to be unique.
fn uncertain_without_unique_names(call: &str) -> Option<i32> {
    Some(if matches!(call, "disk-create" | "address-create") { 3 } else { 0 })
}

macro_rules! sweeps {
    ($($name:ident: $readings:expr, $faults:expr => $expected:expr;)*) => {
        $(#[test] fn $name() { sweep($readings, &$faults, $expected) })*
    };
}

sweeps! {
    killed_before: "", ["kill-before"] => |_| None;
    killed_during: "", ["kill-during", "slow=0.7"] => |_| None;
    killed_after: "", ["kill-after"] => |_| None;
    killed_during_under_the_other_readings: OTHER_READINGS, ["kill-during", "slow=0.7"] => |_| None;
    interrupted: "", ["interrupt", "slow=0.2"] => |_| Some(130);
    request_lost: "", ["lose-request"] => uncertain_without_unique_names;
    request_stalled: "", ["stall"] => uncertain_without_unique_names;
    reply_lost: "", ["lose-reply", "slow=0.2"] => |_| Some(0);
    reply_lost_under_the_other_readings: OTHER_READINGS, ["lose-reply", "slow=0.2"] => |_| Some(0);
    reply_lost_and_listing_lags: "", ["lose-reply", "lag=0.5"] => |_| Some(0);
    poll_lost: "", ["lose-poll", "slow=0.2"] => |_| Some(0);
    yc_hangs: "", ["hang"] => |_| Some(0);
    yc_dies: "", ["die"] => |_| Some(0);
    garbage: "", ["garbage"] => |_| Some(0);
    truncated: "", ["truncate"] => |_| Some(0);
    operation_fails: "", ["fail"] => |_| Some(0);
    operation_leaves_a_wreck: "", ["wreck"] => |call| Some((call == "instance-start").into());
    acknowledged_but_not_done: "", ["ignore"] => |_| Some(0);
    lands_late: "", ["late=0.4"] => |_| Some(0);
    too_many_operations: "", ["busy"] => |_| Some(0);
    conflicting_operation: "", ["conflict"] => |_| Some(0);
    rate_limit: "", ["rate"] => |_| Some(0);
    in_use_for_a_moment: "", ["in-use"] => |_| Some(0);
    quota: "", ["quota"] => |_| Some(1);
    denied: "", ["denied"] => |_| Some(1);
}
