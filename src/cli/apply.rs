use super::args::Apply;
use super::connection::{Connection, new_operation_id};
use super::console::Console;
use super::failure::{Exit, Failure};
use crate::exec::Run;
use crate::model::{Key, Status};
use crate::plan::{self, Work};
use crate::report::{PlanReport, RunReport};
use crate::stack;

pub fn run(arguments: &Apply, console: &Console) -> Result<Exit, Failure> {
    let (header, stack) = console.accept(stack::load(&arguments.file))?;
    if arguments.yes {
        console.catch_signals()?;
    }
    let connection = Connection::open_for(console, &header, &stack)?;
    let (cloud, identity) = (connection.cloud(), &stack.identity);
    // Another run, perhaps a killed one, may have left operations going.
    let in_motion = |status: Status| !status.is_settled() && status != Status::Unknown;
    let survey = cloud.survey_patiently(identity, || cloud.survey_in_full(&stack), in_motion);
    let (survey, place) = &connection.accept(survey, &stack)?;
    let plan = plan::converge(&stack, cloud.world(identity, survey));
    let preview = PlanReport { identity, place, plan: &plan, kept: &[] };
    console.preview(&preview);
    approve(&preview, arguments, console)?;

    console.catch_signals()?;
    let operation = &new_operation_id()?;
    let steps = Run { cloud, identity, operation }.execute(&plan);
    let switches = [("--yes", arguments.yes), ("--allow-data-loss", arguments.allow_data_loss)];
    let report = RunReport {
        identity,
        place,
        operation,
        is_destroy: false,
        steps: &steps,
        leftovers: &[],
        kept: &[],
        signal: console.interrupt.signal(),
        rerun: connection.command_line(&["apply", &arguments.file.to_string_lossy()], &switches),
    };
    console.finish(&report, &report.complaints());
    Ok(report.verdict().into())
}

/// The whole plan is approved or refused before its first change.
fn approve(preview: &PlanReport<'_>, arguments: &Apply, console: &Console) -> Result<(), Failure> {
    let plan = preview.plan;
    let live = plan.changes.iter().filter(|change| matches!(change.work, Work::Update { .. } | Work::Replace { .. }));
    let live: Vec<_> = live.map(|change| (change.resource.clone(), change.fields.clone())).collect();
    let losses = plan.data_losses().filter(|_| !arguments.allow_data_loss);
    let losses: Vec<_> = losses.map(|change| change.resource.clone()).collect();
    if !plan.conflicts.is_empty() {
        Err(Failure::Conflicts(plan.conflicts.clone()))
    } else if !plan.unsettled.is_empty() {
        Err(Failure::Unsettled(plan.unsettled.clone()))
    } else if !live.is_empty() {
        Err(Failure::LiveChanges(live))
    } else if plan.changes.is_empty() {
        Ok(())
    } else if arguments.yes {
        if losses.is_empty() { Ok(()) } else { Err(Failure::DataLoss(losses)) }
    } else if losses.is_empty() {
        console.ask(preview, "Make these changes?")
    } else {
        let names: Vec<_> = losses.iter().map(Key::to_string).collect();
        console.ask(preview, &format!("Make these changes, and lose {} for good?", names.join(", ")))
    }
}
