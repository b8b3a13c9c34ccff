//! What came of the conformance suite.

use serde_json::{Value as Json, json};

use super::records::Records;
use super::text::{BAD, GOOD, PLAIN, count, line};
use super::{Complaint, Place, Report, Rows};
use crate::model::{Identity, Kind};

pub struct Trial {
    name: &'static str,
    claim: &'static str,
    /// With the reason, where it was skipped.
    finding: Result<Option<&'static str>, Vec<Complaint>>,
}

impl Trial {
    pub fn new(name: &'static str, claim: &'static str, finding: Result<Option<&'static str>, Vec<Complaint>>) -> Self {
        Self { name, claim, finding }
    }

    fn outcome(&self) -> &'static str {
        match self.finding {
            Ok(None) => "passed",
            Ok(Some(_)) => "skipped",
            Err(_) => "failed",
        }
    }
}

pub struct ConformanceReport<'a> {
    pub place: &'a Place,
    pub driver: &'a str,
    /// That of the first copy.
    pub identity: &'a Identity,
    pub trials: &'a [Trial],
    pub untested: Vec<Kind>,
    pub is_interrupted: bool,
}

impl ConformanceReport<'_> {
    pub fn has_passed(&self) -> bool {
        !self.is_interrupted && self.tally("failed") == 0
    }

    pub fn complaints(&self) -> Vec<Complaint> {
        let faults = self.trials.iter().filter_map(|trial| Some((trial.name, trial.finding.as_ref().err()?)));
        faults.flat_map(|(name, faults)| faults.iter().map(move |it| it.clone().about(name))).collect()
    }

    fn tally(&self, outcome: &str) -> usize {
        self.trials.iter().filter(|trial| trial.outcome() == outcome).count()
    }

    fn untested_names(&self) -> Vec<&'static str> {
        self.untested.iter().map(|kind| kind.name).collect()
    }

    fn records(&self) -> Records {
        let record = |it: &Trial| json!([it.name, it.outcome(), it.claim, it.finding.as_ref().ok()]);
        Records {
            header: &["check", "outcome", "claim", "why_skipped"],
            values: self.trials.iter().map(record).collect(),
        }
    }
}

impl Report for ConformanceReport<'_> {
    fn text(&self) -> String {
        let (driver, place, passed) = (self.driver, self.place, count(self.tally("passed"), "check"));
        let verdict = match self.tally("failed") {
            0 if self.is_interrupted => line(BAD, format!("The suite was interrupted after {passed}.")),
            0 => line(
                GOOD,
                format!("The {driver} driver passed {passed} in {place}, and {} did not apply.", self.tally("skipped")),
            ),
            failed => line(BAD, format!("The {driver} driver failed {} in {place}.", count(failed, "check"))),
        };
        let untested = (!self.untested.is_empty())
            .then(|| line(PLAIN, format!("Only listed, since none was made: {}.", self.untested_names().join(", "))));
        self.records().text(&[]) + "\n" + &verdict + &untested.unwrap_or_default()
    }

    fn json(&self) -> Json {
        json!({
            "driver": self.driver,
            "stack": self.place.stack_json(self.identity),
            "ok": self.has_passed(),
            "checks": self.records().json(),
            "untested_kinds": self.untested_names(),
        })
    }

    fn rows(&self) -> Rows {
        self.records().rows()
    }
}
