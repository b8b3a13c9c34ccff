//! A whole apply: renew, make the changes, take a last look, and roll back if that was asked for.

use std::collections::{BTreeSet, HashSet};

use super::patience::Patience;
use super::{Account, Cloud, Leftover, Rollback, Run, Step, Survey};
use crate::model::{Kind, Stack, Status};
use crate::plan::{self, Aim, Bindings, Conflict, Plan, Work};

impl Cloud<'_> {
    /// What to plan an apply on. Another run, perhaps a killed one, may have left operations going.
    pub fn survey_for_apply(&self, stack: &Stack) -> Survey {
        let names: HashSet<_> = stack.resources.iter().map(|it| (it.key.kind, it.name.as_str())).collect();
        self.survey_at_rest(&stack.identity, &names, || self.survey_in_full(stack), Status::is_in_motion)
    }
}

impl Run<'_> {
    /// `plan` has no conflicts, nothing unsettled and nothing unsupported.
    pub fn apply(&self, stack: &Stack, plan: &Plan) -> Account {
        let mut account = Account { steps: self.renew_all(plan), ..Account::default() };
        account.steps.extend(self.execute(&plan.changes, &plan.bindings));
        if !account.steps.is_empty() {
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
            teardown = self.tear_down(Aim::Rollback { operation: self.operation, replaced }, &account.created());
        }
        let is_done = teardown.is_done() && !self.cloud.is_interrupted();
        account.settle_by(&teardown);
        account.rollback = Some(if is_done { Rollback::Done } else { Rollback::Unfinished });
        account.steps.extend(teardown.steps);
        account.leftovers.extend(teardown.leftovers);
        account.kept = teardown.kept;
    }

    /// Promise 3, and a check that nothing went missing while the steps ran.
    fn take_last_look(&self, stack: &Stack, plan: &Plan, account: &mut Account) {
        let kinds: Vec<Kind> = stack.keys().map(|key| key.kind).collect::<BTreeSet<_>>().into_iter().collect();
        let cloud = Cloud { kinds: &kinds, ..self.cloud };
        let mut known = account.created();
        known.extend(plan.bindings.iter().map(|binding| (binding.key.kind, binding.id.clone())));
        let mut patience = Patience::before_acting(cloud, cloud.limits.settle);
        while !cloud.is_interrupted() {
            // What a delete has been tried on is either gone or reported already.
            let deletes = account.steps.iter().filter(|step| step.action == "delete");
            let tried: HashSet<_> = deletes.filter_map(|step| step.id.clone()).collect();
            known.retain(|(_, id)| !tried.contains(id));
            let mut survey = cloud.survey_including(&known);
            survey.objects.retain(|object| !tried.contains(&object.id));
            if !survey.gaps.is_empty() {
                return account.leftovers.extend((!cloud.is_interrupted()).then_some(Leftover::Unlisted(survey.gaps)));
            }
            let world = cloud.world(self.identity, &survey);
            let bindings = Bindings::new(stack, world);
            let surplus = plan::surplus(&bindings, world, self.operation);
            if !surplus.is_empty() {
                surplus.iter().for_each(|it| cloud.progress.note(&format!("{} has a twin, which wins", it.resource)));
                account.steps.extend(self.execute(&surplus, &[]));
                continue;
            }
            // The run that made a twin deletes it, if it is still alive.
            let is_awaited = bindings.twins.iter().any(|(_, twin)| account.is_done() || self.has_made(twin));
            if !is_awaited || !patience.pause() {
                return account.leftovers.extend(flaws(stack, &bindings, account.is_done()));
            }
        }
    }
}

fn flaws(stack: &Stack, bindings: &Bindings<'_>, should_be_whole: bool) -> Vec<Leftover> {
    let is_there = |key| bindings.live.get(key).is_some_and(|object| object.status != Status::Failed);
    let missing = stack.resources.iter().filter(|resource| should_be_whole && !is_there(&resource.key));
    let in_use = bindings.conflicts.iter().filter(|conflict| matches!(conflict, Conflict::TwinsInUse { .. }));
    missing
        .map(|resource| Leftover::Missing(resource.key.clone()))
        .chain(bindings.twins.iter().map(|(key, twin)| Leftover::Twin(key.clone(), twin.id.clone())))
        .chain(in_use.cloned().map(Leftover::Conflict))
        .collect()
}
