//! What each kind's file supplies, and the parts of a request and of a reply that all kinds share.

use std::fmt::Display;

use serde::Deserialize;
use serde_json::Value as Json;

use super::reply;
use crate::driver::private_file::PrivateFile;
use crate::driver::{CloudError, Creation, Edit, Reason};
use crate::model::{Capability, Fields, Labels, Link, Object, Secret, Spec, Status};

pub struct Codec {
    pub capability: Capability,
    /// The service and the noun: `yc vpc network ...`.
    pub command: [&'static str; 2],
    /// It has `add-labels` and `remove-labels`.
    pub has_label_verbs: bool,
    /// Adds the kind's own flags to a create.
    pub encode: fn(Request, &Creation<'_>) -> Result<Request, CloudError>,
    /// Fills in the kind's own parts of an object.
    pub decode: fn(&Json, &mut Object) -> Result<(), CloudError>,
    pub link: Option<fn(&mut [Object])>,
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
    pub fn encode(&self, creation: &Creation<'_>) -> Result<Request, CloudError> {
        let description = Some(&creation.resource.description).filter(|text| !text.is_empty());
        let request = Request::new(self, "create")
            .flag("--name", &creation.resource.name)
            .flag_some("--description", description)
            .flag("--labels", pairs(creation.labels));
        (self.encode)(request, creation)
    }

    pub fn encode_edit(&self, object: &Object, edit: &Edit) -> Request {
        let request = |verb| Request::new(self, verb).flag("--id", &object.id);
        match edit {
            Edit::Start => request("start"),
            // `update` replaces the whole map, so it gets all that should stay.
            Edit::Label(key, value) if !self.has_label_verbs => {
                let mut labels = object.labels.clone();
                labels.remove(*key);
                labels.extend(value.clone().map(|value| ((*key).to_owned(), value)));
                request("update").flag("--labels", pairs(&labels))
            }
            Edit::Label(key, Some(value)) => request("add-labels").flag("--labels", format!("{key}={value}")),
            Edit::Label(key, None) => request("remove-labels").flag("--labels", key),
        }
    }

    pub fn decode(&self, json: &Json) -> Result<Object, CloudError> {
        let head: Head = reply::read(json)?;
        if !crate::kinds::grammar::is_cloud_id(&head.id) {
            return Err(reply::unreadable("an object has no usable id"));
        }
        let mut object = Object {
            kind: self.capability.kind,
            id: head.id,
            scope: head.folder_id,
            name: head.name,
            description: head.description,
            labels: head.labels.unwrap_or_default(),
            created_at: head.created_at.and_then(|time| time.parse().ok()),
            zone: head.zone_id,
            status: head.status.map_or(Status::Ready, |word| status(word.as_str().unwrap_or_default())),
            fields: Fields::default(),
            facts: Default::default(),
            uses: Vec::new(),
            takes_along: Vec::new(),
            may_take_along: None,
            in_use: false,
            cloud_made: false,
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
        "READY" | "ACTIVE" => Status::Ready,
        "RUNNING" => Status::Running,
        "STOPPED" => Status::Stopped,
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
        let [service, noun] = codec.command;
        Self { service, words: vec![noun, verb], flags: Vec::new(), secrets: Vec::new() }
    }

    /// `id` must be a cloud id, which cannot pass for a flag.
    pub fn operation(id: &str) -> Self {
        Self { service: "operation", words: vec!["get"], flags: vec![id.to_owned()], secrets: Vec::new() }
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
        value.into_iter().fold(self, |request, value| request.flag(name, value))
    }

    pub fn switch(mut self, name: &str, on: bool) -> Self {
        self.flags.extend(on.then(|| name.to_owned()));
        self
    }
}

pub fn join(parts: impl IntoIterator<Item = impl Display>) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(",")
}

fn pairs(labels: &Labels) -> String {
    join(labels.iter().map(|(key, value)| format!("{key}={value}")))
}

/// A bare number means GiB to `yc`.
pub fn size(bytes: u64) -> String {
    if bytes.is_multiple_of(1 << 30) { (bytes >> 30).to_string() } else { format!("{}M", bytes >> 20) }
}

/// The parts of a creation, for encoders. Validation and planning have seen to it that each is there.
impl<'a> Creation<'a> {
    pub(super) fn spec<T: Spec>(&self) -> Result<&'a T, CloudError> {
        self.resource.spec.downcast().ok_or_else(|| self.lacks("settings of its kind"))
    }

    pub(super) fn zone(&self) -> Result<&'a str, CloudError> {
        self.resource.zone_name().ok_or_else(|| self.lacks("zone"))
    }

    pub(super) fn object(&self, link: &Link) -> Result<&'a Object, CloudError> {
        let object = if let Link::Resource(key) = link { self.dependencies.get(key) } else { None };
        object.ok_or_else(|| self.lacks("object behind a reference"))
    }

    pub(super) fn id<'l>(&self, link: impl Into<Option<&'l Link>>) -> Result<String, CloudError> {
        match link.into() {
            Some(Link::Id(id)) => Ok(id.clone()),
            Some(link) => Ok(self.object(link)?.id.clone()),
            None => Err(self.lacks("required reference")),
        }
    }

    pub(super) fn optional_id(&self, link: Option<&Link>) -> Result<Option<String>, CloudError> {
        link.map(|link| self.id(link)).transpose()
    }

    pub(super) fn lacks(&self, what: &str) -> CloudError {
        CloudError::new(Reason::Invalid, format!("nothing was sent, since {} has no {what}", self.resource.key))
    }
}
