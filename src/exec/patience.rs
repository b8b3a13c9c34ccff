//! All waiting: a deadline, backoff, and giving way to a signal.

use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::{Cloud, Limits};
use crate::driver::Interrupt;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
pub const LONGEST_PAUSE: Duration = Duration::from_secs(3);
/// How long an answer counts as just given, while other reads are awaited.
pub const MOMENT: Duration = Duration::from_secs(2);
/// How often a pause checks for a signal.
const SLICE: Duration = Duration::from_millis(100);

pub trait Clock: Sync {
    fn now(&self) -> Instant;
    /// The time of day, for expiry.
    fn time(&self) -> Timestamp;
    fn sleep(&self, duration: Duration);

    /// As [`Self::sleep`], but it may end early when the thread is unparked.
    fn doze(&self, duration: Duration) {
        self.sleep(duration);
    }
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

    fn doze(&self, duration: Duration) {
        std::thread::park_timeout(duration);
    }
}

#[derive(Default)]
pub struct Backoff(Duration);

impl Backoff {
    pub fn next_pause(&mut self) -> Duration {
        self.0 = (self.0 * 2).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        self.0
    }
}

pub struct Patience<'a> {
    cloud: Cloud<'a>,
    deadline: Instant,
    span: Duration,
    backoff: Backoff,
    /// How long it lasts after a signal.
    grace: Duration,
}

impl<'a> Patience<'a> {
    /// For work that has not been sent yet. A signal ends it at once.
    pub fn before_acting(cloud: Cloud<'a>, span: Duration) -> Self {
        Self { cloud, deadline: cloud.clock.now() + span, span, backoff: Backoff::default(), grace: Duration::ZERO }
    }

    /// For finding out what became of work that was sent.
    pub fn for_settling(cloud: Cloud<'a>) -> Self {
        Self { grace: Interrupt::LOOKING_GRACE, ..Self::before_acting(cloud, cloud.limits.settle) }
    }

    pub fn extend_to(&mut self, other: &Self) {
        self.deadline = self.deadline.max(other.deadline);
    }

    pub fn start_over(&mut self) {
        self.deadline = self.now() + self.span;
    }

    pub fn now(&self) -> Instant {
        self.cloud.clock.now()
    }

    pub fn is_up(&self) -> bool {
        self.remaining().is_zero()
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
        let pause = self.backoff.next_pause().min(self.remaining());
        !pause.is_zero() && self.sleep(pause)
    }

    /// Until the thread is unparked, for a moment at most. False after a signal.
    pub fn doze(&self, longest: Option<Duration>) -> bool {
        self.cloud.clock.doze(longest.map_or(SLICE, |longest| longest.min(SLICE)));
        !self.cloud.interrupt.is_past(self.grace, self.now())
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
