//! What `earmark run` did: an apply, a command and a destroy.

use serde_json::{Value as Json, json};

use super::text::{CAUTION, PLAIN, line};
use super::{Report, Rows, RunReport};
use crate::exec::Verdict;

pub struct LifeReport<'a> {
    pub apply: RunReport<'a>,
    pub destroy: RunReport<'a>,
    /// The command's, where it came to that.
    pub status: Option<u8>,
    pub signal: Option<u8>,
}

impl LifeReport<'_> {
    /// Of earmark's own part. A destroy that failed outranks a signal, since someone must clear up after it.
    pub fn verdict(&self) -> Verdict {
        let signal = self.signal.filter(|_| self.destroy.verdict() == Verdict::Done);
        self.apply.account.verdict(signal).max(self.destroy.verdict())
    }
}

impl Report for LifeReport<'_> {
    /// The apply was shown when it ended.
    fn text(&self) -> String {
        let mut text = self.destroy.text();
        if let Some(command) = self.destroy.rerun.as_ref().filter(|_| self.apply.verdict() == Verdict::Uncertain) {
            text +=
                &line(CAUTION, format!("A create is uncertain, and may yet land. In a few minutes, run: {command}"));
        }
        text + &match self.status {
            Some(status) => line(PLAIN, format!("The command ended with status {status}.")),
            None => line(PLAIN, "The command was not run."),
        }
    }

    fn json(&self) -> Json {
        let [mut apply, mut document] = [&self.apply, &self.destroy].map(Report::json);
        let steps = [apply["steps"].take(), document["steps"].take()];
        document["steps"] = steps.iter().filter_map(Json::as_array).flatten().cloned().collect();
        document["outputs"] = apply["outputs"].take();
        document["outcome"] = json!(self.verdict().name());
        document["command_status"] = json!(self.status);
        if self.verdict() == Verdict::Uncertain {
            document["next"] = json!(self.destroy.rerun);
        }
        document
    }

    fn rows(&self) -> Rows {
        let mut rows = self.apply.rows();
        rows.cells.extend(self.destroy.rows().cells);
        rows
    }
}
