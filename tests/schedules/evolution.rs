//! For random stacks A and B, applying A and then B gives the cloud that B alone gives, and the next plan is empty.
//!
//! The second apply is first struck by random faults, kills among them. `PAIRS` and `FIRST_PAIR` choose the seeds.

use std::sync::Arc;
use std::time::Duration;

use earmark::exec::Verdict;
use earmark::model::Stack;
use earmark::sim::Cloud;
use fastrand::Rng;
use serde_json::Value as Json;

use crate::actor::Actor;
use crate::blueprint;
use crate::bystanders::Folder;
use crate::commands::{self, Command, Ran};
use crate::likeness::{difference, likeness};
use crate::schedule::Breach;
use crate::truth::{self, Check, ensure, text};
use crate::variation::Variation;

pub const APPLY: Command = Command::Apply { rollback: false };
/// A wreck is left out, since it does lose a disk.
const FAULTS: [&str; 10] = [
    "kill-before",
    "kill-during",
    "kill-after",
    "kill-during",
    "interrupt",
    "lose-request",
    "lose-reply",
    "fail",
    "ignore",
    "quota",
];

pub fn play(seed: u64) -> Result<Vec<String>, Breach> {
    let mut rng = Rng::with_seed(seed);
    let folder = Arc::new(Folder::new(if rng.bool() { "reversed-lists" } else { "" }.to_owned()));
    let mut events = Vec::new();
    let result = evolve(&folder, &mut rng, &mut events);
    result.map(|()| events).map_err(|complaint| Breach { seed, complaint, log: folder.log.lock().unwrap().join("\n") })
}

pub fn run(folder: &Arc<Folder>, command: Command, stack: &Stack, faults: &str, rng: &mut Rng) -> Ran {
    folder.log(format!("== {command:?} with faults [{faults}]"));
    commands::run(
        &Actor::new(folder, faults, Duration::ZERO, rng.u64(..)),
        command,
        stack,
        format!("{:032x}", rng.u128(..)),
    )
}

pub fn succeed(folder: &Arc<Folder>, command: Command, stack: &Stack, rng: &mut Rng) -> Result<Vec<String>, String> {
    let ran = run(folder, command, stack, "", rng);
    let steps = ran.account.iter().flat_map(|account| &account.steps);
    let errors: Vec<_> = steps
        .clone()
        .filter_map(|it| Some(format!("{} {}: {}", it.action, it.resource, it.outcome.error()?)))
        .collect();
    ensure(ran.verdict == Some(Verdict::Done), || {
        format!("a clean {command:?} failed: {:?} {:?}", ran.refusal, errors.first())
    })?;
    Ok(steps.map(|step| format!("{} {}", step.action, step.resource.kind)).collect())
}

fn evolve(folder: &Arc<Folder>, rng: &mut Rng, events: &mut Vec<String>) -> Check {
    let a = Variation::random(rng.u64(..));
    let b = a.varied();
    let stack = &blueprint::load(&b.text);
    succeed(folder, APPLY, &blueprint::load(&a.text), rng)?;
    folder.log.lock().unwrap().clear();
    folder
        .log(format!("A:\n{}\nB:\n{}", a.text, b.text).replace("\n\n", "\n").replace('\n', "; ").replace("; [", "\n["));
    let before = folder.now();

    let plan = commands::plan(&Actor::new(folder, "", Duration::ZERO, 0), stack);
    // The cloud chose or kept that address, and the file does not say that its holder may be stopped to give it up.
    if plan.conflicts.iter().any(|it| it.to_string().contains("it already has the address")) {
        events.push("refused: a wanted private address is held".to_owned());
        return Ok(());
    }
    for _ in 0..rng.usize(0..3) {
        let (fault, call) = (rng.choice(FAULTS).unwrap(), rng.usize(1..=plan.changes.len() * 3 / 2 + 1));
        let ran = run(folder, APPLY, stack, &format!("{fault}:change:{call}"), rng);
        events.push(format!("struck apply {}", ran.verdict.map_or("killed", Verdict::name)));
        is_guarded(&before, &folder.future(), stack)?;
    }
    events.extend(succeed(folder, APPLY, stack, rng)?);
    let (after, alone) = (folder.future(), &Arc::new(Folder::new(String::new())));
    succeed(alone, APPLY, stack, rng)?;
    difference(&likeness(&after, &b.text), &likeness(&alone.future(), &b.text)).map_or(Ok(()), Err)?;
    let again = succeed(folder, APPLY, stack, rng)?;
    ensure(again.is_empty(), || format!("the next plan has {again:?}"))?;

    let doomed: Vec<_> = plan.changes.iter().filter(|it| it.work.deletes()).filter_map(|it| it.work.id()).collect();
    for (name, body) in truth::ours(&before).filter(|(_, body)| truth::find(&after, text(&body["id"])).is_none()) {
        ensure(doomed.contains(&text(&body["id"])), || {
            format!("{name:?} was lost, which the first plan did not show")
        })?;
        ensure(!was_sound(&name, body, &after), || format!("{name:?} was replaced without need"))?;
    }
    succeed(folder, Command::Destroy, stack, rng)?;
    ensure(folder.future().objects.is_empty(), || "destroy left something".to_owned())
}

/// Whether a lost data disk or address could have served as the one that now has its name.
fn was_sound(name: &blueprint::Name, old: &Json, after: &Cloud) -> bool {
    let settings = ["/zone_id", "/type_id", "/external_ipv4_address/zone_id", "/labels/earmark-in-image_family"];
    let size = |disk: &Json| text(&disk["size"]).parse::<u64>().ok();
    let could_serve =
        |new: &Json| settings.iter().all(|it| old.pointer(it) == new.pointer(it)) && size(old) <= size(new);
    let holds_data = ["disk", "address"].contains(&name.0) && !name.1.ends_with("-boot");
    holds_data && truth::ours(after).any(|(other, new)| other == *name && could_serve(new))
}

/// No instance runs in the default group halfway, if it has groups before and after.
fn is_guarded(before: &Cloud, now: &Cloud, stack: &Stack) -> Check {
    let has_groups = |instance: &Json| instance["network_interfaces"][0]["security_group_ids"][0].is_string();
    for ((_, name), body) in truth::ours(now).filter(|(_, body)| body["status"] == "RUNNING" && !has_groups(body)) {
        let is_wanted =
            |it: &&earmark::model::Resource| it.key.name == name && it.spec.fields().get("security_groups").is_some();
        let should_have = stack.resources.iter().any(|it| is_wanted(&it))
            && truth::find(before, text(&body["id"])).is_some_and(has_groups);
        ensure(!should_have, || format!("instance {name} runs without a group"))?;
    }
    Ok(())
}
