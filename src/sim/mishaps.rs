//! What the faults that strike one call do to it, at each of its moments.

use std::time::Duration;

use rustix::process::Signal;

use super::Simulator;
use super::cloud::{Cloud, Delayed};
use super::command_line::CommandLine;
use super::error::{Code, Error};
use super::fault::{EVERY_CALL, Fault, Rule};
use super::operation::{Ending, Failure};

const DOWN: &str = "connection reset by peer";

pub struct Mishaps<'a> {
    simulator: Simulator<'a>,
    rules: Vec<&'a Rule>,
}

impl<'a> Mishaps<'a> {
    pub fn none(simulator: Simulator<'a>) -> Self {
        Self { simulator, rules: Vec::new() }
    }

    pub fn draw(simulator: Simulator<'a>, noun: &str, verb: &str) -> Result<Self, Error> {
        let mut mishaps = Self::none(simulator);
        let rules = simulator.settings.faults.iter().enumerate();
        for (position, rule) in rules.filter(|(_, rule)| rule.matches(noun, verb)) {
            if rule.which == EVERY_CALL || rule.which.contains(&simulator.caller.count(position, &rule.text)?) {
                mishaps.rules.push(rule);
            }
        }
        Ok(mishaps)
    }

    fn faults(&self) -> impl Iterator<Item = Fault> {
        self.rules.iter().map(|rule| rule.fault)
    }

    /// In milliseconds.
    pub fn delay(&self, fault: Fault) -> Option<i64> {
        self.rules.iter().find(|rule| rule.fault == fault).and_then(|rule| rule.delay.as_millis().try_into().ok())
    }

    /// Before the cloud has heard of the call.
    pub fn at_the_start(&self) -> Result<(), Error> {
        self.faults().try_for_each(|fault| {
            Err(match fault {
                Fault::KillBefore => return self.signal(Signal::KILL),
                Fault::Stall => self.hang(),
                Fault::LoseRequest => Code::Unavailable.says(DOWN),
                Fault::Busy => Error::too_many_operations(),
                Fault::Conflict => Code::FailedPrecondition.says("Conflicting operation simulatedfault000001 detected"),
                Fault::InUse => Code::FailedPrecondition.says("Resource is in use"),
                Fault::Quota => Code::ResourceExhausted.says("Quota limit simulated.objects.count exceeded"),
                Fault::Denied => Code::PermissionDenied.says("Permission denied"),
                _ => return Ok(()),
            })
        })
    }

    /// Leaves a late request on its way to the cloud, and gives up on it.
    pub fn delay_request(&self, line: &CommandLine) -> Result<(), Error> {
        let Some(delay) = self.delay(Fault::Late) else { return Ok(()) };
        let line = line.detached()?;
        self.simulator.update(|cloud: &mut Cloud| {
            cloud.delayed.push(Delayed { lands_at: cloud.now.as_millisecond() + delay, line });
            Ok(())
        })?;
        Err(Code::DeadlineExceeded.says("context deadline exceeded"))
    }

    /// How an operation that has just been accepted will end.
    pub fn ending(&self, verb: &str, can_be_wrecked: bool) -> Ending {
        let failure = |code, message: &str| Failure { code, message: message.to_owned() };
        let ending = |fault| match fault {
            Fault::Wreck if can_be_wrecked => Some(Ending::Wrecked(failure(Code::Internal, "Internal error"))),
            Fault::Wreck | Fault::Fail => Some(Ending::Failed(failure(Code::Internal, "Internal error"))),
            Fault::Rate => Some(Ending::Failed(failure(
                Code::ResourceExhausted,
                "RESOURCE_EXHAUSTED: Quota limit vpc.externalAddressesCreation.rate exceeded",
            ))),
            Fault::Ignore if verb != "Create" => Some(Ending::Ignored),
            _ => None,
        };
        self.faults().find_map(ending).unwrap_or_default()
    }

    /// Once the cloud has accepted the call. A read has no operation.
    pub fn midway(&self, operation: Option<&str>) -> Result<(), Error> {
        self.faults().try_for_each(|fault| match (fault, operation) {
            (Fault::KillDuring, _) => self.signal(Signal::KILL),
            (Fault::Interrupt, _) => self.signal(Signal::INT),
            (Fault::Terminate, _) => self.signal(Signal::TERM),
            (Fault::LosePoll, Some(id)) => Err(Error::lost_poll(id, Code::Unavailable, DOWN)),
            (Fault::LoseReply | Fault::LosePoll, _) => Err(Code::Unavailable.says(DOWN)),
            (Fault::Hang, _) => Err(self.hang()),
            (Fault::Die, _) => Err(Error::Killed),
            _ => Ok(()),
        })
    }

    /// When the work is done and its result is about to be printed.
    pub fn at_the_end(&self, stdout: String) -> Result<String, Error> {
        self.faults().try_fold(stdout, |stdout, fault| match fault {
            Fault::KillAfter => self.signal(Signal::KILL).map(|()| stdout),
            Fault::Garbage => Ok("<html><h1>502 Bad Gateway</h1></html>\n".to_owned()),
            Fault::Truncate => Ok(stdout.chars().take(stdout.trim_end().chars().count() / 2).collect()),
            _ => Ok(stdout),
        })
    }

    fn signal(&self, signal: Signal) -> Result<(), Error> {
        if !self.simulator.caller.signal(signal) {
            return Err(Error::local("a fault that sends a signal works only where earmark itself started this `yc`"));
        }
        if signal == Signal::KILL { Err(Error::Killed) } else { Ok(()) }
    }

    fn hang(&self) -> Error {
        while self.simulator.caller.sleep(Duration::from_secs(3600)) {}
        Error::Killed
    }
}
