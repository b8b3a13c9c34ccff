use super::args::Apply;
use super::connection::{Connection, new_operation_id};
use super::console::Console;
use super::destroy;
use super::failure::{Exit, Failure};
use crate::exec::{Rollback, Run};
use crate::model::Key;
use crate::plan;
use crate::report::{Job, PlanReport, RunReport};
use crate::stack;

pub fn run(arguments: &Apply, console: &Console) -> Result<Exit, Failure> {
    let (header, stack) = console.accept(stack::load(&arguments.file))?;
    if arguments.yes {
        console.catch_signals()?;
    }
    let connection = Connection::open_for(console, &header, &stack)?;
    let (cloud, identity) = (connection.cloud(), &stack.identity);
    let (survey, place) = &connection.accept(cloud.survey_for_apply(&stack), &stack)?;
    let plan = plan::converge(&stack, cloud.world(identity, survey));
    let preview = PlanReport { identity, place, plan: &plan, kept: &[] };
    console.preview(&preview);
    approve(&preview, arguments, console)?;

    console.catch_signals()?;
    let operation = &new_operation_id()?;
    let run = Run::new(connection.cloud_in(place), identity, operation, stack.ttl);
    let mut account = run.apply(&stack, &plan);
    if arguments.rollback && !account.is_done() {
        run.roll_back(&plan, &mut account);
    }
    let switches = [
        ("--yes", arguments.yes),
        ("--allow-data-loss", arguments.allow_data_loss),
        ("--rollback", arguments.rollback),
    ];
    let began_empty = cloud.world(identity, survey).ours().next().is_none();
    let rerun = if account.rollback == Some(Rollback::Unfinished) && began_empty {
        // A later rollback would take what is left for an older part of the stack.
        let has_protected = stack.resources.iter().any(|resource| resource.protect);
        destroy::command_line(&connection, identity, &[("--yes", arguments.yes), ("--keep-protected", has_protected)])
    } else {
        connection.command_line(&["apply", &arguments.file.to_string_lossy()], &switches)
    };
    let report = RunReport {
        identity,
        place,
        operation,
        job: Job::Apply { expires_at: run.expires_at() },
        account: &account,
        signal: console.interrupt.signal(),
        rerun: Some(rerun),
    };
    console.finish_work(&report, &report.complaints());
    Ok(report.verdict().into())
}

/// Refuses a plan that cannot be carried out whole, whatever the user says.
pub fn check_feasible(plan: &plan::Plan) -> Result<(), Failure> {
    let live: Vec<_> = plan.unsupported().map(|change| (change.resource.clone(), change.fields.clone())).collect();
    if !plan.conflicts.is_empty() {
        Err(Failure::Conflicts(plan.conflicts.clone()))
    } else if !plan.unsettled.is_empty() {
        Err(Failure::Unsettled(plan.unsettled.clone()))
    } else if !live.is_empty() {
        Err(Failure::LiveChanges(live))
    } else {
        Ok(())
    }
}

/// The whole plan is approved or refused before its first change.
fn approve(preview: &PlanReport<'_>, arguments: &Apply, console: &Console) -> Result<(), Failure> {
    let plan = preview.plan;
    check_feasible(plan)?;
    let losses = plan.data_losses().filter(|_| !arguments.allow_data_loss);
    let losses: Vec<_> = losses.map(|change| change.resource.clone()).collect();
    if arguments.yes {
        if losses.is_empty() { Ok(()) } else { Err(Failure::DataLoss(losses)) }
    } else if plan.visible().next().is_none() {
        if plan.renewals.is_empty() { Ok(()) } else { console.ask(preview, "Renew the stack's expiry?") }
    } else if losses.is_empty() {
        console.ask(preview, "Make these changes?")
    } else {
        let names: Vec<_> = losses.iter().map(Key::to_string).collect();
        console.ask(preview, &format!("Make these changes, and lose {} for good?", names.join(", ")))
    }
}
