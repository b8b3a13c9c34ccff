//! Every fault at each call of the updates and replacements under tests/fixtures/changes, and then either way out.

use std::sync::Arc;

use earmark::exec::Verdict;
use earmark::sim::FAULTS;
use fastrand::Rng;

use crate::blueprint;
use crate::bystanders::Folder;
use crate::changes::{self, Edit};
use crate::commands::Command;
use crate::evolution::{APPLY, run, succeed};
use crate::likeness::{difference, likeness};
use crate::schedule::Breach;
use crate::truth::{self, Check, ensure};

pub fn cases() -> Vec<(Arc<Edit>, String)> {
    let of_edit = |edit: Arc<Edit>| {
        let calls = 1..=edit.call_count();
        let rules = FAULTS.iter().flat_map(move |(fault, _)| calls.clone().map(move |call| rule(fault, call)));
        rules.map(move |rule| (Arc::clone(&edit), rule))
    };
    let mut edits = changes::all();
    edits.sort_by_key(|edit| edit.name.clone());
    edits.into_iter().map(Arc::new).flat_map(of_edit).collect()
}

fn rule(fault: &str, call: usize) -> String {
    let delay = if ["late", "lag", "slow"].contains(&fault) { "=20" } else { "" };
    format!("{fault}{delay}:change:{call}")
}

pub fn play(seed: u64, (edit, faults): &(Arc<Edit>, String)) -> Result<Vec<String>, Breach> {
    let (folder, mut events) = (Arc::new(Folder::new(String::new())), Vec::new());
    let result = strike(&folder, edit, faults, &mut Rng::with_seed(seed), &mut events);
    let log = || folder.log.lock().unwrap().join("\n");
    result.map(|()| events).map_err(|why| Breach {
        seed,
        complaint: format!("{} {faults}: {why}", edit.name),
        log: log(),
    })
}

fn strike(folder: &Arc<Folder>, edit: &Edit, faults: &str, rng: &mut Rng, events: &mut Vec<String>) -> Check {
    let (stack, alone) = (&blueprint::load(&edit.after), &Arc::new(Folder::new(String::new())));
    succeed(alone, APPLY, stack, rng)?;
    succeed(folder, APPLY, &blueprint::load(&edit.before), rng)?;
    let data = changes::data(&folder.now());
    let judge = || {
        let [found, wanted] = [folder, alone].map(|it| likeness(&it.future(), &edit.after));
        difference(&found, &wanted).map_or(Ok(()), Err)?;
        ensure(changes::data(&folder.future()) == data, || "a disk or an address was lost".to_owned())
    };

    let ran = run(folder, APPLY, stack, faults, rng);
    events.push(format!("apply {}", ran.verdict.map_or("killed", Verdict::name)));
    if ran.verdict == Some(Verdict::Done) {
        return judge();
    }
    // A run that lives to report starts what it stopped, or says that it could not.
    let errors = ran.account.iter().flat_map(|it| &it.steps).filter_map(|step| step.outcome.error());
    let is_told =
        ran.verdict != Some(Verdict::Failed) || errors.into_iter().any(|it| it.to_string().contains("LEFT STOPPED"));
    let stopped = |folder: &Folder| truth::ours(&folder.future()).filter(|(_, it)| it["status"] == "STOPPED").count();
    ensure(is_told || stopped(folder) <= stopped(alone), || "an instance was left stopped in silence".to_owned())?;

    if rng.usize(0..4) > 0 {
        succeed(folder, APPLY, stack, rng)?;
        judge()?;
    }
    succeed(folder, Command::Destroy, stack, rng)?;
    ensure(folder.future().objects.is_empty(), || "destroy left something".to_owned())
}
