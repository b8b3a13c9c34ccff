//! The faults that can be asked for, and the rules that say which calls they strike.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::{commands, kinds};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    KillBefore,
    KillDuring,
    KillAfter,
    Interrupt,
    Terminate,
    LoseRequest,
    LoseReply,
    LosePoll,
    Stall,
    Hang,
    Die,
    Garbage,
    Truncate,
    Fail,
    Wreck,
    Ignore,
    Late,
    Lag,
    Slow,
    Busy,
    Conflict,
    Rate,
    InUse,
    Quota,
    Denied,
}

pub const FAULTS: &[(&str, Fault)] = &[
    ("kill-before", Fault::KillBefore),
    ("kill-during", Fault::KillDuring),
    ("kill-after", Fault::KillAfter),
    ("interrupt", Fault::Interrupt),
    ("terminate", Fault::Terminate),
    ("lose-request", Fault::LoseRequest),
    ("lose-reply", Fault::LoseReply),
    ("lose-poll", Fault::LosePoll),
    ("stall", Fault::Stall),
    ("hang", Fault::Hang),
    ("die", Fault::Die),
    ("garbage", Fault::Garbage),
    ("truncate", Fault::Truncate),
    ("fail", Fault::Fail),
    ("wreck", Fault::Wreck),
    ("ignore", Fault::Ignore),
    ("late", Fault::Late),
    ("lag", Fault::Lag),
    ("slow", Fault::Slow),
    ("busy", Fault::Busy),
    ("conflict", Fault::Conflict),
    ("rate", Fault::Rate),
    ("in-use", Fault::InUse),
    ("quota", Fault::Quota),
    ("denied", Fault::Denied),
];

const DEFAULT_DELAY: Duration = Duration::from_secs(2);
const LONGEST_DELAY_SECONDS: f64 = 86_400.0;
pub const EVERY_CALL: RangeInclusive<u64> = 1..=u64::MAX;

/// `FAULT[=SECONDS]:CALLS[:WHICH]`.
pub struct Rule {
    pub text: String,
    pub fault: Fault,
    pub delay: Duration,
    calls: String,
    /// Counted from 1 among the calls that match.
    pub which: RangeInclusive<u64>,
}

impl Rule {
    pub fn parse(text: &str) -> Result<Self, String> {
        let lower = text.to_ascii_lowercase();
        let (fault, calls, which) = match lower.split(':').map(str::trim).collect::<Vec<_>>()[..] {
            [fault, calls] => (fault, calls, "1"),
            [fault, calls, which] => (fault, calls, which),
            _ => return Err("write FAULT:CALLS or FAULT:CALLS:WHICH, as in lose-reply:disk-create:2".to_owned()),
        };
        let (name, seconds) = fault.split_once('=').map_or((fault, None), |(name, it)| (name.trim(), Some(it.trim())));
        let Some(&(_, fault)) = FAULTS.iter().find(|(known, _)| *known == name) else {
            return Err(format!("the faults are {}", FAULTS.iter().map(|it| it.0).collect::<Vec<_>>().join(", ")));
        };
        let rule = Self {
            text: text.to_owned(),
            fault,
            delay: seconds.map_or(Ok(DEFAULT_DELAY), |seconds| parse_delay(fault, seconds))?,
            calls: calls.to_owned(),
            which: parse_which(which).ok_or("WHICH is a number from 1, a range like 2-4, or `all`")?,
        };
        let of_kinds = kinds::ALL.iter().flat_map(|kind| commands::verbs(kind).map(|(verb, _)| (kind.noun, *verb)));
        if of_kinds
            .chain([("operation", "get"), (super::quota::NOUN, "list")])
            .any(|(noun, verb)| rule.matches(noun, verb))
        {
            Ok(rule)
        } else {
            Err("CALLS is `any`, `read`, `change`, a service, a noun, a verb, or both, as in instance-create"
                .to_owned())
        }
    }

    pub fn matches(&self, noun: &str, verb: &str) -> bool {
        let service = kinds::by_noun(noun).map_or(noun, |kind| kind.service);
        let names = ["any", if is_change(verb) { "change" } else { "read" }, service, noun, verb];
        names.contains(&self.calls.as_str())
            || self.calls.strip_prefix(noun).and_then(|rest| rest.strip_prefix('-')) == Some(verb)
    }
}

pub fn is_change(verb: &str) -> bool {
    !(verb == "wait" || verb.starts_with("get") || verb.starts_with("list"))
}

fn parse_delay(fault: Fault, seconds: &str) -> Result<Duration, &'static str> {
    if !matches!(fault, Fault::Late | Fault::Lag | Fault::Slow) {
        return Err("only late, lag and slow take a number of seconds");
    }
    let seconds = seconds.trim_end_matches('s').parse().ok().filter(|it| (0.0..=LONGEST_DELAY_SECONDS).contains(it));
    seconds.map(Duration::from_secs_f64).ok_or("give the delay in seconds, up to 86400, as in late=2.5")
}

fn parse_which(text: &str) -> Option<RangeInclusive<u64>> {
    if text == "all" {
        return Some(EVERY_CALL);
    }
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|it| *it.start() > 0 && !it.is_empty())
}
