//! One call of the simulated tool: its folder, how it names objects, and how it starts and awaits operations.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::Simulator;
use super::cloud::{Cloud, Stale, text};
use super::command_line::CommandLine;
use super::error::{Code, Error};
use super::fault::Fault;
use super::kinds::Kind;
use super::mishaps::Mishaps;
use super::operation::{Ending, Operation, Parts};
use super::quota;
use super::settings::Settings;

/// What the simulated profile would supply.
pub const DEFAULT_FOLDER: &str = "b1gsimulatedfolder01";
const DEFAULT_ZONE: &str = "ru-central1-a";
pub const ZONES: &[&str] = &["ru-central1-a", "ru-central1-b", "ru-central1-d", "ru-central1-e"];

pub struct Session<'a> {
    pub line: &'a CommandLine,
    /// The word after the verb.
    pub positional: Option<&'a str>,
    pub settings: &'a Settings,
    pub mishaps: Mishaps<'a>,
    /// For standard error.
    pub progress: RefCell<String>,
    simulator: Simulator<'a>,
}

/// What an accepted mutation still has to do.
pub struct Pending {
    pub verb: &'static str,
    pub target: String,
    pub real_seconds: f64,
    /// The target's status meanwhile, and afterwards.
    pub statuses: Option<(&'static str, &'static str)>,
    pub parts: Option<Parts>,
}

impl Pending {
    pub fn new(verb: &'static str, target: String, real_seconds: f64) -> Self {
        Self { verb, target, real_seconds, statuses: None, parts: None }
    }
}

impl Simulator<'_> {
    pub(super) fn read(self) -> Result<Arc<Cloud>, Error> {
        Ok(self.store.read(self.caller.now())?)
    }

    pub(super) fn update<T>(self, change: impl FnOnce(&mut Cloud) -> Result<T, Error>) -> Result<T, Error> {
        self.store.update(|| self.caller.now(), change)
    }

    /// Lets time pass, at the scale of the settings.
    pub(super) fn pass(self, real_seconds: f64) -> Result<(), Error> {
        let duration = Duration::from_millis(self.settings.milliseconds(real_seconds).unsigned_abs());
        (duration.is_zero() || self.caller.sleep(duration)).then_some(()).ok_or(Error::Killed)
    }
}

impl<'a> Session<'a> {
    pub fn new(simulator: Simulator<'a>, line: &'a CommandLine, words: &[&'a str], mishaps: Mishaps<'a>) -> Self {
        let (positional, settings) = (words.get(3).copied(), simulator.settings);
        Self { line, positional, settings, mishaps, progress: RefCell::default(), simulator }
    }

    pub fn read(&self) -> Result<Arc<Cloud>, Error> {
        self.simulator.read()
    }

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
        let operation = self.simulator.update(|cloud| {
            let active = cloud.operations.iter().filter(|operation| !operation.done && operation.folder == folder);
            if active.count() >= self.settings.most_active_operations() {
                return Err(Error::too_many_operations());
            }
            let before = self.target(cloud, kind).and_then(|id| cloud.get(kind, &id).cloned()).ok();
            let pending = quota::within(self.settings, cloud, change)?;
            let before = before.filter(|body| body["id"] == pending.target);
            Ok(self.begin(cloud, kind, folder, pending, before))
        })?;
        self.mishaps.midway(Some(&operation.id))?;
        if self.line.switch("--async") { Ok(operation.view(kind)) } else { self.wait(&operation.id) }
    }

    fn begin(&self, cloud: &mut Cloud, kind: &Kind, folder: &str, pending: Pending, before: Option<Json>) -> Operation {
        let Pending { verb, target, real_seconds, statuses, parts } = pending;
        if let Some((meanwhile, _)) = statuses {
            cloud.edit(&target, |body| body["status"] = json!(meanwhile));
        }
        let created_at = cloud.now.as_millisecond();
        let finishes_at =
            created_at + self.mishaps.delay(Fault::Slow).unwrap_or(self.settings.milliseconds(real_seconds));
        if let Some(lag) = self.mishaps.delay(Fault::Lag) {
            let view = before.as_ref().map(|body| cloud.view(kind, body));
            cloud.stale.push(Stale { kind: kind.noun.to_owned(), id: target.clone(), view, until: finishes_at + lag });
        }
        let ending = self.mishaps.ending(verb, kind.can_be_wrecked && statuses.is_some());
        let operation = Operation {
            id: cloud.new_id(kind.id_prefix),
            folder: folder.to_owned(),
            kind: kind.noun.to_owned(),
            target,
            verb: verb.to_owned(),
            created_by: self.line.text("--impersonate-service-account-id").map(str::to_owned),
            created_at,
            finishes_at,
            final_status: statuses.map(|(_, afterwards)| afterwards.to_owned()),
            done: false,
            response: Json::Null,
            before: before.filter(|_| !matches!(ending, Ending::Well)),
            ending,
            parts,
        };
        cloud.operations.push(operation.clone());
        operation
    }

    /// Gives the resource, or nothing after a delete.
    pub fn wait(&self, id: &str) -> Result<Json, Error> {
        loop {
            let cloud = self.read()?;
            let lost = |_| Error::lost_poll(id, Code::NotFound, format!("Operation {id} not found"));
            let (operation, _) = cloud.operation(id).map_err(lost)?;
            if operation.done {
                let seconds = operation.finishes_at.saturating_sub(operation.created_at) / 1000;
                self.progress.replace(format!("done ({seconds}s)\n"));
                return operation.error().map_or_else(|| Ok(operation.response.clone()), Err);
            }
            let rest = Duration::from_millis(operation.finishes_at.abs_diff(cloud.now.as_millisecond()));
            drop(cloud);
            if !self.simulator.caller.sleep(rest) {
                return Err(Error::Killed);
            }
        }
    }
}
