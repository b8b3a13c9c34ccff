//! Apply, destroy and reap, wired as the command line wires them, with every consent given.

use std::time::Duration;

use earmark::driver::Driver;
use earmark::driver::yandex::{Yandex, Yc};
use earmark::exec::{Account, Cloud, Limits, Permits, Run, Verdict};
use earmark::model::Stack;
use earmark::plan::{Aim, Plan};

use crate::actor::Actor;
use crate::bystanders::FOLDER;

/// The defaults, but one call at a time, so that a seed gives one order.
const LIMITS: Limits = Limits { parallelism: 1, timeout: Duration::from_secs(600), settle: Duration::from_secs(60) };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Apply { rollback: bool },
    Destroy,
    Reap,
}

pub struct Ran {
    pub operation: String,
    /// `None` where it refused before any step.
    pub account: Option<Account>,
    pub refusal: Option<String>,
    /// `None` where it was killed, and said nothing.
    pub verdict: Option<Verdict>,
}

fn connected<T>(actor: &Actor, work: impl FnOnce(Cloud<'_>) -> T) -> T {
    actor.live(|| {
        let driver = &Yandex::connect(Yc::new(Box::new(actor.clone()), None), Some(FOLDER.to_owned()), LIMITS.timeout);
        let driver = driver.as_ref().unwrap();
        let kinds = &driver.capabilities().iter().map(|capability| capability.kind).collect::<Vec<_>>();
        let reads = &Permits::new(LIMITS.reads_at_once());
        work(Cloud {
            driver,
            kinds,
            limits: LIMITS,
            reads,
            clock: actor,
            interrupt: &actor.interrupt,
            progress: actor,
            journal: None,
        })
    })
}

pub fn plan(actor: &Actor, stack: &Stack) -> Plan {
    connected(actor, |cloud| cloud.plan(stack, &cloud.survey_in_full(stack)))
}

pub fn run(actor: &Actor, command: Command, stack: &Stack, operation: String) -> Ran {
    let account = connected(actor, |cloud| {
        let tear_down = |aim| Ok(Run::new(cloud, &stack.identity, &operation, None).tear_down(aim, &[]));
        match command {
            Command::Apply { rollback } => apply(cloud, stack, &operation, rollback),
            Command::Destroy => tear_down(Aim::Destroy { keep_protected: false }),
            Command::Reap => tear_down(Aim::Reap),
        }
    });
    let verdict = account.as_ref().map_or(Verdict::Failed, |account| account.verdict(actor.interrupt.signal()));
    let verdict = Some(verdict).filter(|_| !actor.state().is_dead);
    actor.folder.log(format!("{command:?} ends {verdict:?}: {:?}", account.as_ref().map(|it| &it.leftovers)));
    Ran { operation, refusal: account.as_ref().err().cloned(), account: account.ok(), verdict }
}

fn apply(cloud: Cloud<'_>, stack: &Stack, operation: &str, rollback: bool) -> Result<Account, String> {
    let survey = cloud.survey_for_apply(stack);
    let plan = cloud.plan(stack, &survey);
    if !(survey.gaps.is_empty() && plan.conflicts.is_empty() && plan.unsettled.is_empty()) {
        let conflicts: Vec<_> = plan.conflicts.iter().map(ToString::to_string).collect();
        return Err(format!("{:?}", (&survey.gaps, conflicts, &plan.unsettled)));
    }
    let run = Run::new(cloud, &stack.identity, operation, stack.ttl);
    let mut account = run.apply(stack, &plan);
    if rollback && !account.is_done() {
        run.roll_back(&plan, &mut account);
    }
    Ok(account)
}
