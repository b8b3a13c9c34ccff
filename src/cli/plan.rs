use super::args::Plan;
use super::connection::Connection;
use super::console::Console;
use super::failure::{Exit, Failure};
use crate::report::{Complaint, PlanReport};
use crate::{plan, stack};

pub fn run(arguments: &Plan, console: &Console) -> Result<Exit, Failure> {
    let (header, stack) = console.accept(stack::load(&arguments.file, &arguments.variables.inputs()))?;
    let connection = Connection::open_for(console, &header, &stack)?;
    let cloud = connection.cloud();
    let (survey, place) = connection.accept(cloud.survey_in_full(&stack), &stack)?;
    let plan = plan::converge(&stack, cloud.world(&stack.identity, &survey));

    let complaints: Vec<_> = plan.conflicts.iter().map(Complaint::from).collect();
    console.finish(&PlanReport { identity: &stack.identity, place: &place, plan: &plan, kept: &[] }, &complaints);
    Ok(if !complaints.is_empty() {
        Exit::Failed
    } else if arguments.check && !(plan.visible().next().is_none() && plan.unsettled.is_empty()) {
        Exit::Changes
    } else {
        Exit::Done
    })
}
