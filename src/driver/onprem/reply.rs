//! What `host.sh` prints. It counts only if it is there to its last line.

use std::collections::BTreeMap;
use std::net::IpAddr;

use super::record::{Held, Slot};

/// All that a host keeps, at one moment.
#[derive(Default)]
pub struct State {
    pub user: String,
    /// Its own end of the connection.
    pub ip: Option<IpAddr>,
    pub is_writable: bool,
    /// Those that are not free, each with its claim or with why that cannot be read.
    pub slots: BTreeMap<Slot, Result<Held, String>>,
}

impl State {
    pub fn is_free(&self, slot: Slot) -> bool {
        !self.slots.contains_key(&slot)
    }

    pub fn held(&self, slot: Slot) -> Option<&Held> {
        self.slots.get(&slot)?.as_ref().ok()
    }

    pub fn claim(&self, slot: Slot, id: &str) -> Option<&Held> {
        self.held(slot).filter(|held| held.id == id)
    }
}

pub enum Reply {
    /// After a change, with what the host said if that failed.
    Whole {
        failure: Option<String>,
        state: State,
    },
    /// The directory cannot be used.
    Unusable(String),
    Cut,
}

pub fn parse(mark: &str, output: &[u8]) -> Reply {
    let (mut state, mut failure) = (State::default(), Some(String::new()));
    let prefix = format!("{mark} ");
    for bytes in output.split(|byte| *byte == b'\n').filter_map(|line| line.strip_prefix(prefix.as_bytes())) {
        let line = String::from_utf8_lossy(bytes);
        match first_word(&line) {
            ("end", _) => return Reply::Whole { failure, state },
            ("unusable", why) => return Reply::Unusable(why.to_owned()),
            ("succeeded", _) => failure = None,
            ("failed", said) => failure = Some(said.trim().to_owned()),
            ("user", name) => state.user = name.to_owned(),
            ("connection", ends) => state.ip = ends.split(' ').nth(2).and_then(|ip| ip.parse().ok()),
            ("writable", _) => state.is_writable = true,
            (word @ ("record" | "damaged"), rest) => {
                let (name, rest) = first_word(rest);
                // A directory of another name, such as someone's backup, holds no claim.
                let Some(slot) = Slot::parse(name) else { continue };
                let (id, text) = first_word(rest);
                let held = match word {
                    "damaged" => Err(rest.to_owned()),
                    _ if str::from_utf8(bytes).is_err() => Err(format!("{id}/record.json is not UTF-8")),
                    _ => Held::parse(slot, id, text),
                };
                state.slots.insert(slot, held);
            }
            _ => return Reply::Cut,
        }
    }
    Reply::Cut
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}
