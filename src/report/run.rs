//! What an apply or a destroy did.

use serde_json::{Value as Json, json};

use super::plan::kept_json;
use super::text::{BAD, CAUTION, GOOD, PLAIN, count, line};
use super::{Complaint, Place, Report, Rows};
use crate::driver::Reason;
use crate::exec::{Leftover, Outcome, Step};
use crate::model::{Identity, Key, PRIVATE_IP, PUBLIC_IP};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Done,
    Failed,
    Uncertain,
    Interrupted { signal: u8 },
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Uncertain => "uncertain",
            Self::Interrupted { .. } => "interrupted",
        }
    }
}

pub struct RunReport<'a> {
    pub identity: &'a Identity,
    pub place: &'a Place,
    pub operation: &'a str,
    pub is_destroy: bool,
    pub steps: &'a [Step],
    pub leftovers: &'a [Leftover],
    pub kept: &'a [(Key, String)],
    pub signal: Option<u8>,
    /// The command that carries on from here.
    pub rerun: String,
}

impl RunReport<'_> {
    pub fn verdict(&self) -> Verdict {
        let any = |wanted: fn(&Outcome) -> bool| self.steps.iter().any(|step| wanted(&step.outcome));
        if any(|outcome| matches!(outcome, Outcome::Uncertain(_))) {
            Verdict::Uncertain
        } else if let Some(signal) = self.signal {
            Verdict::Interrupted { signal }
        } else if any(|outcome| !matches!(outcome, Outcome::Done)) || !self.leftovers.is_empty() {
            Verdict::Failed
        } else {
            Verdict::Done
        }
    }

    /// One for each step that went wrong by itself. Those that only waited for it draw none.
    pub fn complaints(&self) -> Vec<Complaint> {
        let complain = |step: &Step| {
            let (error, how) = match &step.outcome {
                Outcome::Failed(error) => (error, "failed"),
                Outcome::Uncertain(error) => (error, "is uncertain"),
                Outcome::Done | Outcome::Skipped(_) => return None,
            };
            let id = step.id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
            let mut complaint = Complaint::new(format!("{} of {}{id} {how}: {error}", step.action, step.resource));
            if let Some(cause) = error.cloud_error() {
                complaint = complaint.caused_by(cause);
            }
            let advice = match error.cloud_error().map(|cause| cause.reason) {
                Some(Reason::NotFound | Reason::Precondition) => {
                    "put that right, in the file or in the cloud, and then run"
                }
                _ => "run it again",
            };
            Some(complaint.hint(error.remedy().unwrap_or_else(|| format!("{advice}: {}", self.rerun))))
        };
        self.steps.iter().filter_map(complain).chain(self.leftovers.iter().flat_map(Complaint::of_leftover)).collect()
    }

    fn summary(&self) -> String {
        let of_outcome = |name| (self.steps.iter().filter(|step| step.outcome.name() == name).count(), name);
        let tally = ["done", "failed", "uncertain", "skipped"].map(of_outcome).into_iter().filter(|(n, _)| *n > 0);
        let tally: Vec<_> = tally.map(|(number, name)| format!("{number} {name}")).collect();
        let tally = if tally.is_empty() { "nothing was changed".to_owned() } else { tally.join(", ") };
        let command = if self.is_destroy { "Destroy" } else { "Apply" };
        let (identity, steps) = (self.identity, self.steps.len());
        let within = if self.place.narrowed { " among the kinds searched" } else { "" };
        let (style, headline) = match (self.verdict(), self.is_destroy) {
            (Verdict::Done, false) if steps == 0 => return String::new(),
            (Verdict::Done, false) => (GOOD, format!("Apply is done: {} made and verified.", count(steps, "change"))),
            (Verdict::Done, true) if !self.kept.is_empty() => {
                (GOOD, format!("Destroy is done: {} deleted, {} kept.", count(steps, "object"), self.kept.len()))
            }
            (Verdict::Done, true) if steps == 0 => (GOOD, format!("Nothing of {identity} was there{within}.")),
            (Verdict::Done, true) => (
                GOOD,
                format!(
                    "Destroy is done: {} deleted, and nothing of {identity} is left{within}.",
                    count(steps, "object")
                ),
            ),
            (Verdict::Failed, _) => (BAD, format!("{command} failed: {tally}.")),
            (Verdict::Uncertain, _) => (CAUTION, format!("{command} is uncertain: {tally}.")),
            (Verdict::Interrupted { .. }, _) => (CAUTION, format!("{command} was interrupted: {tally}.")),
        };
        let mut text = line(style.bold(), headline);
        text.extend(self.is_destroy.then(|| line(PLAIN, self.place.searched())));
        text.extend(self.next().map(|command| line(PLAIN, format!("To carry on: {command}"))));
        text
    }

    fn next(&self) -> Option<&str> {
        (self.verdict() != Verdict::Done).then_some(&self.rerun)
    }
}

impl Report for RunReport<'_> {
    fn text(&self) -> String {
        let mut rows = self.rows();
        rows.cells.extend(self.kept.iter().map(|(key, id)| {
            vec![key.to_string(), "keep".to_owned(), String::new(), id.clone(), String::new(), String::new()]
        }));
        let has_notes = rows.cells.iter().any(|row| !row[4].is_empty());
        let table = rows.to_text(if has_notes { &["error"] } else { &["note", "error"] });
        if table.is_empty() { self.summary() } else { format!("\n{table}\n{}", self.summary()) }
    }

    fn json(&self) -> Json {
        let step = |step: &Step| {
            let error = step.outcome.error();
            let cause = error.and_then(|error| error.cloud_error());
            json!({
                "resource": step.resource.to_string(),
                "action": step.action,
                "outcome": step.outcome.name(),
                "id": step.id,
                "error": error.map(ToString::to_string),
                "cloud_operation": cause.and_then(|cause| cause.operation.as_ref()),
                "request_ids": cause.map_or(&[][..], |cause| &cause.request_ids),
            })
        };
        json!({
            "stack": self.place.stack_json(self.identity),
            "searched": self.place.kind_names(),
            "operation": self.operation,
            "outcome": self.verdict().name(),
            "steps": self.steps.iter().map(step).collect::<Json>(),
            "kept": kept_json(self.kept),
            "outputs": {},
            "next": self.next(),
        })
    }

    fn rows(&self) -> Rows {
        let row = |step: &Step| {
            let addresses: Vec<_> =
                [PUBLIC_IP, PRIVATE_IP].iter().filter_map(|it| step.facts.get(it).cloned()).collect();
            let note = if let Outcome::Skipped(why) = &step.outcome { why.to_string() } else { addresses.join(" ") };
            vec![
                step.resource.to_string(),
                step.action.to_owned(),
                step.outcome.name().to_owned(),
                step.id.clone().unwrap_or_default(),
                note,
                step.outcome.error().map(ToString::to_string).unwrap_or_default(),
            ]
        };
        Rows {
            header: &["resource", "action", "outcome", "id", "note", "error"],
            cells: self.steps.iter().map(row).collect(),
        }
    }
}
