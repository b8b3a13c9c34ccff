//! A simulated `yc`, written from Yandex's documentation.
//!
//! It shares no code with the rest of earmark, since sharing the driver's types would hide the driver's mistakes.

mod cloud;
mod command_line;
mod commands;
mod error;
mod kinds;
mod operation;
mod session;
mod settings;
mod store;
mod verbs;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::Value as Json;

use self::command_line::CommandLine;
use self::error::Error;
pub use self::store::{StoreError, reset};

/// Runs one `yc` command line.
pub fn yc(arguments: &[OsString]) -> ExitCode {
    let printed = CommandLine::parse(arguments).and_then(|line| render(commands::run(&line)?, line.text("--format")));
    match printed {
        Ok(text) if io::stdout().write_all(text.as_bytes()).is_ok() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            let _ = io::stderr().write_all(error.render().as_bytes());
            ExitCode::FAILURE
        }
    }
}

fn render(result: Json, format: Option<&str>) -> Result<String, Error> {
    match (result, format) {
        (Json::Null, _) => Ok(String::new()),
        (Json::String(line), _) => Ok(line + "\n"),
        (result, Some("json")) => Ok(format!("{result:#}\n\n")),
        (result, _) => serde_saphyr::to_string(&result).map(|yaml| yaml + "\n").map_err(Error::local),
    }
}
