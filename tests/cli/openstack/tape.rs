//! A recording. Each change must come as it was recorded, and in that order. A read gets what the cloud said after the same
//! changes, so the number and order of reads is free.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::server::{Reply, Request};

/// Stands for the replaying server's own address.
pub const ORIGIN: &str = "http://recorded";
const NEXT_COMMAND: &str = "next command";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Entry {
    call: String,
    /// Of a change.
    #[serde(skip_serializing_if = "Option::is_none")]
    sent: Option<Json>,
    status: u16,
    reply: Json,
}

impl Entry {
    fn ends_a_state(&self) -> bool {
        self.sent.is_some() || self.call == NEXT_COMMAND
    }
}

pub struct Tape {
    path: PathBuf,
    entries: Vec<Entry>,
    /// Where the reads of the present state start.
    at: usize,
    /// How often each read has been answered in this state.
    served: HashMap<String, usize>,
    /// A run's id is random: for each recorded one, today's.
    runs: HashMap<String, String>,
}

/// JSON is kept as JSON, and an image, which is all zeros, by its length.
fn pack(body: &str) -> Json {
    match body.strip_prefix('\0') {
        Some(_) => Json::from(body.len()),
        None if body.is_empty() => Json::from(""),
        None => serde_json::from_str(body).unwrap_or_else(|_| body.into()),
    }
}

fn unpack(body: &Json) -> String {
    match body {
        Json::Number(length) => "\0".repeat(length.as_u64().unwrap() as usize),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn run_in(body: &str) -> Option<&str> {
    let after =
        [" op=", "earmark-operation\":\"", "earmark-operation="].iter().find_map(|lead| Some(body.split_once(lead)?.1));
    after?.get(..32)
}

impl Tape {
    pub fn blank(path: PathBuf) -> Self {
        Self { path, entries: Vec::new(), at: 0, served: HashMap::new(), runs: HashMap::new() }
    }

    pub fn load(path: PathBuf) -> Self {
        let text = std::fs::read_to_string(&path).unwrap();
        Self { entries: text.lines().map(|line| serde_json::from_str(line).unwrap()).collect(), ..Self::blank(path) }
    }

    pub fn save(&self) {
        let lines = self.entries.iter().map(|entry| serde_json::to_string(entry).unwrap() + "\n");
        std::fs::write(&self.path, lines.collect::<String>()).unwrap();
    }

    pub fn record(&mut self, request: &Request, reply: &Reply) {
        let call = format!("{} {}", request.method, request.path);
        let mut entry = Entry {
            call,
            sent: request.is_change().then(|| pack(&request.body)),
            status: reply.status,
            reply: pack(&reply.body),
        };
        entry.reply.pointer_mut("/server/adminPass").into_iter().for_each(|it| *it = "a-root-password".into());
        let last = self.entries.iter().rfind(|it| it.call == entry.call);
        let is_news =
            last.is_none_or(|last| !request.is_login() && (last.status, &last.reply) != (entry.status, &entry.reply));
        self.entries.extend((is_news || request.is_change()).then_some(entry));
    }

    pub fn record_next_command(&mut self) {
        self.entries.push(Entry { call: NEXT_COMMAND.to_owned(), ..Entry::default() });
    }

    fn end_of_state(&self) -> usize {
        self.entries[self.at..].iter().position(Entry::ends_a_state).map_or(self.entries.len(), |it| self.at + it)
    }

    /// The change that was recorded next, and has not come.
    pub fn outstanding(&self) -> Option<String> {
        self.entries.get(self.end_of_state()).filter(|it| it.sent.is_some()).map(|it| it.call.clone())
    }

    pub fn play_next_command(&mut self) {
        (self.at, self.served) = ((self.end_of_state() + 1).min(self.entries.len()), HashMap::new());
    }

    pub fn play(&mut self, request: &Request) -> Result<Reply, String> {
        let (call, end) = (format!("{} {}", request.method, request.path), self.end_of_state());
        let entry = if request.is_change() {
            let entry = self
                .entries
                .get(end)
                .filter(|it| it.call == call)
                .ok_or(format!("{call} came, not {:?}", self.outstanding()))?;
            let recorded = entry.sent.as_ref().map(unpack).unwrap_or_default();
            self.runs.extend(
                run_in(&recorded).zip(run_in(&request.body)).map(|(old, new)| (old.to_owned(), new.to_owned())),
            );
            if pack(&self.of_today(recorded.clone())) != pack(&request.body) {
                return Err(format!("{call} sent {}, not {recorded}", request.body));
            }
            (self.at, self.served) = (end + 1, HashMap::new());
            entry
        } else {
            let turn = *self.served.entry(call.clone()).and_modify(|count| *count += 1).or_default();
            let in_turn = self.entries[self.at..end].iter().filter(|it| it.call == call).nth(turn);
            in_turn
                .or(self.entries[..end].iter().rfind(|it| it.call == call))
                .ok_or(format!("{call} was never recorded"))?
        };
        Ok(Reply::new(entry.status, self.of_today(unpack(&entry.reply))))
    }

    fn of_today(&self, text: String) -> String {
        self.runs.iter().fold(text, |text, (old, new)| text.replace(old, new))
    }
}
