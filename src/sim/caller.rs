//! Whoever runs the simulated tool, and the time as they see it.

use std::time::Duration;

use jiff::Timestamp;
use rustix::process::{Signal, getppid, kill_process};

use super::store::{Store, StoreError};

pub trait Caller {
    fn now(&self) -> Timestamp;
    /// False if the caller stopped the tool meanwhile.
    fn sleep(&self, duration: Duration) -> bool;
    /// False if this caller may not be signalled.
    fn signal(&self, signal: Signal) -> bool;
    /// Counts one more call that matches the fault rule at `position`, and gives the total.
    fn count(&self, position: usize, rule: &str) -> Result<u64, StoreError>;
}

/// The process that started this one.
pub struct Parent<'a> {
    store: &'a Store,
    /// `PID-NONCE` from a run of earmark, and empty from anyone else.
    name: String,
}

impl<'a> Parent<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, name: std::env::var("EARMARK_CALLER").unwrap_or_default() }
    }
}

impl Caller for Parent<'_> {
    fn now(&self) -> Timestamp {
        Timestamp::now()
    }

    fn sleep(&self, duration: Duration) -> bool {
        std::thread::sleep(duration);
        true
    }

    /// Only an earmark that started this very process: a fault must never end someone's shell.
    fn signal(&self, signal: Signal) -> bool {
        let parent = getppid().filter(|pid| self.name.starts_with(&format!("{}-", pid.as_raw_nonzero())));
        parent.is_some_and(|pid| kill_process(pid, signal).is_ok())
    }

    fn count(&self, position: usize, rule: &str) -> Result<u64, StoreError> {
        self.store.count(&format!("{} {position} {rule}", self.name))
    }
}
