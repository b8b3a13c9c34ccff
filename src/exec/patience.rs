//! All waiting: a deadline, backoff, and giving way to a signal.

use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::{Cloud, Limits};
use crate::driver::Interrupt;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
/// How often a pause checks for a signal.
const SLICE: Duration = Duration::from_millis(100);

pub trait Clock: Sync {
    fn now(&self) -> Instant;
    /// The time of day, for expiry.
    fn time(&self) -> Timestamp;
    fn sleep(&self, duration: Duration);
}

pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn time(&self) -> Timestamp {
        Timestamp::now()
    }

    fn sleep(&self, duration: Duration) {
        std::thread::sleep(duration);
    }
}

pub struct Patience<'a> {
    cloud: Cloud<'a>,
    deadline: Instant,
    next_pause: Duration,
    /// How long it lasts after a signal.
    grace: Duration,
}

impl<'a> Patience<'a> {
    /// For work that has not been sent yet. A signal ends it at once.
    pub fn before_acting(cloud: Cloud<'a>, span: Duration) -> Self {
        Self { cloud, deadline: cloud.clock.now() + span, next_pause: FIRST_PAUSE, grace: Duration::ZERO }
    }

    /// For finding out what became of work that was sent.
    pub fn for_settling(cloud: Cloud<'a>) -> Self {
        Self { grace: Interrupt::LOOKING_GRACE, ..Self::before_acting(cloud, cloud.limits.settle) }
    }

    pub fn extend_to(&mut self, other: &Self) {
        self.deadline = self.deadline.max(other.deadline);
    }

    fn remaining(&self) -> Duration {
        self.deadline.saturating_duration_since(self.cloud.clock.now())
    }

    /// For reads that keep to the time that is left. One that hangs leaves time for another.
    pub fn cloud(&self) -> Cloud<'a> {
        let (limits, remaining) = (self.cloud.limits, self.remaining());
        let limits =
            Limits { timeout: limits.timeout.min(remaining / 2), settle: limits.settle.min(remaining), ..limits };
        Cloud { limits, ..self.cloud }
    }

    /// What is left of the step, but never so little that a late attempt is bound to end in doubt.
    pub fn mutation_timeout(&self) -> Duration {
        self.remaining().max(self.cloud.limits.timeout / 2)
    }

    /// Waits a little longer than last time. False when it is time to give up instead.
    pub fn pause(&mut self) -> bool {
        let pause = self.next_pause.min(self.remaining());
        self.next_pause = (self.next_pause * 2).min(LONGEST_PAUSE);
        !pause.is_zero() && self.sleep(pause)
    }

    /// False if a signal cut it short.
    pub fn sleep(&self, mut duration: Duration) -> bool {
        while !self.cloud.interrupt.is_past(self.grace, self.cloud.clock.now()) {
            if duration.is_zero() {
                return true;
            }
            self.cloud.clock.sleep(duration.min(SLICE));
            duration = duration.saturating_sub(SLICE);
        }
        false
    }
}
