use super::args::Validate;
use super::console::Console;
use super::failure::Exit;
use super::fitting;
use crate::report::Validation;
use crate::stack;

pub fn run(arguments: &Validate, console: &Console) -> Exit {
    let inputs = fitting::inputs(&arguments.variables, console).shared_by(arguments.files.len());
    let findings: Vec<_> = arguments.files.iter().map(|path| stack::load(path, &inputs).1).collect();
    let report = Validation(&findings);
    console.progress.print(&report.excerpts());
    console.finish(&report, &[]);
    if report.is_valid() { Exit::Done } else { Exit::Usage }
}
