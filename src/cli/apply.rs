use std::borrow::Cow;

use super::args::{Apply, Variables};
use super::connection::{Connection, new_operation_id};
use super::console::Console;
use super::destroy;
use super::failure::{Exit, Failure};
use crate::exec::{Rollback, Run};
use crate::model::Key;
use crate::plan;
use crate::report::text::shell_command;
use crate::report::{Job, PlanReport, RunReport, outputs};
use crate::stack::{self, ENVIRONMENT_PREFIX, Header};

pub fn run(arguments: &Apply, console: &Console) -> Result<Exit, Failure> {
    let (header, stack) = console.accept(stack::load(&arguments.file, &arguments.variables.inputs()))?;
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
        let command = connection.command_line(&["apply", &arguments.file.to_string_lossy()], &switches);
        command + &variable_flags(&arguments.variables, &header)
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
    console.warn(&outputs::complaints(&account.outputs));
    Ok(report.verdict().into())
}

/// As they were given. In a secret's place stands a demand for it, on which a shell stops.
fn variable_flags(variables: &Variables, header: &Header) -> String {
    let flag = |name: &str, value: Cow<'_, str>| format!(" {name} {}", shell_command(&[value.into_owned()]));
    let files = variables.var_file.iter().map(|path| flag("--var-file", path.to_string_lossy()));
    let assignments = variables.var.iter().map(|assignment| {
        let assignment = assignment.to_string_lossy();
        match header.secrets.iter().find(|name| assignment.split('=').next().map(str::trim) == Some(name)) {
            Some(name) => format!(" --var \"{name}=${{{ENVIRONMENT_PREFIX}{name}:?}}\""),
            None => flag("--var", assignment),
        }
    });
    files.chain(assignments).collect()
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
