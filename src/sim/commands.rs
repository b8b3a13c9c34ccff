//! Finds the command that a command line names, runs it, and prints its result.

use serde_json::{Value as Json, json};

use super::command_line::CommandLine;
use super::error::{Code, Error};
use super::kinds::{self, Kind, Verb};
use super::mishaps::Mishaps;
use super::reading::Reading;
use super::session::{DEFAULT_FOLDER, Session, ZONES};
use super::{Reply, Simulator, fault, verbs};

const VERSION: &str = "Yandex Cloud CLI 1.21.0 (simulated by earmark)";
const NOTICE: &str = "There is a new yc version '1.34.0' available. Current version: '1.21.0'.\n";
const ROUND_TRIP_SECONDS: f64 = 0.4;

pub fn verbs(kind: &Kind) -> impl Iterator<Item = &Verb> {
    verbs::COMMON.iter().filter(|_| kind.is_stored).chain(kind.verbs)
}

pub fn run(simulator: Simulator<'_>, line: &CommandLine) -> Result<Reply, Error> {
    let settings = simulator.settings;
    let words = words(simulator, line)?;
    let Some((noun, verb)) = cloud_call(&words) else {
        let result = dispatch(&Session::new(simulator, line, &words, Mishaps::none(simulator)), &words)?;
        return Ok(Reply { code: Some(0), stdout: render(result, line)?, stderr: String::new() });
    };
    land_delayed_requests(simulator)?;
    let session = Session::new(simulator, line, &words, Mishaps::draw(simulator, noun, verb)?);
    session.mishaps.at_the_start()?;
    let result = if fault::is_change(verb) {
        session.mishaps.delay_request(line)?;
        let result = dispatch(&session, &words);
        // An operation's time includes the way there and back, and a refusal has no operation.
        simulator.pass(if matches!(result, Err(Error::Rpc(..))) { ROUND_TRIP_SECONDS } else { 0.0 }).and(result)
    } else {
        session.mishaps.midway(None)?;
        simulator.pass(ROUND_TRIP_SECONDS / 2.0)?;
        let result = dispatch(&session, &words);
        simulator.pass(ROUND_TRIP_SECONDS / 2.0).and(result)
    };
    let mut result = result.map_err(|error| match error {
        Error::Rpc(Code::NotFound, _) if settings.reads(Reading::BareNotFound) => Code::NotFound.says("Not found"),
        error => error,
    })?;
    if result.is_null() && settings.reads(Reading::DeletePrintsBraces) {
        result = json!({});
    }
    if settings.reads(Reading::ReversedLists) {
        reverse_lists(&mut result);
    }
    let mut stdout = session.mishaps.at_the_end(render(result, line)?)?;
    stdout.extend(settings.reads(Reading::NoticeOnStdout).then_some(NOTICE));
    Ok(Reply { code: Some(0), stdout, stderr: session.progress.take() })
}

fn words<'l>(simulator: Simulator<'_>, line: &'l CommandLine) -> Result<Vec<&'l str>, Error> {
    let mut words: Vec<_> = line.words.iter().map(String::as_str).collect();
    if words.get(1) == Some(&"v0") {
        if simulator.settings.reads(Reading::NoV0) || words[0] == "resource-manager" {
            return Err(Error::unknown_command(&words));
        }
        words.remove(1);
    }
    Ok(words)
}

/// The noun and the verb, where the command is about the cloud's objects.
fn cloud_call<'w>(words: &[&'w str]) -> Option<(&'w str, &'w str)> {
    match *words {
        ["operation", verb, ..] => Some(("operation", verb)),
        [_, noun, verb, ..] => kinds::by_noun(noun).map(|_| (noun, verb)),
        _ => None,
    }
}

/// No process runs between calls, so whoever calls next delivers them. Nobody hears their answers.
fn land_delayed_requests(simulator: Simulator<'_>) -> Result<(), Error> {
    let cloud = simulator.read()?;
    let now = cloud.now.as_millisecond();
    if cloud.delayed.iter().all(|request| request.lands_at > now) {
        return Ok(());
    }
    let due: Vec<_> = simulator.update(|cloud| Ok(cloud.delayed.extract_if(.., |it| it.lands_at <= now).collect()))?;
    for line in due.iter().map(|request| &request.line) {
        let _ = words(simulator, line)
            .and_then(|words| dispatch(&Session::new(simulator, line, &words, Mishaps::none(simulator)), &words));
    }
    Ok(())
}

fn dispatch(session: &Session<'_>, words: &[&str]) -> Result<Json, Error> {
    let line = session.line;
    let unknown = || Error::unknown_command(words);
    match *words {
        _ if line.switch("--version") => Ok(json!(VERSION)),
        _ if line.switch("--help") || words.is_empty() => Ok(json!(help())),
        ["version"] => line.allow_only(&[]).map(|()| json!(VERSION)),
        ["config", "get", "folder-id"] => line.allow_only(&[]).map(|()| json!(DEFAULT_FOLDER)),
        ["operation", verb @ ("get" | "wait"), id] => {
            line.allow_only(&[])?;
            let cloud = session.read()?;
            let (operation, kind) = cloud.operation(id)?;
            let is_an_error = operation.done && session.settings.reads(Reading::FailedOperationIsAnError);
            match operation.error() {
                _ if verb == "wait" => session.wait(id),
                Some(error) if is_an_error => Err(error),
                _ => Ok(operation.view(kind)),
            }
        }
        ["resource-manager", "folder", "get"] | ["resource-manager", "folder", "get", _] => {
            line.allow_only(&[&["--id"]])?;
            let id = session.existing_folder(line.text("--id").or(session.positional).unwrap_or(DEFAULT_FOLDER))?;
            Ok(kinds::folder::view(id))
        }
        ["compute", "zone", "list"] => {
            line.allow_only(&[&["--limit"]])?;
            Ok(ZONES.iter().map(|id| json!({ "id": id, "region_id": "ru-central1", "status": "UP" })).collect())
        }
        ["compute", "image", "list"] if line.text("--folder-id") == Some("standard-images") => {
            line.allow_only(&[&["--limit"]])?;
            Ok(kinds::image::published().take(verbs::limit(session)?).collect())
        }
        [_, _, "list-operations", ..] if session.settings.reads(Reading::NoListOperations) => Err(unknown()),
        [service, noun, verb] | [service, noun, verb, _] => {
            let kind = kinds::by_noun(noun).filter(|kind| kind.service == service).ok_or_else(unknown)?;
            let (_, run) = verbs(kind).find(|(name, _)| *name == verb).ok_or_else(unknown)?;
            run(session, kind)
        }
        _ => Err(unknown()),
    }
}

fn render(result: Json, line: &CommandLine) -> Result<String, Error> {
    match (result, line.text("--format")) {
        (Json::Null, _) => Ok(String::new()),
        (Json::String(line), _) => Ok(line + "\n"),
        (result, Some("json")) => Ok(format!("{result:#}\n\n")),
        (result, _) => serde_saphyr::to_string(&result).map(|yaml| yaml + "\n").map_err(Error::local),
    }
}

fn reverse_lists(value: &mut Json) {
    match value {
        Json::Array(members) => {
            members.reverse();
            members.iter_mut().for_each(reverse_lists);
        }
        Json::Object(fields) => fields.values_mut().for_each(reverse_lists),
        _ => {}
    }
}

fn help() -> String {
    let mut lines = vec![format!("{VERSION}\n\nCommands:")];
    for kind in kinds::ALL {
        let verbs: Vec<_> = verbs(kind).map(|(name, _)| *name).collect();
        lines.push(format!("  {} {} {}", kind.service, kind.noun, verbs.join("|")));
    }
    lines.push(
        "  compute zone list\n  operation get|wait\n  resource-manager folder get\n  config get folder-id".to_owned(),
    );
    lines.join("\n")
}
