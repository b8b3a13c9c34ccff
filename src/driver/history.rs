//! What a cloud remembers of the changes to one object.

use std::collections::HashSet;

use jiff::Timestamp;

use super::CloudError;

#[derive(Clone)]
pub struct Event {
    /// Unique in the scope, and the same each time that the event is read.
    pub key: String,
    /// What the cloud calls the operation or the request.
    pub operation: Option<String>,
    /// The id of the object that it is about, where a history may hold those of others too.
    pub subject: Option<String>,
    pub started_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    /// The id of a user or an account.
    pub who: Option<String>,
    pub who_name: Option<String>,
    pub what: String,
    pub deletes: bool,
    pub state: EventState,
    /// One that still runs may have it already.
    pub error: Option<String>,
    pub source: Evidence,
}

impl Event {
    /// One that is done, with all else unknown.
    pub fn new(key: String, started_at: Timestamp, what: impl Into<String>, source: Evidence) -> Self {
        Self {
            key,
            operation: None,
            subject: None,
            started_at,
            ended_at: None,
            who: None,
            who_name: None,
            what: what.into(),
            deletes: false,
            state: EventState::Done,
            error: None,
            source,
        }
    }

    pub fn is_running(&self) -> bool {
        self.state == EventState::Running
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EventState {
    /// The cloud has recorded no end.
    Running,
    Done,
    Failed,
}

impl EventState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed => "failed",
        }
    }
}

/// How an event is known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// The cloud keeps a record of it.
    History,
    /// It follows from the object's own times and status.
    Object,
    /// earmark saw the object go.
    Watch,
}

impl Evidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::History => "history",
            Self::Object => "object",
            Self::Watch => "watch",
        }
    }
}

/// What the reader of a history has or does not want, so that a driver can spare calls.
pub struct Recall<'a> {
    pub since: Option<Timestamp>,
    /// The keys of events whose end is known.
    pub ended: &'a HashSet<String>,
    /// Those of this object that ran when last seen. They may outlive it.
    pub running: &'a [Event],
}

#[derive(Default)]
pub struct History {
    /// Oldest first, as far as the cloud's order tells.
    pub events: Vec<Event>,
    /// Why there may be more.
    pub gap: Option<CloudError>,
}

impl History {
    /// Keeps what `read` has gathered before it failed.
    pub fn gather(read: impl FnOnce(&mut Vec<Event>) -> Result<(), CloudError>) -> Self {
        let mut events = Vec::new();
        let gap = read(&mut events).err();
        Self { events, gap }
    }
}
