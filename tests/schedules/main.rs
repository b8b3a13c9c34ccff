//! Seeded schedules of stacks, bystanders and faults, against the real planner, executor and driver.
//!
//! The simulator runs in this process on an injected clock, so an hour of waiting costs nothing and a seed replays
//! exactly. `SCHEDULES` sets how many are run, and `FIRST_SCHEDULE` the first seed.

mod actor;
mod blueprint;
mod bystanders;
mod commands;
mod schedule;
mod timeline;
mod truth;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

const QUICK_SET: u64 = 400;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

#[test]
fn the_promises_hold_under_every_schedule() {
    let (first, count) = (setting("FIRST_SCHEDULE", 0), setting("SCHEDULES", QUICK_SET));
    let (next, tally, breaches) =
        (AtomicU64::new(first), Mutex::new(BTreeMap::<_, u64>::new()), Mutex::new(Vec::new()));
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for result in seeds.take_while(|seed| *seed < first + count).map(schedule::play) {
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
        panic!("seed {seed}:\n{log}\n\n{broken} of {count} schedules broke a promise:\n{}", lines.join("\n"));
    }
    #[allow(clippy::print_stdout)]
    {
        println!("{count} schedules: {tally:#?}");
    }
    // Schedules that never went wrong would prove nothing.
    for job in ["apply", "destroy"].iter().filter(|_| count >= QUICK_SET) {
        for ending in ["done", "failed", "uncertain", "interrupted", "killed"] {
            assert!(tally.contains_key(&format!("{job} {ending}")), "no {job} ended {ending}: {tally:#?}");
        }
    }
}
