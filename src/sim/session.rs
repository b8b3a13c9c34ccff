//! One call of the simulated tool: its folder, how it names objects, and how it starts and awaits operations.

use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::cloud::{Cloud, text};
use super::command_line::CommandLine;
use super::error::{Code, Error};
use super::kinds::{self, Kind};
use super::operation::Operation;
use super::settings::Settings;
use super::store;

/// What the simulated profile would supply.
pub const DEFAULT_FOLDER: &str = "b1gsimulatedfolder01";
const DEFAULT_ZONE: &str = "ru-central1-a";
const ZONES: &[&str] = &["ru-central1-a", "ru-central1-b", "ru-central1-d", "ru-central1-e"];

pub struct Session<'a> {
    pub line: &'a CommandLine,
    /// The word after the verb.
    pub positional: Option<&'a str>,
    pub settings: Settings,
}

/// What an accepted mutation still has to do.
pub struct Pending {
    pub verb: &'static str,
    pub target: String,
    pub real_seconds: f64,
    /// The target's status meanwhile, and afterwards.
    pub statuses: Option<(&'static str, &'static str)>,
}

impl Session<'_> {
    pub fn folder(&self) -> Result<&str, Error> {
        self.existing_folder(self.line.text("--folder-id").unwrap_or(DEFAULT_FOLDER))
    }

    pub fn existing_folder<'f>(&self, id: &'f str) -> Result<&'f str, Error> {
        if self.settings.has_folder(id) {
            Ok(id)
        } else {
            Err(Code::NotFound.says(format!("Folder with id {id} not found")))
        }
    }

    pub fn zone<'z>(&self, given: Option<&'z str>) -> Result<&'z str, Error> {
        let zone = given.unwrap_or(DEFAULT_ZONE);
        if ZONES.contains(&zone) { Ok(zone) } else { Err(Error::invalid("ZoneId", format!("unknown zone \"{zone}\""))) }
    }

    /// The id of the object that the command is about.
    pub fn target(&self, cloud: &Cloud, kind: &Kind) -> Result<String, Error> {
        let as_id = self.positional.filter(|word| cloud.get(kind, word).is_ok());
        self.resolve(cloud, kind, self.line.text("--id").or(as_id), self.line.text("--name").or(self.positional))
    }

    /// An id is taken as it is. A name is looked up in the folder.
    pub fn resolve(&self, cloud: &Cloud, kind: &Kind, id: Option<&str>, name: Option<&str>) -> Result<String, Error> {
        let (folder, title) = (self.folder()?, kind.title.to_lowercase());
        match (id, name) {
            (Some(id), _) => Ok(id.to_owned()),
            (None, Some(name)) => {
                let found = cloud.of_kind(kind).find(|body| body["folder_id"] == folder && body["name"] == name);
                let id = found.map(|body| text(&body["id"]).to_owned());
                id.ok_or_else(|| Error::local(format!("{title} with name \"{name}\" not found")))
            }
            (None, None) => Err(Error::run(format!("{title} id or name is required"))),
        }
    }

    /// Applies `change`, records its operation, and waits for that unless `--async` was given.
    pub fn mutate(
        &self,
        kind: &Kind,
        change: impl FnOnce(&mut Cloud) -> Result<Pending, Error>,
    ) -> Result<Json, Error> {
        let folder = self.folder()?;
        let operation = store::update(|cloud| {
            let active = cloud.operations.iter().filter(|operation| !operation.done && operation.folder == folder);
            if active.count() >= self.settings.most_active_operations() {
                return Err(
                    Code::ResourceExhausted.says("The limit on maximum number of active operations has exceeded")
                );
            }
            let Pending { verb, target, real_seconds, statuses } = change(cloud)?;
            if let Some((meanwhile, _)) = statuses {
                cloud.edit(&target, |body| body["status"] = json!(meanwhile));
            }
            let created_at = cloud.now.as_millisecond();
            let operation = Operation {
                id: cloud.new_id(kind.id_prefix),
                folder: folder.to_owned(),
                kind: kind.noun.to_owned(),
                target,
                verb: verb.to_owned(),
                created_at,
                finishes_at: created_at + self.settings.milliseconds(real_seconds),
                final_status: statuses.map(|(_, afterwards)| afterwards.to_owned()),
                done: false,
                response: Json::Null,
            };
            cloud.operations.push(operation.clone());
            Ok(operation)
        })?;
        if self.line.switch("--async") { Ok(operation.view(kind)) } else { wait(&operation.id) }
    }
}

pub fn find_operation<'c>(cloud: &'c Cloud, id: &str) -> Result<(&'c Operation, &'static Kind), Error> {
    let operation = cloud.operations.iter().find(|operation| operation.id == id);
    let found = operation.and_then(|operation| Some((operation, kinds::by_noun(&operation.kind)?)));
    found.ok_or_else(|| Code::NotFound.says(format!("Operation {id} not found")))
}

/// Gives the resource, or nothing after a delete.
pub fn wait(id: &str) -> Result<Json, Error> {
    loop {
        let cloud = store::read()?;
        let lost = |_| {
            Error::local(format!(
                "operation (id={id}) poll fail: rpc error: code = NotFound desc = Operation {id} not found"
            ))
        };
        let (operation, _) = find_operation(&cloud, id).map_err(lost)?;
        if operation.done {
            let _ =
                writeln!(io::stderr(), "done ({}s)", operation.finishes_at.saturating_sub(operation.created_at) / 1000);
            return Ok(operation.response.clone());
        }
        thread::sleep(Duration::from_millis(operation.finishes_at.abs_diff(cloud.now.as_millisecond())));
    }
}
