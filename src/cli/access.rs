//! `access`: who holds which role on the scope.

use super::connection::{Connection, choose_provider, choose_services};
use super::console::Console;
use super::failure::{Exit, Failure};
use crate::report::AccessReport;

pub fn run(console: &Console) -> Result<Exit, Failure> {
    // Roles are on the scope, so they can be read even where no kind is searched.
    let provider = choose_provider(console, None)?;
    let scope = provider.choose_scope(console.options.scope.clone())?;
    let connection = Connection::to(console, &provider, scope, choose_services(console, &provider))?;
    let report = AccessReport { place: &connection.place, holders: &connection.cloud().access() };
    console.finish(&report, &report.errors());
    console.warn(&report.warnings());
    Ok(if report.is_complete() { Exit::Done } else { Exit::Failed })
}
