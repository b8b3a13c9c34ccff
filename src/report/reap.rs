//! What a reap would do, and what it did.

use jiff::Timestamp;
use serde_json::{Value as Json, json};

use super::text::{BAD, CAUTION, GOOD, PLAIN, count, line};
use super::{Complaint, Place, PlanReport, Report, Rows, RunReport};
use crate::exec::Verdict;
use crate::model::Identity;

/// Each stack comes with the time at which it expired.
pub struct ReapPlan<'a> {
    pub place: &'a Place,
    pub stacks: Vec<(PlanReport<'a>, Timestamp)>,
}

pub struct ReapReport<'a> {
    pub place: &'a Place,
    pub operation: &'a str,
    pub stacks: Vec<(RunReport<'a>, Timestamp)>,
    pub rerun: &'a str,
}

const NOTHING: &str = "No stack has expired.";

impl Report for ReapPlan<'_> {
    fn text(&self) -> String {
        let stack =
            |(plan, time): &(PlanReport<'_>, _)| plan.text() + &line(PLAIN, format!("It expired at {time}.")) + "\n";
        let total = match self.stacks.len() {
            0 => NOTHING.to_owned(),
            stacks => format!("{} to reap.", count(stacks, "expired stack")),
        };
        self.stacks.iter().map(stack).collect::<String>() + &line(PLAIN, format!("{total} {}", self.place.searched()))
    }

    fn json(&self) -> Json {
        document(self.place, &self.stacks)
    }

    fn rows(&self) -> Rows {
        Rows {
            header: &["project", "stack", "owner", "resource", "action", "id", "fields"],
            cells: self.stacks.iter().flat_map(|(plan, _)| with_identity(plan.identity, plan.rows())).collect(),
        }
    }
}

impl ReapReport<'_> {
    pub fn verdict(&self) -> Verdict {
        self.stacks.iter().map(|(run, _)| run.verdict()).max().unwrap_or(Verdict::Done)
    }

    pub fn complaints(&self) -> Vec<Complaint> {
        let of_stack = |(run, _): &(RunReport<'_>, _)| -> Vec<_> {
            run.complaints().into_iter().map(|complaint| complaint.about(run.identity)).collect()
        };
        self.stacks.iter().flat_map(of_stack).collect()
    }

    fn next(&self) -> Option<&str> {
        (self.verdict() != Verdict::Done).then_some(self.rerun)
    }
}

impl Report for ReapReport<'_> {
    fn text(&self) -> String {
        let (style, headline) = match self.verdict() {
            Verdict::Done if self.stacks.is_empty() => (GOOD, NOTHING),
            Verdict::Done => (GOOD, "Reap is done."),
            Verdict::Failed => (BAD, "Reap failed."),
            Verdict::Uncertain => (CAUTION, "Reap is uncertain."),
            Verdict::Interrupted { .. } => (CAUTION, "Reap was interrupted."),
        };
        let mut text: String = self.stacks.iter().map(|(run, _)| run.text()).collect();
        text += if text.is_empty() { "" } else { "\n" };
        text += &(line(style.bold(), headline) + &line(PLAIN, self.place.searched()));
        text.extend(self.next().map(|command| line(PLAIN, format!("To carry on: {command}"))));
        text
    }

    fn json(&self) -> Json {
        let mut document = document(self.place, &self.stacks);
        document["operation"] = json!(self.operation);
        document["outcome"] = json!(self.verdict().name());
        document["next"] = json!(self.next());
        document
    }

    fn rows(&self) -> Rows {
        Rows {
            header: &["project", "stack", "owner", "resource", "action", "outcome", "id", "note", "error"],
            cells: self.stacks.iter().flat_map(|(run, _)| with_identity(run.identity, run.rows())).collect(),
        }
    }
}

fn document(place: &Place, stacks: &[(impl Report, Timestamp)]) -> Json {
    let stack = |(report, expired_at): &(_, Timestamp)| {
        let mut entry = Report::json(report);
        entry["expired_at"] = json!(expired_at.to_string());
        entry
    };
    let stacks: Json = stacks.iter().map(stack).collect();
    json!({ "provider": place.provider, "scope": place.scope, "searched": place.kind_names(), "stacks": stacks })
}

fn with_identity(Identity { project, stack, owner }: &Identity, rows: Rows) -> Vec<Vec<String>> {
    rows.cells.into_iter().map(|row| [project, stack, owner].into_iter().cloned().chain(row).collect()).collect()
}
