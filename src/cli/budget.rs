//! Holds a plan to its prices, the cloud's quotas and the project's allocation.

use super::allowance;
use super::connection::Connection;
use super::console::Console;
use super::failure::Failure;
use super::pricing;
use crate::exec::Survey;
use crate::model::{Counting, Measure, Stack};
use crate::plan::{Footprint, Plan, Tally};
use crate::report::{Appraisal, Place};

/// A stack in its scope, as it has just been seen.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub console: &'a Console,
    pub connection: &'a Connection<'a>,
    pub stack: &'a Stack,
    pub survey: &'a Survey,
    pub place: &'a Place,
}

impl Budget<'_> {
    /// `None` for a plan with conflicts, whose changes may not be whole.
    pub fn appraise(self, plan: &Plan) -> Result<Option<Appraisal>, Failure> {
        let (prices, cloud) = (pricing::prices(&self.connection.provider)?, self.connection.cloud_in(self.place));
        if !plan.conflicts.is_empty() {
            return Ok(None);
        }
        let world = cloud.world(&self.stack.identity, self.survey);
        let footprint = &Footprint::of(plan, world, Counting::AsBilled);
        let or_none = &prices.clone().unwrap_or_default();
        Ok(Some(Appraisal {
            cost: Tally::of(footprint, Measure::Cost, or_none),
            allowance: allowance::check(self, plan, || Footprint::of(plan, world, Counting::ForLimits), or_none),
            headroom: cloud.headroom(footprint),
            prices,
        }))
    }

    /// Refuses what would pass the allocation, or would surely meet a quota.
    pub fn enforce(self, appraisal: Option<&Appraisal>, ignores_quota: bool) -> Result<(), Failure> {
        let Some(appraisal) = appraisal else { return Ok(()) };
        let (mut refusals, shortfalls) = (appraisal.refusals(), appraisal.shortfalls());
        let cloud = self.connection.cloud_in(self.place);
        if !shortfalls.is_empty() && !ignores_quota {
            if refusals.is_empty() && cloud.has_latecomers(&self.stack.identity, self.survey) {
                cloud
                    .progress
                    .note("objects of the stack have shown up late, and the cloud's figures already hold them");
            } else {
                refusals.extend(shortfalls);
            }
        }
        if refusals.is_empty() { Ok(()) } else { Err(Failure::Refused(refusals)) }
    }

    /// What is adopted is there already, so it takes no more quota.
    pub fn enforce_on_adoption(self, adoption: &Plan) -> Result<(), Failure> {
        let provider = &self.connection.provider;
        let Some(allocation) = provider.allocation_of(&self.stack.identity.project) else { return Ok(()) };
        let limits_cost = allocation.limits.iter().any(|(measure, _)| *measure == Measure::Cost);
        let prices = if limits_cost { pricing::prices(provider)? } else { None };
        let footprint =
            || Footprint::of_adoption(adoption, self.connection.cloud().world(&self.stack.identity, self.survey));
        let allowance = allowance::check(self, adoption, footprint, &prices.unwrap_or_default());
        let refusals = allowance.map(|allowance| allowance.refusals()).unwrap_or_default();
        if refusals.is_empty() { Ok(()) } else { Err(Failure::Refused(refusals)) }
    }
}
