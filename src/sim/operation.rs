//! A mutation that the cloud has accepted. It finishes at its time, whether or not its caller is still there.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::cloud::{Cloud, Record, text};
use super::error::{Code, Error};
use super::kinds::{self, Kind};

const TYPE_PREFIX: &str = "type.googleapis.com/";
const CALLER: &str = "ajesimulateduser0001";

#[derive(Clone, Serialize, Deserialize)]
pub struct Operation {
    pub id: String,
    pub folder: String,
    pub kind: String,
    pub target: String,
    /// As in the API's message names: `Create`, `Stop`, `AttachDisk`.
    pub verb: String,
    /// `None` for the simulated user.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub created_by: Option<String>,
    /// In Unix milliseconds.
    pub created_at: i64,
    pub finishes_at: i64,
    /// The target's status afterwards.
    pub final_status: Option<String>,
    pub done: bool,
    /// The target as it was when the operation finished.
    pub response: Json,
    #[serde(default)]
    pub ending: Ending,
    /// The target beforehand, where the operation will not end well. A create has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Json>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parts: Option<Parts>,
}

/// A change to what is inside the target. It shows when the operation ends, and holds up no other.
#[derive(Clone, Serialize, Deserialize)]
pub struct Parts {
    pub removed: Vec<String>,
    /// How the ids start of all that goes, whatever is there by then.
    pub cleared: Vec<String>,
    pub added: Vec<Record>,
    pub metadata: Json,
    /// What the operation answers with, if that is not nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Json>,
}

impl Parts {
    fn apply(&self, cloud: &mut Cloud) {
        cloud.remove(|body| self.removed.iter().any(|id| body["id"] == *id));
        cloud.remove(|body| self.cleared.iter().any(|start| text(&body["id"]).starts_with(start)));
        for new in &self.added {
            if cloud.objects.iter().all(|old| old.body["id"] != new.body["id"]) {
                cloud.objects.push(new.clone());
            }
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub enum Ending {
    #[default]
    Well,
    /// It fails, and is undone.
    Failed(Failure),
    /// It fails, and leaves its target in ERROR.
    Wrecked(Failure),
    /// It claims success, and is undone.
    Ignored,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub code: Code,
    pub message: String,
}

impl Operation {
    pub fn finish(mut self, kind: &Kind, cloud: &mut Cloud) -> Self {
        if let Some(parts) = &self.parts {
            if matches!(self.ending, Ending::Well) && (!kind.is_stored || cloud.get(kind, &self.target).is_ok()) {
                parts.apply(cloud);
            }
            return Self { done: true, ..self };
        }
        let is_removed = match (&self.ending, self.before.take()) {
            (Ending::Well, _) => {
                self.final_status.iter().for_each(|it| cloud.edit(&self.target, |body| body["status"] = json!(it)));
                self.verb == "Delete"
            }
            (Ending::Wrecked(_), _) => {
                cloud.edit(&self.target, |body| body["status"] = json!("ERROR"));
                false
            }
            (_, Some(before)) => {
                cloud.edit(&self.target, |body| body.clone_from(&before));
                kinds::mend_loans(cloud, &before);
                false
            }
            (_, None) => true,
        };
        match cloud.get(kind, &self.target).cloned() {
            Ok(body) if is_removed => {
                cloud.remove(|other| other["id"] == body["id"]);
                (kind.take_along)(cloud, &body);
            }
            Ok(body) if self.verb != "Delete" => self.response = without_metadata(cloud.view(kind, &body)),
            _ => {}
        }
        Self { done: true, ..self }
    }

    fn failure(&self) -> Option<&Failure> {
        match &self.ending {
            Ending::Failed(failure) | Ending::Wrecked(failure) => Some(failure),
            Ending::Well | Ending::Ignored => None,
        }
    }

    /// As a caller that waits for it is told.
    pub fn error(&self) -> Option<Error> {
        let context = format!("operation (id={}) failed: ", self.id);
        self.failure().map(|failure| Error::Operation(context, failure.code, failure.message.clone()))
    }

    pub fn view(&self, kind: &Kind) -> Json {
        let package = format!("{TYPE_PREFIX}yandex.cloud.{}.v1", kind.service.replace('-', ""));
        let second_word = self.verb.match_indices(char::is_uppercase).nth(1).map(|(at, _)| at);
        let (action, object) = self.verb.split_at(second_word.unwrap_or(self.verb.len()));
        let mut view = json!({
            "id": self.id,
            "description": format!("{action} {}", if object.is_empty() { kind.title.to_lowercase() } else { words(object, ' ') }),
            "created_at": time(self.created_at),
            "created_by": self.created_by.as_deref().unwrap_or(CALLER),
            "modified_at": time(if self.done { self.finishes_at } else { self.created_at }),
            "metadata": {
                "@type": format!("{package}.{action}{}{object}Metadata", kind.message),
                format!("{}_id", words(kind.message, '_')): self.target,
            },
        });
        self.parts.iter().for_each(|parts| view["metadata"] = parts.metadata.clone());
        if self.done {
            view["done"] = json!(true);
        }
        // An error shows before `done` does, while the service undoes its work.
        if let Some(Failure { code, message }) = self.failure() {
            view["error"] = json!({ "code": *code as u8, "message": message });
            return view;
        }
        if self.done {
            let result = self.parts.as_ref().and_then(|parts| parts.result.clone());
            view["response"] =
                result.unwrap_or_else(|| json!({ "@type": format!("{TYPE_PREFIX}google.protobuf.Empty") }));
        }
        // A stop, like a delete, answers with nothing.
        if let Some(fields) = self.response.as_object().filter(|_| self.verb != "Stop") {
            view["response"]["@type"] = json!(format!("{package}.{}", kind.message));
            fields.iter().for_each(|(name, value)| view["response"][name] = value.clone());
        }
        view
    }
}

/// `dns_zone` for `DnsZone`.
fn words(message: &str, between: char) -> String {
    let words: String =
        message.chars().flat_map(|c| c.is_uppercase().then_some(between).into_iter().chain([c])).collect();
    words.trim_start_matches(between).to_ascii_lowercase()
}

/// As protobuf's JSON spells it: with three digits after the second, or none.
fn time(unix_milliseconds: i64) -> String {
    let digits = if unix_milliseconds % 1000 == 0 { 0 } else { 3 };
    format!("{:.digits$}", Timestamp::from_millisecond(unix_milliseconds).unwrap_or_default())
}

/// Only `get --full` shows an instance's metadata.
pub fn without_metadata(mut view: Json) -> Json {
    if let Some(fields) = view.as_object_mut() {
        fields.shift_remove("metadata");
    }
    view
}
