//! One schedule: a few runs under faults, each judged as it ends, and then a clean run that must finish the job.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use earmark::exec::{Leftover, Rollback, Verdict};
use earmark::sim::{Cloud, FAULTS, READINGS};
use fastrand::Rng;

use crate::actor::{Actor, Meddling};
use crate::blueprint::{Blueprint, TTL};
use crate::bystanders::Folder;
use crate::commands::{self, Command, Ran};
use crate::truth::{self, Check, ensure};

const APPLY: Command = Command::Apply { rollback: false };

struct Schedule {
    rng: Rng,
    folder: Arc<Folder>,
    events: Vec<String>,
}

pub struct Breach {
    pub seed: u64,
    pub complaint: String,
    pub log: String,
}

/// Gives how each run ended.
pub fn play(seed: u64) -> Result<Vec<String>, Breach> {
    let mut rng = Rng::with_seed(seed);
    // Namesakes matter most, and come first in the list.
    let chosen = READINGS.iter().enumerate().filter(|(at, _)| rng.usize(0..if *at < 2 { 2 } else { 6 }) == 0);
    let readings = chosen.map(|(_, (name, _))| *name).collect::<Vec<_>>().join(",");
    let mut schedule = Schedule { rng, folder: Arc::new(Folder::new(readings.clone())), events: Vec::new() };
    schedule.folder.log(format!("readings: {readings}"));
    match schedule.play() {
        Ok(()) => Ok(schedule.events),
        Err(complaint) => Err(Breach { seed, complaint, log: schedule.folder.log.lock().unwrap().join("\n") }),
    }
}

impl Schedule {
    fn play(&mut self) -> Check {
        let whole = Blueprint::random(&mut self.rng);
        let stack = whole.load();
        self.folder.populate(&mut self.rng, &stack);
        for round in 0..self.rng.usize(1..5) {
            let blueprint = if self.rng.usize(0..3) == 0 { whole.edited(&mut self.rng) } else { whole.clone() };
            match self.rng.usize(0..if round == 0 { 7 } else { 12 }) {
                0 | 1 => self.race(&blueprint),
                2 => self.run_with_faults(Command::Apply { rollback: true }, &blueprint),
                3..=6 => self.run_with_faults(APPLY, &blueprint),
                7 => self.reap(&blueprint),
                _ => self.run_with_faults(Command::Destroy, &blueprint),
            }?;
            match self.rng.usize(0..8) {
                0 | 1 => self.folder.wait_for_calm(),
                2 => self.folder.timeline.skip(Duration::from_millis(self.rng.u64(0..40_000))),
                3 => self.folder.intrude(&mut self.rng, &stack),
                _ => {}
            }
        }
        self.finish(&whole)
    }

    /// It starts amid whatever operations are running, unless one of the manual's limits would apply.
    fn finish(&mut self, blueprint: &Blueprint) -> Check {
        if self.is_blind()
            || !truth::is_calm(&self.folder.now())
            || self.is_slower_than_patience()
            || self.folder.has_intruders()
        {
            self.folder.wait_for_calm();
        }
        self.folder.evict_intruders();
        let commands: &[_] = if self.rng.bool() { &[APPLY, Command::Destroy] } else { &[Command::Destroy] };
        for &command in commands {
            let verdict = self.run(command, blueprint, "", None)?;
            ensure(verdict == Some(Verdict::Done), || format!("a clean {command:?} ended {verdict:?}"))?;
            self.matches(command, blueprint)?;
        }
        Ok(())
    }

    fn is_blind(&self) -> bool {
        self.folder.settings("").reads(earmark::sim::Reading::NoListOperations)
    }

    fn is_slower_than_patience(&self) -> bool {
        let soon = (self.folder.timeline.time() + Duration::from_secs(500)).as_millisecond();
        self.folder.now().operations.iter().any(|operation| operation.finishes_at > soon)
    }

    fn faults(&mut self) -> String {
        let rng = &mut self.rng;
        let rules = (0..rng.usize(0..5)).map(|_| {
            let (name, _) = rng.choice(FAULTS).unwrap();
            let delay = if ["late", "lag", "slow"].contains(name) {
                format!("={}", rng.choice([1, 5, 20, 50, 100, 700]).unwrap())
            } else {
                String::new()
            };
            let (calls, most) =
                rng.choice([("change", 4), ("change", 4), ("change", 10), ("read", 50), ("disk", 8)]).unwrap();
            let first = rng.usize(1..=most);
            match rng.usize(0..12) {
                0 => format!("{name}{delay}:{calls}:all"),
                1..=3 => format!("{name}{delay}:{calls}:{first}-{}", first + rng.usize(1..8)),
                _ => format!("{name}{delay}:{calls}:{first}"),
            }
        });
        rules.collect::<Vec<_>>().join(",")
    }

    fn cast(&mut self, command: Command, faults: &str, delay: Duration) -> (Actor, String) {
        self.folder.log(format!("== {command:?} with faults [{faults}]"));
        (Actor::new(&self.folder, faults, delay, self.rng.u64(..)), format!("{:032x}", self.rng.u128(..)))
    }

    fn run_with_faults(&mut self, command: Command, blueprint: &Blueprint) -> Check {
        let meddling = match self.rng.usize(0..6) {
            0 => Some((Meddling::HandOver, self.rng.usize(0..7))),
            1 if command == Command::Destroy => Some((Meddling::Straggler, self.rng.usize(0..3))),
            _ => None,
        };
        let faults = self.faults();
        let verdict = self.run(command, blueprint, &faults, meddling)?;
        self.count(command, verdict);
        Ok(())
    }

    fn count(&mut self, command: Command, verdict: Option<Verdict>) {
        let job = format!("{command:?}").split(' ').next().unwrap().to_lowercase();
        self.events.push(format!("{job} {}", verdict.map_or("killed", Verdict::name)));
    }

    fn run(
        &mut self,
        command: Command,
        blueprint: &Blueprint,
        faults: &str,
        meddling: Option<(Meddling, usize)>,
    ) -> Result<Option<Verdict>, String> {
        let (was_calm, before) = (truth::is_calm(&self.folder.now()), self.folder.future());
        let (actor, operation) = self.cast(command, faults, Duration::ZERO);
        actor.state().meddling = meddling;
        self.folder.log(blueprint.text().replace('\n', "; "));
        let ran = commands::run(&actor, command, &blueprint.load(), operation);
        let is_sighted = !actor.state().was_blind;
        self.judge(&ran, was_calm.then_some(&before))?;
        let is_renewed = ran.account.as_ref().is_some_and(|account| account.is_renewed);
        // The manual's limits: what an earlier run has on its way, or a listing hides, no run can know.
        if ran.verdict == Some(Verdict::Done) && was_calm && is_sighted && !is_renewed {
            self.events.push("success checked against the cloud".to_owned());
            self.matches(command, blueprint)?;
        }
        self.judge_rollback(&ran, &before, was_calm)?;
        Ok(ran.verdict)
    }

    fn matches(&self, command: Command, blueprint: &Blueprint) -> Check {
        let cloud = self.folder.future();
        match command {
            // An object that changed hands after its last read is not the run's fault.
            Command::Apply { .. } if self.folder.has_intruders() => Ok(()),
            Command::Apply { .. } => truth::matches(&cloud, blueprint, self.folder.timeline.time().as_second()),
            Command::Destroy | Command::Reap => truth::is_gone(&cloud),
        }
    }

    fn judge(&self, ran: &Ran, before: Option<&Arc<Cloud>>) -> Check {
        let after = self.folder.future();
        truth::foreign_is_untouched(&after, &self.folder.foreign.lock().unwrap(), self.is_blind())?;
        match (&ran.account, ran.verdict, before) {
            (None, _, Some(before)) if !self.folder.has_intruders() => {
                ensure(truth::ours(before).eq(truth::ours(&after)), || "a refused run changed something".to_owned())
            }
            (Some(account), Some(_), _) => {
                truth::steps_are_true(account, &ran.operation, before.map(|it| &**it), &after)
            }
            _ => Ok(()),
        }
    }

    fn judge_rollback(&self, ran: &Ran, before: &Cloud, was_calm: bool) -> Check {
        let Some(account) = ran.account.as_ref().filter(|it| it.rollback == Some(Rollback::Done)) else {
            return Ok(());
        };
        let after = self.folder.future();
        let is_left = |(_, it): &(_, &serde_json::Value)| {
            it["labels"]["earmark-operation"] == ran.operation && account.kept.iter().all(|(_, id)| it["id"] != *id)
        };
        // A create that lands after the last look is left for the next destroy.
        let is_settled = ran.verdict == Some(Verdict::Failed) && self.folder.now().delayed.is_empty();
        let left = truth::ours(&after).find(is_left).filter(|_| is_settled);
        ensure(left.is_none(), || format!("the rollback left {left:?}"))?;
        let is_reported =
            |id: &str| account.steps.iter().any(|it| it.action == "delete" && it.id.as_deref() == Some(id));
        let mut ids = truth::ours(before).map(|(_, body)| truth::text(&body["id"]));
        let lost = ids.find(|id| was_calm && truth::find(&after, id).is_none() && !is_reported(id));
        ensure(lost.is_none(), || format!("the rollback took {lost:?}, which was there before"))
    }

    fn reap(&mut self, blueprint: &Blueprint) -> Check {
        self.folder.wait_for_calm();
        if self.rng.bool() {
            self.folder.timeline.skip(TTL);
        }
        let (before, now) = (self.folder.now(), self.folder.timeline.time().as_second());
        let is_expired = truth::ours(&before).all(|(_, body)| truth::expiry(body).is_some_and(|time| time < now));
        self.run_with_faults(Command::Reap, blueprint)?;
        let after = self.folder.future();
        let is_spared = truth::ours(&before).all(|(_, body)| truth::find(&after, truth::text(&body["id"])).is_some());
        ensure(is_expired || is_spared, || "a stack that had not expired was reaped".to_owned())
    }

    fn race(&mut self, blueprint: &Blueprint) -> Check {
        let was_calm = truth::is_calm(&self.folder.now()) && !self.is_slower_than_patience();
        let faults = [(); 2].map(|()| if self.rng.bool() { self.faults() } else { String::new() });
        let longest_delay = self.rng.choice([1, 500, 5_000, 60_000]).unwrap();
        let delays = [0, self.rng.u64(0..longest_delay)].map(Duration::from_millis);
        let cast = [0, 1].map(|seat| self.cast(APPLY, &faults[seat], delays[seat]));
        self.folder.log(blueprint.text().replace('\n', "; "));
        let stack = &blueprint.load();
        let runs = thread::scope(|scope| {
            let start =
                |(actor, operation): (_, _)| scope.spawn(move || commands::run(&actor, APPLY, stack, operation));
            cast.clone().map(start).map(|racer| racer.join().unwrap())
        });
        for ran in &runs {
            self.judge(ran, None)?;
            self.events.push(format!("racing apply {}", ran.verdict.map_or("killed", Verdict::name)));
        }
        let is_clear = was_calm && cast.iter().all(|(actor, _)| !actor.state().was_blind);
        let successes = runs.iter().filter(|ran| ran.verdict == Some(Verdict::Done)).count();
        if is_clear && faults.iter().all(String::is_empty) && !self.folder.has_intruders() {
            self.events.push(format!("faultless race with {successes} done"));
            ensure(successes > 0, || "neither apply won".to_owned())?;
            // Promise 3: the loser of a run that has ended is left for a plan, and is never left in silence.
            let mut leftovers = runs.iter().flat_map(|ran| &ran.account).flat_map(|account| &account.leftovers);
            if !leftovers.any(|leftover| matches!(leftover, Leftover::Twin(..))) {
                self.matches(APPLY, blueprint)?;
            }
        } else if is_clear && successes == 2 && faults.iter().all(|faults| !faults.contains("lag")) {
            self.matches(APPLY, blueprint)?;
        }
        Ok(())
    }
}
