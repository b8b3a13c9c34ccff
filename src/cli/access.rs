//! `access`: who holds which role on the scope.

use super::connection::Connection;
use super::console::Console;
use super::failure::{Exit, Failure};
use crate::report::AccessReport;

pub fn run(console: &Console) -> Result<Exit, Failure> {
    let connection = Connection::open(console, None)?;
    let report = AccessReport { place: &connection.place, holders: &connection.cloud().access() };
    console.finish(&report, &report.errors());
    console.warn(&report.warnings());
    Ok(if report.is_complete() { Exit::Done } else { Exit::Failed })
}
