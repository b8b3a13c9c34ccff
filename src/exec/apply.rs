//! A whole apply: renew, make the changes, take a last look, and roll back if that was asked for.

use super::{Account, Rollback, Run, Step};
use crate::model::Stack;
use crate::plan::{Aim, Plan, Work};

impl Run<'_> {
    /// `plan` has no conflicts, nothing unsettled and nothing unsupported.
    pub fn apply(&self, stack: &Stack, plan: &Plan) -> Account {
        let mut account = Account { steps: self.renew_all(plan), ..Account::default() };
        account.steps.extend(self.execute(&plan.changes, &plan.bindings));
        if account.steps.is_empty() {
            account.outputs = stack.read_outputs(|key| plan.facts.get(key).cloned());
        } else {
            self.take_last_look(stack, plan, &mut account);
        }
        account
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
