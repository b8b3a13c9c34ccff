//! How a plan stands against its project's allocation.

use std::time::Duration;

use jiff::SignedDuration;
use serde_json::{Value as Json, json};

use super::Complaint;
use super::estimate::{amount_json, rounded, unknown_parts};
use super::text::{BAD, PLAIN, line};
use crate::model::Measure;
use crate::plan::Standing;

pub struct Allowance {
    pub provider: String,
    pub project: String,
    /// Empty without prices.
    pub currency: String,
    /// For the limits that the plan may bring the project nearer to.
    pub standings: Vec<Standing>,
    /// Why the project may own more than was counted.
    pub uncounted: Vec<Complaint>,
    pub ttl: Option<Duration>,
    pub longest_ttl: Option<Duration>,
    pub is_exempt_from_ttl: bool,
}

/// As a `ttl` may be written.
pub(super) fn span(duration: Duration) -> String {
    format!("{:#}", SignedDuration::try_from(duration).unwrap_or(SignedDuration::MAX)).replace(' ', "")
}

impl Allowance {
    fn figure(&self, measure: Measure, amount: f64) -> String {
        match measure {
            Measure::Cost => format!("{:.2} {}", rounded(amount), self.currency).trim_end().to_owned(),
            _ => rounded(amount).to_string(),
        }
    }

    pub fn refusals(&self) -> Vec<Complaint> {
        let Self { provider, project, .. } = self;
        let whose = format!("the allocation of project {project} in provider {provider}");
        let unchecked = || format!("{whose} cannot be checked");
        let mut refusals: Vec<_> = self.uncounted.iter().map(|it| it.clone().about(unchecked())).collect();
        for standing @ Standing { measure, limit, after, added } in self.standings.iter().filter(|it| !it.is_within()) {
            let (key, [limit, total, added]) =
                (measure.key(), [limit, &after.known, added].map(|it| self.figure(*measure, *it)));
            refusals.push(if standing.is_over() {
                let least = if after.is_exact() { "" } else { "at least " };
                Complaint::new(format!(
                    "{whose} allows `{key}` of {limit}, and adding {added} would make it {least}{total}"
                ))
                .hint(format!(
                    "ask for less, free something (`earmark list-owned --project {project} --provider {provider} \
                     --all-scopes` shows what counts), or raise `{key}` in providers.toml"
                ))
            } else {
                let price = "give the price in the provider's `prices` file";
                let size =
                    "write the size in the stack file; what only the cloud can size counts only at a price of zero";
                let hints = [(price, &after.unpriced), (size, &after.unmeasured)];
                let hints: Vec<_> =
                    hints.iter().filter(|(_, names)| !names.is_empty()).map(|(hint, _)| *hint).collect();
                Complaint::new(format!("it limits `{key}`, and this is not known: {}", unknown_parts(after)))
                    .about(unchecked())
                    .hint(hints.join("; "))
            });
        }
        let is_passed = |longest: &Duration| !self.is_exempt_from_ttl && self.ttl.is_none_or(|ttl| ttl > *longest);
        if let Some(longest) = self.longest_ttl.filter(is_passed).map(span) {
            let own = self.ttl.map_or("none".to_owned(), span);
            let complaint =
                Complaint::new(format!("{whose} demands a ttl of at most {longest}, and the stack has {own}"));
            refusals.push(
                complaint.hint(format!("put `ttl = \"{longest}\"` or less in [stack], or in the --ttl of `run`")),
            );
        }
        refusals
    }

    pub(super) fn text(&self) -> String {
        let standing = |Standing { measure, limit, after, .. }: &Standing| {
            let total = match self.figure(*measure, after.known) {
                total if after.is_exact() && self.uncounted.is_empty() => total,
                _ if after.known == 0.0 => "unknown".to_owned(),
                total => format!("at least {total}"),
            };
            format!("{} {total} of {}", measure.key(), self.figure(*measure, *limit))
        };
        let standings: Vec<_> = self.standings.iter().map(standing).collect();
        let shown = format!("Allocation of project {}, afterwards: {}.", self.project, standings.join(", "));
        let verdict =
            (!self.refusals().is_empty()).then(|| line(BAD.bold(), "The project's allocation refuses this plan."));
        (!standings.is_empty()).then(|| line(PLAIN, shown)).into_iter().chain(verdict).collect()
    }

    pub(super) fn json(&self) -> Json {
        let standing = |it: &Standing| {
            let mut after = amount_json(&it.after);
            if !self.uncounted.is_empty() {
                after["total"] = Json::Null;
            }
            json!({ "measure": it.measure.key(), "limit": it.limit, "added": rounded(it.added), "after": after })
        };
        json!({
            "project": self.project,
            "allowed": self.refusals().is_empty(),
            "complete": self.uncounted.is_empty(),
            "limits": self.standings.iter().map(standing).collect::<Json>(),
            "longest_ttl_seconds": self.longest_ttl.map(|ttl| ttl.as_secs()),
        })
    }
}
