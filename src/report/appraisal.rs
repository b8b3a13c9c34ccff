//! A plan with its cost, and with how it stands against the cloud's quotas and the project's allocation.

use serde_json::{Value as Json, json};

use super::estimate::{self, rounded};
use super::text::{BAD, PLAIN, line};
use super::{Allowance, Complaint, PlanReport, Report, Rows, markdown};
use crate::driver::CloudError;
use crate::exec::{Headroom, QuotaCheck};
use crate::model::Prices;
use crate::plan::Tally;

pub struct Appraisal {
    pub prices: Option<Prices>,
    pub cost: Tally,
    pub headroom: Headroom,
    pub allowance: Option<Allowance>,
}

impl Appraisal {
    /// Those of the allocation.
    pub fn refusals(&self) -> Vec<Complaint> {
        self.allowance.iter().flat_map(Allowance::refusals).collect()
    }

    pub fn shortfalls(&self) -> Vec<Complaint> {
        let hint = "free some, need less, or ask the cloud for a higher quota; apply and run refuse this before any \
                    change, unless --ignore-quota says that the cloud's figures lag";
        self.headroom.shortfalls().map(|check| Complaint::new(shortfall(check)).hint(hint)).collect()
    }

    fn text(&self) -> String {
        let mut text = estimate::text(&self.cost, self.prices.as_ref());
        let short: Vec<_> = self.headroom.shortfalls().map(|check| check.need.quota.as_str()).collect();
        text.extend((!short.is_empty()).then(|| line(BAD.bold(), format!("Quota falls short: {}.", short.join(", ")))));
        if let Some((_, error)) = self.headroom.unread.first() {
            let services: Vec<_> = self.headroom.unread.iter().map(|(service, _)| *service).collect();
            text += &line(PLAIN, format!("Quota was not checked for {}: {error}", services.join(", ")));
        }
        text.extend(self.allowance.as_ref().map(Allowance::text));
        text
    }

    fn quota_json(&self) -> Json {
        let check = |it @ QuotaCheck { need, limit, used }: &QuotaCheck| {
            json!({
                "service": need.service,
                "quota": need.quota,
                "unit": if need.is_size { "GiB" } else { "count" },
                "need": need.amount,
                "limit": limit,
                "used": used,
                "falls_short": it.falls_short(),
            })
        };
        let unread = |(service, error): &(&str, CloudError)| json!({ "service": service, "error": error.to_string() });
        json!({
            "checked": self.headroom.checks.iter().map(check).collect::<Json>(),
            "unread": self.headroom.unread.iter().map(unread).collect::<Json>(),
        })
    }
}

fn shortfall(QuotaCheck { need, limit, used }: &QuotaCheck) -> String {
    let unit = if need.is_size { " GiB" } else { "" };
    let [more, limit, used] = [&need.amount, limit, used].map(|figure| format!("{}{unit}", rounded(*figure)));
    format!(
        "the {} quota `{}` falls short: the plan needs {more} more, with {used} of {limit} in use",
        need.service, need.quota
    )
}

pub struct AppraisedPlan<'a> {
    pub plan: PlanReport<'a>,
    /// `None` for a plan with conflicts.
    pub appraisal: Option<&'a Appraisal>,
}

impl Report for AppraisedPlan<'_> {
    fn text(&self) -> String {
        self.plan.text() + &self.appraisal.map(Appraisal::text).unwrap_or_default()
    }

    /// A comment's reader sees no standard error, so the reasons stand here too.
    fn markdown(&self) -> String {
        let Some(appraisal) = self.appraisal else { return self.plan.markdown() };
        let reasons = appraisal.shortfalls().into_iter().map(|it| it.as_warning());
        let reasons: String = reasons.chain(appraisal.refusals().iter().map(Complaint::as_error)).collect();
        let plan = self.plan.markdown();
        let block = markdown::block_after(&plan, "text", &(appraisal.text() + &reasons));
        plan + "\n" + &block
    }

    fn json(&self) -> Json {
        let mut document = self.plan.json();
        document["cost"] = self.appraisal.map(|it| estimate::json(&it.cost, it.prices.as_ref())).into();
        document["quota"] = self.appraisal.map(Appraisal::quota_json).into();
        document["allocation"] = self.appraisal.and_then(|it| it.allowance.as_ref()).map(Allowance::json).into();
        document
    }

    fn rows(&self) -> Rows {
        self.plan.rows()
    }
}
