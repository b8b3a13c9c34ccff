//! Simulated time. Of the actors that share it, only the one that is due runs, so every interleaving replays.

use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

use jiff::Timestamp;

const START: Timestamp = Timestamp::constant(1_800_000_000, 0);

#[derive(Default)]
pub struct Timeline {
    state: Mutex<State>,
    turn_passed: Condvar,
}

#[derive(Default)]
struct State {
    elapsed: Duration,
    /// By seat: when each actor is due. The first that is due earliest has the turn.
    due: Vec<Option<Duration>>,
}

impl State {
    fn turn(&self) -> Option<(Duration, usize)> {
        self.due.iter().enumerate().filter_map(|(seat, due)| Some(((*due)?, seat))).min()
    }
}

impl Timeline {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn elapsed(&self) -> Duration {
        self.lock().elapsed
    }

    pub fn time(&self) -> Timestamp {
        START + self.elapsed()
    }

    /// Between runs.
    pub fn skip(&self, duration: Duration) {
        self.lock().elapsed += duration;
    }

    /// Gives a seat to an actor that will start after `delay`.
    pub fn join(&self, delay: Duration) -> usize {
        let mut state = self.lock();
        let due = state.elapsed + delay;
        state.due.push(Some(due));
        state.due.len() - 1
    }

    pub fn sleep(&self, seat: usize, duration: Duration) {
        let mut state = self.lock();
        state.due[seat] = state.due[seat].map(|due| due + duration);
        if state.turn().is_some_and(|(_, next)| next != seat) {
            self.turn_passed.notify_all();
            state = self.turn_passed.wait_while(state, |it| it.turn().is_some_and(|(_, next)| next != seat)).unwrap();
        }
        state.elapsed = state.due[seat].unwrap();
    }

    pub fn leave(&self, seat: usize) {
        self.lock().due[seat] = None;
        self.turn_passed.notify_all();
    }
}
