use super::args::Status;
use super::connection::Connection;
use super::console::Console;
use super::failure::{Exit, Failure};
use super::fitting;
use crate::plan::Bindings;
use crate::report::{Complaint, StatusReport};
use crate::stack;

pub fn run(arguments: &Status, console: &Console) -> Result<Exit, Failure> {
    let (header, mut stack) = console.accept(stack::load(
        &arguments.file,
        &fitting::inputs(&arguments.variables, console).without_need_of_secrets(),
    ))?;
    let connection = Connection::open_for(console, &header, &stack)?;
    fitting::for_finding(&connection, &mut stack)?;
    let cloud = connection.cloud();
    let (survey, place) = connection.accept(cloud.survey(), &stack)?;
    let bindings = Bindings::new(&stack, cloud.world(&stack.identity, &survey));

    console.finish(&StatusReport { stack: &stack, place: &place, bindings: &bindings }, &[]);
    console.warn(&bindings.conflicts.iter().map(Complaint::from).collect::<Vec<_>>());
    Ok(Exit::Done)
}
