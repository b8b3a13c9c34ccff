//! An audit's findings, the gravest first.

use std::cmp::Reverse;

use serde_json::{Value as Json, json};

use super::amounts::{self, UNKNOWN, exact};
use super::records::cell;
use super::remedies::Case;
use super::text::{BAD, CAUTION, PLAIN, STRONG, count, line, paint};
use super::{Gathered, LongList, Report, Rows};
use crate::audit::{Estimate, Finding, Severity};
use crate::model::Cost;

const COLUMNS: [&str; 13] = [
    "severity",
    "check",
    "provider",
    "scope",
    "project",
    "stack",
    "owner",
    "reference",
    "ids",
    "message",
    "remedy",
    "currency",
    "monthly_cost",
];

pub struct AuditReport<'a> {
    pub found: &'a Gathered<Finding>,
    pub ignored: usize,
    /// Those to which the user narrowed the search.
    pub services: &'a [String],
}

impl AuditReport<'_> {
    fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        let mut all: Vec<_> = self.found.iter().collect();
        all.sort_by_key(|(_, finding)| (Reverse(finding.fault.severity()), finding.fault.check()));
        all.into_iter().map(|(place, finding)| Case { place, finding, services: self.services })
    }

    /// `None` where the finding is not about waste.
    fn cost(&self, Case { place, finding, .. }: &Case<'_>) -> Option<Cost> {
        let mut total = Estimate::default();
        finding
            .waste()
            .iter()
            .for_each(|it| total += &Estimate::of(it, place.prices.as_ref(), self.found.coverage.now));
        (!finding.waste().is_empty()).then(|| total.monthly())
    }

    fn record(&self, case: &Case<'_>) -> [Json; COLUMNS.len()] {
        let Case { place, finding, .. } = case;
        let (identity, cost) = (finding.entries[0].identity(), self.cost(case));
        [
            json!(word(finding.fault.severity())),
            json!(finding.fault.check()),
            json!(place.provider),
            json!(place.scope),
            json!(identity.map(|it| &it.project)),
            json!(identity.map(|it| &it.stack)),
            json!(identity.map(|it| &it.owner)),
            json!(finding.reference(&place.provider, place.scope())),
            finding.entries.iter().map(|entry| entry.id.as_str()).collect(),
            json!(case.message()),
            json!(case.remedy()),
            json!(cost.as_ref().and(place.currency())),
            cost.as_ref().map_or(Json::Null, exact),
        ]
    }

    fn case_text(&self, case: &Case<'_>) -> String {
        let (place, severity) = (case.place, case.finding.fault.severity());
        let style = match severity {
            Severity::High => BAD,
            Severity::Medium => CAUTION,
            Severity::Low => PLAIN,
        };
        let subject = case.finding.reference(&place.provider, place.scope());
        let subject = subject.unwrap_or_else(|| format!("{}/{}, of no stack", place.provider, place.scope()));
        let head = format!("{}: {subject}", case.finding.fault.check());
        let mut text = format!("{} {}", paint(style.bold(), format!("{:<6}", word(severity))), line(STRONG, head));
        let mut add = |detail: String| text += &line(PLAIN, format!("       {detail}"));
        add(case.message());
        self.cost(case)
            .into_iter()
            .for_each(|it| add(format!("estimate: {} a month", amounts::phrase(&it, place.currency()))));
        add(format!("remedy: {}", case.remedy()));
        text + "\n"
    }

    fn tally(&self) -> [(&'static str, usize); 3] {
        let of = |severity| self.found.iter().filter(|(_, finding)| finding.fault.severity() == severity).count();
        [Severity::High, Severity::Medium, Severity::Low].map(|severity| (word(severity), of(severity)))
    }
}

fn word(severity: Severity) -> &'static str {
    match severity {
        Severity::High => "high",
        Severity::Medium => "medium",
        Severity::Low => "low",
    }
}

impl Report for AuditReport<'_> {
    fn text(&self) -> String {
        let tally = self.tally().into_iter().chain([("more ignored", self.ignored)]).filter(|(_, number)| *number > 0);
        let tally = tally.map(|(word, number)| format!("{number} {word}")).collect::<Vec<_>>().join(", ");
        let tally = if tally.is_empty() { tally } else { format!(" ({tally})") };
        let found = count(self.found.iter().count(), "finding") + &tally;
        self.cases().map(|case| self.case_text(&case)).collect::<String>() + &self.found.coverage.text(&found)
    }

    fn json(&self) -> Json {
        let mut document = self.found.coverage.json();
        document["counts"] = self.tally().into_iter().chain([("ignored", self.ignored)]).collect();
        document
    }

    fn long_list(&self) -> Option<LongList<'_>> {
        let finding = |case: Case<'_>| {
            let unknown = ("unknown_costs", json!(self.cost(&case).unwrap_or_default().unknown));
            COLUMNS.into_iter().zip(self.record(&case)).chain([unknown]).collect()
        };
        Some(("findings", Box::new(self.cases().map(finding))))
    }

    fn rows(&self) -> Rows {
        let row = |case: Case<'_>| {
            let mut row = self.record(&case).map(|value| cell(&value));
            if self.cost(&case).is_some_and(|cost| cost.exact().is_none()) {
                row[COLUMNS.len() - 1] = UNKNOWN.to_owned();
            }
            row.into()
        };
        Rows { header: &COLUMNS, cells: self.cases().map(row).collect() }
    }
}
