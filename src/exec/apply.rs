//! A whole apply: rename, renew, make the changes, take a last look, and roll back if that was asked for.

use super::{Account, Outcome, Rollback, Run, Step, StepError};
use crate::model::Stack;
use crate::plan::{Aim, Change, Plan, Work};

impl Run<'_> {
    /// `plan` has no conflicts, and nothing unsettled.
    pub fn apply(&self, stack: &Stack, plan: &Plan) -> Account {
        let mut account = self.relabel_all(&plan.relabellings);
        // Every other step goes by the new names.
        if let Some(failed) = account.steps.iter().find(|step| !step.outcome.is_done()).map(|it| it.resource.clone()) {
            let skipped = |change| Step::new(change, Outcome::Skipped(StepError::Blocked(failed.clone())));
            account.steps.extend(plan.renewals.iter().chain(&plan.changes).map(skipped));
            return account;
        }
        account.steps.extend(self.renew_all(plan));
        account.steps.extend(self.execute(&plan.changes, &plan.bindings));
        if account.steps.is_empty() {
            account.outputs = stack.read_outputs(|key| plan.facts.get(key).cloned());
        } else {
            self.take_last_look(stack, plan, &mut account);
        }
        account
    }

    pub fn relabel_all(&self, relabellings: &[Change]) -> Account {
        Account { steps: self.execute(relabellings, &[]), ..Account::default() }
    }

    pub fn renew_all(&self, plan: &Plan) -> Vec<Step> {
        self.execute(&plan.renewals, &[])
    }

    /// Deletes what the apply of `plan` created. A signal comes first, and leaves it unfinished.
    pub fn roll_back(&self, plan: &Plan, account: &mut Account) {
        let replacements = plan.changes.iter().filter(|it| matches!(it.work, Work::Create { replaces: Some(_), .. }));
        let replaced = &replacements.map(|change| change.resource.clone()).collect();
        let mut teardown = Account::default();
        if !self.cloud.is_interrupted() {
            self.cloud.progress.note("rolling back what this run created");
            let borrowers = account.created().into_iter().filter(|(kind, _)| kind.borrows_labels());
            let added = &borrowers.map(|(_, id)| id).collect();
            teardown = self.tear_down_after(account, Aim::Rollback { operation: self.operation, replaced, added });
        }
        let is_done = teardown.is_done() && !self.cloud.is_interrupted();
        account.settle_by(&teardown);
        account.rollback = Some(if is_done { Rollback::Done } else { Rollback::Unfinished });
        account.steps.extend(teardown.steps);
        account.leftovers.extend(teardown.leftovers);
        account.kept = teardown.kept;
        account.outputs.clear();
    }
}
