//! One run of earmark: its clock, its signals, its `yc`, and its death.

use std::collections::HashMap;
use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use earmark::driver::Interrupt;
use earmark::driver::process::{Output, RunError, Tool};
use earmark::exec::{Clock, Progress, Step};
use earmark::plan::Change;
use earmark::sim::{Caller, Settings, Simulator, StoreError};
use fastrand::Rng;
use jiff::Timestamp;
use rustix::process::Signal;

use crate::bystanders::Folder;

#[derive(Clone)]
pub struct Actor {
    pub folder: Arc<Folder>,
    pub interrupt: Interrupt,
    seat: usize,
    epoch: Instant,
    settings: Arc<Settings>,
    state: Arc<Mutex<State>>,
}

/// What happens behind a run's back.
#[derive(Clone, Copy)]
pub enum Meddling {
    /// Just before a read by id, its object is given to another owner.
    HandOver,
    /// Just before a delete, a create of some earlier run lands.
    Straggler,
}

#[derive(Default)]
pub struct State {
    pub is_dead: bool,
    /// A `list-operations` got no answer in the end, so a running operation may have passed for a finished one.
    pub was_blind: bool,
    /// With the number of calls of its sort that go before it.
    pub meddling: Option<(Meddling, usize)>,
    unanswered_soundings: usize,
    /// A dead run still unwinds, in a time of its own.
    time_since_death: Duration,
    counts: HashMap<usize, u64>,
    latency: Option<Rng>,
}

impl Actor {
    pub fn new(folder: &Arc<Folder>, faults: &str, delay: Duration, seed: u64) -> Self {
        Self {
            folder: Arc::clone(folder),
            interrupt: Interrupt::default(),
            seat: folder.timeline.join(delay),
            epoch: Instant::now(),
            settings: Arc::new(folder.settings(faults)),
            state: Arc::new(Mutex::new(State { latency: Some(Rng::with_seed(seed)), ..State::default() })),
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Leaves its seat even after a panic, or the other actor would wait for ever.
    pub fn live<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Seat<'a>(&'a Actor);
        impl Drop for Seat<'_> {
            fn drop(&mut self) {
                self.0.folder.timeline.leave(self.0.seat);
            }
        }
        let _seat = Seat(self);
        self.sleep(Duration::ZERO);
        work()
    }

    fn log(&self, text: &str) {
        if !self.state().is_dead {
            self.folder.log(format!("[{}] {text}", self.seat));
        }
    }

    fn meddle(&self, arguments: &[String]) {
        let meddling = &mut self.state().meddling;
        let Some((what, calls_before)) = meddling else { return };
        let verb = if matches!(what, Meddling::HandOver) { "get" } else { "delete" };
        let Some(at) = arguments.windows(2).position(|pair| pair == [verb, "--id"]) else { return };
        match (*what, *calls_before) {
            (_, 1..) => return *calls_before -= 1,
            (Meddling::HandOver, _) => self.folder.hand_over(&arguments[at + 2]),
            (Meddling::Straggler, _) => self.folder.land_straggler(),
        }
        *meddling = None;
    }

    fn note_sounding(&self, code: Option<u8>, stdout: &str, stderr: &str) {
        let mut state = self.state();
        let is_answered = code == Some(0) && serde_json::from_str::<serde_json::Value>(stdout).is_ok();
        state.unanswered_soundings += usize::from(!is_answered && !stderr.contains("NotFound"));
        let is_final = ["Denied", "Unknown command", "Quota", "in use"].iter().any(|word| stderr.contains(word));
        state.was_blind |= is_final || state.unanswered_soundings > 1;
    }
}

impl Clock for Actor {
    fn now(&self) -> Instant {
        self.epoch + self.folder.timeline.elapsed() + self.state().time_since_death
    }

    fn time(&self) -> Timestamp {
        self.folder.timeline.time()
    }

    fn sleep(&self, duration: Duration) {
        if self.state().is_dead {
            self.state().time_since_death += duration;
        } else {
            self.folder.timeline.sleep(self.seat, duration);
        }
    }
}

impl Progress for Actor {
    fn started(&self, _: usize, _: &Change) {}

    fn finished(&self, _: usize, step: &Step) {
        self.log(&format!("{} {} {:?}: {:?}", step.action, step.resource, step.id, step.outcome));
    }

    fn note(&self, text: &str) {
        self.log(text);
    }
}

impl Tool for Actor {
    fn run(&self, arguments: &[String], timeout: Duration, grace: Duration) -> Result<Output, RunError> {
        let call = Call { actor: self, deadline: self.now() + timeout, grace };
        let latency = Duration::from_millis(self.state().latency.as_mut().unwrap().u64(20..400));
        if self.state().is_dead || !call.sleep(latency) {
            return Err(RunError::Abandoned);
        }
        self.meddle(arguments);
        let simulator = Simulator { store: &self.folder.store, settings: &self.settings, caller: &call };
        let reply = simulator.call(&arguments.iter().map(OsString::from).collect::<Vec<_>>());
        let shown = arguments.iter().take(6).take_while(|word| *word != "--folder-id").cloned().collect::<Vec<_>>();
        self.log(&format!("  yc {}: {:?} {}", shown.join(" "), reply.code, reply.stderr.lines().next().unwrap_or("")));
        if arguments.iter().any(|word| word == "list-operations") {
            self.note_sounding(reply.code, &reply.stdout, &reply.stderr);
        }
        let status = ExitStatus::from_raw(reply.code.map_or(Signal::KILL.as_raw(), |code| i32::from(code) << 8));
        Ok(Output { status, stdout: reply.stdout.into_bytes(), stderr: reply.stderr })
    }
}

/// One `yc` process, which earmark stops at its deadline or soon after a signal.
struct Call<'a> {
    actor: &'a Actor,
    deadline: Instant,
    grace: Duration,
}

impl Caller for Call<'_> {
    fn now(&self) -> Timestamp {
        self.actor.time()
    }

    fn sleep(&self, duration: Duration) -> bool {
        let (actor, end) = (self.actor, self.actor.now() + duration);
        let slice = if actor.interrupt.signal().is_some() { Duration::from_millis(50) } else { duration };
        while actor.now() < self.deadline && !actor.interrupt.is_past(self.grace, actor.now()) {
            if actor.now() >= end {
                return true;
            }
            actor.sleep(slice.min(end.min(self.deadline) - actor.now()));
        }
        false
    }

    fn signal(&self, signal: Signal) -> bool {
        self.actor.log(&format!("gets signal {}", signal.as_raw()));
        let is_second = self.actor.interrupt.signal().is_some();
        self.actor.state().is_dead |= signal == Signal::KILL || is_second;
        self.actor.interrupt.raise(signal.as_raw().try_into().unwrap());
        self.actor.folder.timeline.sleep(self.actor.seat, Duration::ZERO);
        true
    }

    fn count(&self, position: usize, _: &str) -> Result<u64, StoreError> {
        Ok(*self.actor.state().counts.entry(position).and_modify(|count| *count += 1).or_insert(1))
    }
}
