//! What each kind's file supplies, and the parts of a request and of a reply that all kinds share.

use std::fmt::Display;
use std::net::Ipv4Addr;

use serde::Deserialize;
use serde_json::Value as Json;

use super::reply;
pub use crate::driver::creation::unsendable;
use crate::driver::private_file::PrivateFile;
use crate::driver::{Amendment, CloudError, Creation};
use crate::model::{Capability, Fields, Kind, Labels, Link, Object, PUBLIC_IP, Secret, Status, Value};

/// `None` where it has no call for any of the changes.
type Amend = fn(&Object, &Amendment<'_>) -> Result<Option<Request>, CloudError>;

pub struct Codec {
    pub capability: Capability,
    /// The service and the noun: `yc vpc network ...`.
    pub command: [&'static str; 2],
    /// The reference of `yc` gives it `add-labels` and `remove-labels`.
    pub has_label_verbs: bool,
    /// Where an operation names its target, if that does not follow from the noun.
    pub id_field: Option<&'static str>,
    /// Adds the kind's own flags to a create.
    pub encode: fn(Request, &Creation<'_>) -> Result<Request, CloudError>,
    /// Fills in the kind's own parts of an object.
    pub decode: fn(&Json, &mut Object) -> Result<(), CloudError>,
    pub link: Option<fn(&mut [Object])>,
    /// The first call that changes the kind's own fields. The object has just been read.
    pub amend: Amend,
}

#[derive(Deserialize)]
struct Head {
    id: String,
    folder_id: String,
    #[serde(default)]
    name: String,
    #[serde(default)]
    description: String,
    labels: Option<Labels>,
    created_at: Option<String>,
    zone_id: Option<String>,
    status: Option<Json>,
}

impl Codec {
    /// For a kind that has nothing of its own.
    pub const fn of(kind: Kind, command: [&'static str; 2]) -> Self {
        Self {
            capability: Capability::of(kind),
            command,
            has_label_verbs: false,
            id_field: None,
            encode: |request, _| Ok(request),
            decode: |_, _| Ok(()),
            link: None,
            amend: |_, _| Ok(None),
        }
    }

    pub fn id_field(&self) -> String {
        self.id_field.map_or_else(|| format!("{}_id", self.command[1].replace('-', "_")), str::to_owned)
    }

    pub fn encode(&self, creation: &Creation<'_>) -> Result<Request, CloudError> {
        let description = Some(&creation.resource.description).filter(|text| !text.is_empty());
        let request = Request::new(self, "create")
            .flag("--name", &creation.resource.name)
            .flag_some("--description", description)
            .flag("--labels", pairs(creation.labels));
        (self.encode)(request, creation)
    }

    pub fn decode(&self, json: &Json) -> Result<Object, CloudError> {
        let head: Head = reply::read(json)?;
        if !crate::kinds::grammar::is_cloud_id(&head.id) {
            return Err(reply::unreadable("an object has no usable id"));
        }
        let mut object = Object {
            name: head.name,
            description: head.description,
            labels: head.labels.unwrap_or_default(),
            created_at: head.created_at.and_then(|time| time.parse().ok()),
            zone: head.zone_id,
            status: head.status.map_or(Status::Ready, |word| status(word.as_str().unwrap_or_default())),
            ..Object::new(self.capability.kind, head.id, head.folder_id)
        };
        (self.decode)(json, &mut object)?;
        // An unset reference is an empty id.
        object.uses.retain(|id| !id.is_empty());
        Ok(object)
    }
}

/// For a kind that always has a status, so that a missing one does not pass for "ready".
pub fn require_status(json: &Json, object: &mut Object) {
    if json["status"].is_null() {
        object.status = Status::Unknown;
    }
}

fn status(word: &str) -> Status {
    match word {
        "CREATING" | "PROVISIONING" => Status::Creating,
        // A balancer is inactive while it has no listener or no target.
        "READY" | "ACTIVE" | "INACTIVE" => Status::Ready,
        "RUNNING" => Status::Running,
        "STOPPED" | "SUSPENDED" => Status::Stopped,
        // The cloud restarts a crashed instance by itself.
        "STARTING" | "STOPPING" | "RESTARTING" | "UPDATING" | "CRASHED" => Status::Changing,
        "DELETING" => Status::Deleting,
        "ERROR" => Status::Failed,
        _ => Status::Unknown,
    }
}

/// A command line in the making, without the global flags.
pub struct Request {
    pub service: &'static str,
    pub words: Vec<&'static str>,
    pub flags: Vec<String>,
    /// Texts that travel in files, which live as long as the request.
    pub secrets: Vec<(Secret, PrivateFile)>,
}

impl Request {
    pub fn new(codec: &Codec, verb: &'static str) -> Self {
        Self::of(codec.command, verb)
    }

    pub fn about(codec: &Codec, verb: &'static str, object: &Object) -> Self {
        Self::new(codec, verb).flag("--id", &object.id)
    }

    pub fn of([service, noun]: [&'static str; 2], verb: &'static str) -> Self {
        Self { service, words: vec![noun, verb], flags: Vec::new(), secrets: Vec::new() }
    }

    /// `id` must be a cloud id, which cannot pass for a flag.
    pub fn operation(id: &str) -> Self {
        Self { service: "operation", words: vec!["get"], flags: vec![id.to_owned()], secrets: Vec::new() }
    }

    /// A positional argument, before any flag. It must not start with `-`.
    pub fn word(mut self, word: &str) -> Self {
        self.flags.push(word.to_owned());
        self
    }

    pub fn flag(mut self, name: &str, value: impl Display) -> Self {
        match value.to_string() {
            // Joined to its flag, it cannot be taken for another.
            value if value.starts_with('-') => self.flags.push(format!("{name}={value}")),
            value => self.flags.extend([name.to_owned(), value]),
        }
        self
    }

    pub fn flag_some(self, name: &str, value: Option<impl Display>) -> Self {
        self.flags(name, value)
    }

    pub fn flags(self, name: &str, values: impl IntoIterator<Item = impl Display>) -> Self {
        values.into_iter().fold(self, |request, value| request.flag(name, value))
    }

    pub fn switch(mut self, name: &str, on: bool) -> Self {
        self.flags.extend(on.then(|| name.to_owned()));
        self
    }
}

pub fn join(parts: impl IntoIterator<Item = impl Display>) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(",")
}

pub fn pairs(labels: &Labels) -> String {
    join(labels.iter().map(|(key, value)| format!("{key}={value}")))
}

/// A bare number means GiB to `yc`.
pub fn size(bytes: u64) -> String {
    if bytes.is_multiple_of(1 << 30) { (bytes >> 30).to_string() } else { format!("{}M", bytes >> 20) }
}

/// The cloud takes a reserved address by its value.
pub fn public_ip(address: &Object) -> Result<Ipv4Addr, CloudError> {
    address
        .facts
        .get(PUBLIC_IP)
        .and_then(|ip| ip.parse().ok())
        .ok_or_else(|| unsendable(format!("{address} has no IPv4 address")))
}

/// A field of a record, as it stands in a command line.
pub fn part(fields: &Fields, name: &str) -> Result<String, CloudError> {
    match fields.get(name) {
        Some(Value::Integer(number)) => Ok(number.to_string()),
        value => {
            value.and_then(Value::word).map(str::to_owned).ok_or_else(|| unsendable(format!("`{name}` has no value")))
        }
    }
}

pub fn words<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<&'a str> {
    values.into_iter().filter_map(Value::word).collect()
}

impl Creation<'_> {
    pub(super) fn public_ip(&self, address: &Link) -> Result<Ipv4Addr, CloudError> {
        public_ip(self.object(address)?)
    }
}
