//! Yandex Cloud, through its `yc` tool.

mod address;
mod codec;
mod disk;
mod failure;
mod instance;
mod network;
mod operation;
mod reply;
mod security_group;
mod subnet;
mod yc;

use std::time::Duration;

use serde_json::Value as Json;

use self::codec::{Codec, Request};
pub use self::yc::{Trace, Yc};
use super::{Answer, CloudError, Creation, Driver, Edit, Listing, Operation, OperationState, Reason};
use crate::kinds::grammar::is_cloud_id;
use crate::model::{Capability, Kind, Object};

const CODECS: &[&Codec] =
    &[&network::CODEC, &subnet::CODEC, &security_group::CODEC, &address::CODEC, &disk::CODEC, &instance::CODEC];

/// `yc` has no page token, so a listing as long as its limit is asked for again with the next one.
const LIST_LIMITS: [usize; 3] = [1000, 10_000, 100_000];

pub struct Yandex {
    yc: Yc,
    folder: String,
    capabilities: Vec<Capability>,
}

impl Yandex {
    /// Without a folder, takes `YC_FOLDER_ID`, and else that of the active profile.
    pub fn connect(yc: Yc, folder: Option<String>, timeout: Duration) -> Result<Self, CloudError> {
        let from_environment =
            || Some(std::env::var("YC_FOLDER_ID").ok()?.trim().to_owned()).filter(|id| !id.is_empty());
        let folder = folder.or_else(from_environment).map_or_else(|| yc.profile_folder(timeout), Ok)?;
        if !is_cloud_id(&folder) {
            let message = format!("\"{}\" is not a folder id", failure::excerpt(&folder));
            return Err(CloudError::new(Reason::WrongScope, message).with_remedy(failure::CHOOSE_FOLDER));
        }
        Ok(Self { yc, folder, capabilities: CODECS.iter().map(|codec| codec.capability).collect() })
    }

    fn mutate(&self, request: Result<Request, CloudError>, timeout: Duration) -> Answer<()> {
        request.map_or_else(Answer::Refused, |request| self.yc.mutate(&request, &self.folder, timeout).without_reply())
    }

    fn list_up_to(&self, codec: &Codec, limit: usize, timeout: Duration) -> Result<Vec<Object>, CloudError> {
        let request = Request::new(codec, "list").flag("--limit", limit);
        let Json::Array(items) = reply::parse(&self.yc.read(&request, &self.folder, timeout)?)? else {
            return Err(reply::unreadable("it is not a list"));
        };
        let objects: Vec<_> = items.iter().map(|item| codec.decode(item)).collect::<Result<_, _>>()?;
        match objects.iter().find(|object| object.scope != self.folder) {
            Some(stray) => {
                let message = format!("asked for folder {}, `yc` listed {stray} of {}", self.folder, stray.scope);
                Err(CloudError::new(Reason::WrongScope, message).with_remedy("check that `yc` is not a wrapper"))
            }
            None => Ok(objects),
        }
    }
}

fn codec(kind: Kind) -> Result<&'static Codec, CloudError> {
    let found = CODECS.iter().copied().find(|codec| codec.capability.kind == kind);
    found.ok_or_else(|| CloudError::new(Reason::Invalid, format!("the Yandex driver has no kind `{kind}`")))
}

impl Driver for Yandex {
    fn scope(&self) -> &str {
        &self.folder
    }

    fn capabilities(&self) -> &[Capability] {
        &self.capabilities
    }

    fn list(&self, kind: Kind, timeout: Duration) -> Listing {
        let mut objects = Vec::new();
        let mut cause = String::new();
        for limit in LIST_LIMITS {
            match codec(kind).and_then(|codec| self.list_up_to(codec, limit, timeout)) {
                Err(error) if objects.is_empty() || error.reason == Reason::NoAnswer => {
                    return Listing { objects, gap: Some(error) };
                }
                Err(error) => {
                    cause = format!(" ({error})");
                    break;
                }
                // A tool that silently caps its limit would answer just this.
                Ok(listed) if !objects.is_empty() && listed.len() == objects.len() => break,
                Ok(listed) if listed.len() < limit => return Listing { objects: listed, gap: None },
                Ok(listed) => objects = listed,
            }
        }
        let message = format!("`yc` listed {} objects and no more, so the list may be cut off{cause}", objects.len());
        let gap = CloudError::new(Reason::Tool, message).with_remedy("use a folder with fewer objects of this kind");
        Listing { objects, gap: Some(gap) }
    }

    fn get(&self, kind: Kind, id: &str, timeout: Duration) -> Result<Option<Object>, CloudError> {
        let codec = codec(kind)?;
        let request = Request::new(codec, "get").flag("--id", id).switch("--full", codec.capability.needs_full_read);
        match self.yc.read(&request, &self.folder, timeout) {
            Ok(stdout) => match codec.decode(&reply::parse(&stdout)?)? {
                object if object.id == id => Ok(Some(object)),
                other => Err(reply::unreadable(format!("it is about {}, not {id}", other.id))),
            },
            Err(error) if error.reason != Reason::NotFound => Err(error),
            Err(error) if error.message.contains(id) => Ok(None),
            // The wording varies, and may be about a parent. A complete listing decides.
            Err(error) => match self.list(kind, timeout) {
                Listing { objects, gap: None } if objects.iter().all(|object| object.id != id) => Ok(None),
                _ => Err(error),
            },
        }
    }

    fn create(&self, creation: &Creation<'_>, timeout: Duration) -> Answer<Object> {
        let prepared = codec(creation.resource.key.kind).and_then(|codec| Ok((codec, codec.encode(creation)?)));
        let (codec, request) = match prepared {
            Ok(prepared) => prepared,
            Err(error) => return Answer::Refused(error),
        };
        match self.yc.mutate(&request, &self.folder, timeout) {
            Answer::Accepted(stdout) => reply::parse(&stdout)
                .and_then(|json| codec.decode(&json))
                .map_or_else(Answer::Unknown, Answer::Accepted),
            Answer::Refused(error) => Answer::Refused(error),
            Answer::Unknown(error) => Answer::Unknown(error),
        }
    }

    fn edit(&self, object: &Object, edit: &Edit, timeout: Duration) -> Answer<()> {
        self.mutate(codec(object.kind).map(|codec| codec.encode_edit(object, edit)), timeout)
    }

    fn delete(&self, kind: Kind, id: &str, timeout: Duration) -> Answer<()> {
        self.mutate(codec(kind).map(|codec| Request::new(codec, "delete").flag("--id", id)), timeout)
    }

    fn operation(&self, kind: Kind, id: &str, timeout: Duration) -> Result<Operation, CloudError> {
        if !is_cloud_id(id) {
            return Err(reply::unreadable("it names no usable operation"));
        }
        match self.yc.read(&Request::operation(id), &self.folder, timeout) {
            Ok(stdout) => operation::decode(&reply::parse(&stdout)?, id, codec(kind)?.command[1], &self.folder),
            // `yc` may take a failed operation for a failure of its own.
            Err(error) if error.operation_failed && error.operation.as_deref() == Some(id) => {
                Ok(Operation { target: None, state: OperationState::Failed(error) })
            }
            Err(error) => Err(error),
        }
    }

    fn is_in_motion(&self, kind: Kind, id: &str, timeout: Duration) -> Result<bool, CloudError> {
        let request = Request::new(codec(kind)?, "list-operations").flag("--id", id);
        operation::is_any_running(&reply::parse(&self.yc.read(&request, &self.folder, timeout)?)?)
    }

    fn link(&self, objects: &mut [Object]) {
        CODECS.iter().filter_map(|codec| codec.link).for_each(|link| link(objects));
    }
}
