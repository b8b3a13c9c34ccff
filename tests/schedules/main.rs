//! Seeded schedules of stacks, bystanders and faults, against the real planner, executor and driver.
//!
//! The simulator runs in this process on an injected clock, so an hour of waiting costs nothing and a seed replays
//! exactly. `SCHEDULES` sets how many are run, and `FIRST_SCHEDULE` the first seed.

mod actor;
mod blueprint;
mod bystanders;
mod change_sweep;
#[path = "../common/changes.rs"]
mod changes;
mod commands;
mod durations;
mod evolution;
#[path = "../common/likeness.rs"]
mod likeness;
mod schedule;
mod timeline;
mod truth;
mod variation;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

const QUICK_SET: u64 = 400;
const QUICK_PAIRS: u64 = 100;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// How often each event came about.
fn play_all(
    first: u64,
    count: u64,
    play: impl Fn(u64) -> Result<Vec<String>, schedule::Breach> + Sync,
) -> BTreeMap<String, u64> {
    let (next, tally, breaches) =
        (AtomicU64::new(first), Mutex::new(BTreeMap::<_, u64>::new()), Mutex::new(Vec::new()));
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for result in seeds.take_while(|seed| *seed < first + count).map(&play) {
            match result {
                Ok(events) => events.into_iter().for_each(|it| *tally.lock().unwrap().entry(it).or_default() += 1),
                Err(breach) => breaches.lock().unwrap().push(breach),
            }
        }
    };
    let width = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| (0..width).for_each(|_| _ = scope.spawn(work)));

    let (tally, breaches) = (tally.into_inner().unwrap(), breaches.into_inner().unwrap());
    if let Some(shortest) = breaches.iter().min_by_key(|breach| breach.log.len()) {
        let lines: Vec<_> = breaches.iter().take(40).map(|it| format!("seed {}: {}", it.seed, it.complaint)).collect();
        let (seed, log, broken) = (shortest.seed, &shortest.log, breaches.len());
        panic!("seed {seed}:\n{log}\n\n{broken} of {count} seeds broke a promise:\n{}", lines.join("\n"));
    }
    #[allow(clippy::print_stdout)]
    {
        println!("{count} seeds: {tally:#?}");
    }
    tally
}

#[test]
fn every_fault_at_every_call_of_a_change_is_survived() {
    let cases = change_sweep::cases();
    let tally = play_all(0, cases.len() as u64, |at| change_sweep::play(at, &cases[at as usize]));
    assert_eq!(tally.len(), 5, "one for each way to end: {tally:#?}");
}

#[test]
fn one_stack_after_another_is_that_other_alone() {
    let count = setting("PAIRS", QUICK_PAIRS);
    let tally = play_all(setting("FIRST_PAIR", 0), count, evolution::play);
    let updates =
        earmark::kinds::names().into_iter().filter(|kind| *kind != "role_binding").map(|it| format!("update {it}"));
    let others = ["detach instance", "detach security_group", "rename disk", "struck apply killed"].map(str::to_owned);
    for event in updates.chain(others).filter(|_| count >= QUICK_PAIRS) {
        assert!(tally.contains_key(&event), "no {event}: {tally:#?}");
    }
}

#[test]
fn the_promises_hold_under_every_schedule() {
    let count = setting("SCHEDULES", QUICK_SET);
    let tally = play_all(setting("FIRST_SCHEDULE", 0), count, schedule::play);
    // Schedules that never went wrong would prove nothing.
    for job in ["apply", "destroy"].iter().filter(|_| count >= QUICK_SET) {
        for ending in ["done", "failed", "uncertain", "interrupted", "killed"] {
            assert!(tally.contains_key(&format!("{job} {ending}")), "no {job} ended {ending}: {tally:#?}");
        }
    }
}
