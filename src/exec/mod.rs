//! Carries out plans, and keeps the promises of docs/ownership.md for every driver and kind.

mod create;
mod delete;
mod destroy;
mod outcome;
mod parallel;
mod patience;
mod queue;
mod survey;

use std::time::Duration;

pub use destroy::{Destruction, Leftover};
pub use outcome::{Outcome, Step, StepError};
pub use patience::{Clock, SystemClock};
pub use survey::{Gap, Survey};

use crate::driver::{CloudError, Driver, Interrupt};
use crate::model::{Capability, Identity, Kind, Object};
use crate::plan::{Change, World};

#[derive(Clone, Copy)]
pub struct Limits {
    pub parallelism: usize,
    /// For one step.
    pub timeout: Duration,
    /// For finding out what became of a call that gave no outcome.
    pub settle: Duration,
}

impl Limits {
    /// A short `--timeout` is meant for changes, and must not keep us from finding out what became of them.
    const SHORTEST_READ: Duration = Duration::from_secs(5);
    const LONGEST_READ: Duration = Duration::from_secs(120);

    pub fn read_timeout(&self) -> Duration {
        self.timeout.clamp(Self::SHORTEST_READ, Self::LONGEST_READ)
    }
}

/// Hears of work as it happens.
pub trait Progress: Sync {
    fn started(&self, position: usize, change: &Change);
    fn finished(&self, position: usize, step: &Step);
    /// Why things are taking longer.
    fn note(&self, text: &str);
}

/// One scope, and the means to work in it.
#[derive(Clone, Copy)]
pub struct Cloud<'a> {
    pub driver: &'a dyn Driver,
    /// The kinds that are searched.
    pub kinds: &'a [Kind],
    pub limits: Limits,
    pub clock: &'a dyn Clock,
    pub interrupt: &'a Interrupt,
    pub progress: &'a dyn Progress,
}

impl<'a> Cloud<'a> {
    pub fn world(&self, identity: &'a Identity, survey: &'a Survey) -> World<'a> {
        World {
            identity,
            scope: self.driver.scope(),
            capabilities: self.driver.capabilities(),
            objects: &survey.objects,
        }
    }

    fn capability(&self, kind: Kind) -> Capability {
        Capability::find(self.driver.capabilities(), kind)
    }

    fn get(&self, kind: Kind, id: &str) -> Result<Option<Object>, CloudError> {
        self.driver.get(kind, id, self.limits.read_timeout())
    }

    fn is_interrupted(&self) -> bool {
        self.interrupt.signal().is_some()
    }
}

/// One apply or destroy.
pub struct Run<'a> {
    pub cloud: Cloud<'a>,
    pub identity: &'a Identity,
    /// Labels what this run creates.
    pub operation: &'a str,
}
