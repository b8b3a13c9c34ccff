use std::collections::BTreeSet;
use std::io::{self, IsTerminal};

use super::args::{EnvSyntax, Output};
use super::connection::Connection;
use super::console::Console;
use super::failure::{Exit, Failure};
use super::fitting;
use super::options::Format;
use crate::model::{LiveOutput, OutputValue, Stack};
use crate::plan::Bindings;
use crate::report::outputs::{self, OutputReport};
use crate::report::{Complaint, env_file, text};
use crate::stack;

pub fn run(arguments: &Output, console: &Console) -> Result<Exit, Failure> {
    if arguments.env.is_some() && console.options.format != Format::Table {
        return Err(Failure::EnvWithFormat);
    }
    let inputs = fitting::inputs(&arguments.variables, console).without_need_of_secrets();
    let (header, mut stack) = console.accept(stack::load_for_outputs(&arguments.file, &inputs))?;
    arguments.name.iter().try_for_each(|name| keep_only(name, &mut stack))?;
    let mut connection = Connection::open_for(console, &header, &stack)?;
    fitting::for_finding(&connection, &mut stack)?;
    let declared: BTreeSet<_> = stack.keys().map(|key| key.kind).collect();
    connection.place.kinds.retain(|kind| declared.contains(kind));
    let cloud = connection.cloud();
    let (survey, place) = connection.accept(cloud.survey(), &stack)?;
    let bindings = Bindings::new(&stack, cloud.world(&stack.identity, &survey));
    let live = stack.read_outputs(|key| Some(bindings.live.get(key)?.known_facts()));
    console.warn(&bindings.conflicts.iter().map(Complaint::from).collect::<Vec<_>>());

    // An address that is switched off is an answer, unless it is the very thing that was asked for.
    let is_failure =
        |it: &LiveOutput| arguments.name.is_some() || matches!(it.value, Ok(OutputValue::Missing(_)) | Err(_));
    let (failures, others): (Vec<_>, Vec<_>) = live.iter().cloned().partition(is_failure);
    let mut errors = outputs::complaints(&failures);
    console.warn(&outputs::complaints(&others));
    if arguments.env.is_none() && (arguments.name.is_none() || console.options.format != Format::Table) {
        console.finish(&OutputReport { identity: &stack.identity, place: &place, outputs: &live }, &errors);
    } else {
        let mut lines = String::new();
        for output in &live {
            match print(output, arguments.env) {
                Ok(line) => lines += &line,
                Err(complaint) if outputs::is_secret(output) && !is_failure(output) => console.warn(&[complaint]),
                Err(complaint) => errors.push(complaint),
            }
        }
        // A script must not go on with half of what it asked for.
        if errors.is_empty() {
            write(&lines, console);
        }
        console.complain(&errors);
    }
    Ok(if errors.is_empty() { Exit::Done } else { Exit::Failed })
}

fn keep_only(name: &str, stack: &mut Stack) -> Result<(), Failure> {
    let known = stack.outputs.iter().map(|output| output.name.clone()).collect();
    stack.outputs.retain(|output| output.name.eq_ignore_ascii_case(name.trim()));
    if stack.outputs.is_empty() { Err(Failure::NoSuchOutput { name: name.to_owned(), known }) } else { Ok(()) }
}

/// An output without a value is empty, so that it replaces what an earlier call had set.
fn print(output: &LiveOutput, syntax: Option<EnvSyntax>) -> Result<String, Complaint> {
    let (name, variable, value) =
        (&output.name, &outputs::variable(output), &outputs::text(output).unwrap_or_default());
    match syntax {
        _ if outputs::is_secret(output) => {
            let complaint = Complaint::new(format!("the output `{name}` derives from a secret, and is never printed"));
            Err(complaint.hint(format!("`earmark run` hands it to its command, as {variable}")))
        }
        None => Ok(if value.ends_with('\n') { value.clone() } else { format!("{value}\n") }),
        Some(EnvSyntax::Shell) => Ok(env_file::shell(variable, value)),
        Some(EnvSyntax::Github) => Ok(env_file::github(variable, value)),
        Some(EnvSyntax::Dotenv) => env_file::dotenv(variable, value).ok_or_else(|| {
            Complaint::new(format!("the output `{name}` has several lines, which a dotenv file cannot hold"))
                .hint("make it one line, as with `| b64encode` or `| tojson`")
        }),
    }
}

/// A program gets it byte for byte, and a terminal gets no control character.
fn write(lines: &str, console: &Console) {
    if io::stdout().is_terminal() {
        console.write_out(lines.lines().map(|line| text::clean(line) + "\n").collect::<String>().as_bytes());
    } else {
        console.write_out(lines.as_bytes());
    }
}
