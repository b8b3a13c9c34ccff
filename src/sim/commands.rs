//! Finds the command that a command line names.

use serde_json::{Value as Json, json};

use super::command_line::CommandLine;
use super::error::Error;
use super::session::{self, DEFAULT_FOLDER, Session};
use super::settings::Settings;
use super::{kinds, store, verbs};

const VERSION: &str = "Yandex Cloud CLI 1.21.0 (simulated by earmark)";

pub fn run(line: &CommandLine) -> Result<Json, Error> {
    let mut words: Vec<_> = line.words.iter().map(String::as_str).collect();
    if words.get(1) == Some(&"v0") {
        words.remove(1);
    }
    let session = Session { line, positional: words.get(3).copied(), settings: Settings::from_environment()? };
    let unknown = || Error::usage(format!("Unknown command '{}'", words.join(" ")));
    let plain = |result: Result<Json, Error>| line.allow_only(&[]).and(result);
    match words[..] {
        _ if line.switch("--version") => Ok(json!(VERSION)),
        _ if line.switch("--help") || words.is_empty() => Ok(json!(help())),
        ["version"] => plain(Ok(json!(VERSION))),
        ["config", "get", "folder-id"] => plain(Ok(json!(DEFAULT_FOLDER))),
        ["operation", "get", id] => {
            plain(session::find_operation(&store::read()?, id).map(|(operation, kind)| operation.view(kind)))
        }
        ["operation", "wait", id] => {
            line.allow_only(&[])?;
            session::find_operation(&store::read()?, id)?;
            session::wait(id)
        }
        ["resource-manager", "folder", "get"] | ["resource-manager", "folder", "get", _] => {
            line.allow_only(&[&["--id"]])?;
            let id = session.existing_folder(line.text("--id").or(session.positional).unwrap_or(DEFAULT_FOLDER))?;
            Ok(json!({ "id": id, "cloud_id": "b1gsimulatedcloud001", "name": "simulated", "status": "ACTIVE" }))
        }
        [service, noun, verb] | [service, noun, verb, _] => {
            let kind = kinds::by_noun(noun).filter(|kind| kind.service == service).ok_or_else(unknown)?;
            let (_, run) =
                verbs::COMMON.iter().chain(kind.verbs).find(|(name, _)| *name == verb).ok_or_else(unknown)?;
            run(&session, kind)
        }
        _ => Err(unknown()),
    }
}

fn help() -> String {
    let mut lines = vec![format!("{VERSION}\n\nCommands:")];
    for kind in kinds::ALL {
        let verbs: Vec<_> = verbs::COMMON.iter().chain(kind.verbs).map(|(name, _)| *name).collect();
        lines.push(format!("  {} {} {}", kind.service, kind.noun, verbs.join("|")));
    }
    lines.push("  operation get|wait\n  resource-manager folder get\n  config get folder-id".to_owned());
    lines.join("\n")
}
