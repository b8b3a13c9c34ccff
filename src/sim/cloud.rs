//! All that the simulated cloud holds. An object is stored as the JSON that `yc` would print for it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::command_line::CommandLine;
use super::error::{Code, Error};
use super::kinds::{self, Kind};
use super::operation::Operation;

pub const FORMAT: u32 = 1;
/// Their product is one.
const SCRAMBLE: u64 = 0x9e37_79b9_7f4a_7c15;
const UNSCRAMBLE: u64 = 0xf1de_83e1_9937_733d;
const FINISHED_OPERATIONS_KEPT: usize = 200;

#[derive(Clone, Serialize, Deserialize)]
pub struct Cloud {
    format: u32,
    /// Counts the ids handed out.
    serial: u64,
    pub objects: Vec<Record>,
    pub operations: Vec<Operation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub delayed: Vec<Delayed>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stale: Vec<Stale>,
    #[serde(skip)]
    pub now: Timestamp,
}

/// A request that is still on its way.
#[derive(Clone, Serialize, Deserialize)]
pub struct Delayed {
    /// In Unix milliseconds, like every time here.
    pub lands_at: i64,
    pub line: CommandLine,
}

/// What listings go on showing of an object that has changed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stale {
    pub kind: String,
    pub id: String,
    /// `None` for an object that is new.
    pub view: Option<Json>,
    pub until: i64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    /// The kind's noun on the command line.
    pub kind: String,
    pub body: Json,
}

impl Default for Cloud {
    fn default() -> Self {
        Self {
            format: FORMAT,
            serial: 0,
            objects: Vec::new(),
            operations: Vec::new(),
            delayed: Vec::new(),
            stale: Vec::new(),
            now: Timestamp::UNIX_EPOCH,
        }
    }
}

/// The text of a JSON value, or nothing.
pub fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

/// A 64-bit integer, which is stored as text.
pub fn number(value: &Json) -> u64 {
    text(value).parse().unwrap_or_default()
}

/// The items of a JSON list, or none.
pub fn items(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Cloud {
    pub fn is_sound(&self) -> bool {
        self.format == FORMAT && self.objects.iter().all(|record| record.body["id"].is_string())
    }

    /// The same calls give the same ids, which keeps transcripts and tests stable.
    pub fn new_id(&mut self, prefix: &str) -> String {
        self.serial = self.serial.wrapping_add(1);
        format!("{prefix}{:017x}", self.serial.wrapping_mul(SCRAMBLE))
    }

    /// Whether it was ever given to an object here.
    pub fn has_issued(&self, id: &str) -> bool {
        let number = id.get(3..).and_then(|digits| u64::from_str_radix(digits, 16).ok());
        number.is_some_and(|number| number.wrapping_mul(UNSCRAMBLE) <= self.serial)
    }

    pub fn of_kind(&self, kind: &Kind) -> impl Iterator<Item = &Json> {
        self.of_noun(kind.noun)
    }

    pub fn of_noun(&self, noun: &'static str) -> impl Iterator<Item = &Json> {
        self.objects.iter().filter(move |record| record.kind == noun).map(|record| &record.body)
    }

    /// Access by id is global: it ignores the folder.
    pub fn get(&self, kind: &Kind, id: &str) -> Result<&Json, Error> {
        if id.len() != 20 || !id.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
            return Err(Code::InvalidArgument.says(format!("invalid {} id '{id}'", kind.title.to_lowercase())));
        }
        self.of_kind(kind).find(|body| body["id"] == id).ok_or_else(|| Code::NotFound.says((kind.not_found)(id)))
    }

    /// As [`Self::get`], for an object that a new operation is about to involve.
    pub fn get_idle(&self, kind: &Kind, id: &str) -> Result<&Json, Error> {
        match self.operations.iter().find(|it| !it.done && it.target == id && it.parts.is_none()) {
            Some(operation) => {
                Err(Code::FailedPrecondition.says(format!("Conflicting operation {} detected", operation.id)))
            }
            None => self.get(kind, id),
        }
    }

    /// An id that the simulator has never seen passes, so that a file which names real objects by id can be rehearsed.
    pub fn get_idle_if_known(&self, kind: &Kind, id: &str) -> Result<Option<&Json>, Error> {
        self.get(kind, id).ok().map(|_| self.get_idle(kind, id)).transpose()
    }

    pub fn operation(&self, id: &str) -> Result<(&Operation, &'static Kind), Error> {
        let operation = self.operations.iter().find(|operation| operation.id == id);
        let found = operation.and_then(|operation| Some((operation, kinds::by_noun(&operation.kind)?)));
        found.ok_or_else(|| Code::NotFound.says(format!("Operation {id} not found")))
    }

    pub fn edit(&mut self, id: &str, change: impl FnOnce(&mut Json)) {
        if let Some(record) = self.objects.iter_mut().find(|record| record.body["id"] == id) {
            change(&mut record.body);
        }
    }

    pub fn insert(&mut self, kind: &Kind, body: Json) {
        self.objects.push(Record { kind: kind.noun.to_owned(), body });
    }

    pub fn remove(&mut self, doomed: impl Fn(&Json) -> bool) {
        self.objects.retain(|record| !doomed(&record.body));
    }

    /// An object as `yc` prints it.
    pub fn view(&self, kind: &Kind, body: &Json) -> Json {
        let mut view = body.clone();
        (kind.present)(self, &mut view);
        omit_defaults(&mut view);
        view
    }

    /// No process runs between calls: whoever looks next finishes the operations whose time has come.
    pub fn catch_up(&mut self, now: Timestamp) {
        self.now = now;
        self.stale.retain(|stale| stale.until > now.as_millisecond());
        for position in 0..self.operations.len() {
            let operation = &self.operations[position];
            if !operation.done
                && operation.finishes_at <= self.now.as_millisecond()
                && let Some(kind) = kinds::by_noun(&operation.kind)
            {
                self.operations[position] = operation.clone().finish(kind, self);
            }
        }
        let finished = self.operations.iter().filter(|operation| operation.done).count();
        let mut surplus = 0..finished.saturating_sub(FINISHED_OPERATIONS_KEPT);
        self.operations.retain(|operation| !operation.done || surplus.next().is_none());
    }
}

/// Like any proto3 JSON, `yc` leaves out false, zero and empty fields, but keeps an empty message as `{}`.
fn omit_defaults(value: &mut Json) {
    match value {
        Json::Array(members) => members.iter_mut().for_each(omit_defaults),
        Json::Object(fields) => fields.retain(|name, field| match field {
            Json::Object(map) if matches!(name.as_str(), "labels" | "metadata") => !map.is_empty(),
            Json::Null | Json::Bool(false) => false,
            Json::String(text) => !(text.is_empty() || (text == "0" && name.ends_with("_port"))),
            Json::Array(members) if members.is_empty() => false,
            _ => {
                omit_defaults(field);
                true
            }
        }),
        _ => {}
    }
}
