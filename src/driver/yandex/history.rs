//! An object's operations, as events. Their replies hold whole objects, of which nothing is kept.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value as Json;

use super::access::Binding;
use super::codec::Request;
use super::failure::excerpt;
use super::operation::Status;
use super::paging::List;
use super::{Yandex, codec, reply};
use crate::driver::history::{Event, EventState, Evidence, History, Recall};
use crate::driver::{CloudError, Driver, Reason};
use crate::kinds::grammar::is_cloud_id;
use crate::kinds::{dns_record, role_binding, service_account};
use crate::model::{Kind, Object};

#[derive(Deserialize)]
struct Wire {
    id: String,
    #[serde(default)]
    description: String,
    created_at: String,
    created_by: Option<String>,
    modified_at: Option<String>,
    #[serde(default)]
    done: bool,
    #[serde(default)]
    metadata: Json,
    error: Option<Status>,
}

pub fn limit(kind: Kind) -> Option<&'static str> {
    match kind {
        _ if kind == dns_record::KIND => Some("a change shows under its zone, without the record's name"),
        _ if kind == role_binding::KIND => {
            Some("a change shows under its account, once it is done and if the folder's operation names the account")
        }
        _ if kind.service == "compute" => Some("the cloud keeps operations for two weeks"),
        _ => None,
    }
}

impl Yandex {
    pub(super) fn operations_on(&self, object: &Object, recall: &Recall<'_>, timeout: Duration) -> History {
        if object.kind.is_part() {
            return History::default();
        }
        History::gather(|events| {
            let codec = codec(object.kind)?;
            let own = self.each_operation(codec.command, &object.id, timeout, |json| {
                events.push(decode(json)?);
                Ok(())
            });
            match own {
                Err(error)
                    if error.reason == Reason::NotFound && self.get(object.kind, &object.id, timeout)?.is_none() => {}
                own => own?,
            }
            // An operation can still be read by its id when its object is gone.
            for running in recall.running {
                if events.iter().all(|event| event.key != running.key) {
                    events.push(self.look_again(running, timeout)?);
                }
            }
            if object.kind != service_account::KIND {
                return Ok(());
            }
            self.each_operation(["resource-manager", "folder"], &self.folder, timeout, |json| {
                events.extend(change_of_roles(json, &object.id)?);
                Ok(())
            })
        })
    }

    fn each_operation(
        &self,
        command: [&'static str; 2],
        id: &str,
        timeout: Duration,
        mut take: impl FnMut(&Json) -> Result<(), CloudError>,
    ) -> Result<(), CloudError> {
        let request = &|| Request::of(command, "list-operations").flag("--id", id);
        let list = List { request, wrapper: Some("operations"), takes_page_token: false };
        let (items, gap) = self.list_to_the_end(&list, timeout);
        let newest_first: Vec<_> = items.parsed().collect::<Result<_, _>>()?;
        newest_first.iter().rev().try_for_each(&mut take)?;
        match gap {
            Some(cut) if !newest_first.is_empty() => Err(cut.with_remedy("the management console has the older ones")),
            gap => gap.map_or(Ok(()), Err),
        }
    }

    fn look_again(&self, running: &Event, timeout: Duration) -> Result<Event, CloudError> {
        match self.yc.read(&Request::operation(&running.key), &self.folder, timeout) {
            Ok(stdout) => decode(&reply::parse(&stdout)?),
            // `yc` may take a failed operation for a failure of its own.
            Err(error) if error.operation_failed && error.operation == running.operation => {
                Ok(Event { state: EventState::Failed, error: Some(error.message), ..running.clone() })
            }
            Err(error) => Err(error),
        }
    }
}

fn decode(json: &Json) -> Result<Event, CloudError> {
    let wire: Wire = reply::read(json)?;
    let started_at = wire.created_at.parse().ok().filter(|_| is_cloud_id(&wire.id));
    let started_at = started_at.ok_or_else(|| reply::unreadable("an operation has no usable id or time"))?;
    // As `DeleteDisk`. Its description may be empty.
    let message = wire.metadata["@type"].as_str().and_then(|name| name.rsplit('.').next()).unwrap_or("Operation");
    let method = message.strip_suffix("Metadata").unwrap_or(message);
    let what = excerpt(if wire.description.is_empty() { method } else { &wire.description });
    let mut ids = wire.metadata.as_object().into_iter().flatten().filter(|(field, _)| field.ends_with("_id"));
    let words = |Status { code, message }| if message.is_empty() { format!("code {code}") } else { excerpt(&message) };
    Ok(Event {
        operation: Some(wire.id.clone()),
        subject: ids.find_map(|(_, id)| id.as_str()).map(str::to_owned),
        ended_at: wire.modified_at.and_then(|time| time.parse().ok()).filter(|_| wire.done),
        who: wire.created_by.filter(|id| !id.is_empty()),
        deletes: method.starts_with("Delete"),
        state: match (wire.done, &wire.error) {
            (false, _) => EventState::Running,
            (true, None) => EventState::Done,
            (true, Some(_)) => EventState::Failed,
        },
        error: wire.error.map(words),
        ..Event::new(wire.id, started_at, what, Evidence::History)
    })
}

/// An operation on the folder, if its result names the account.
fn change_of_roles(json: &Json, account: &str) -> Result<Option<Event>, CloudError> {
    let deltas = json["response"]["effective_deltas"].as_array().into_iter().flatten();
    let changes = deltas.filter_map(|delta| {
        let Binding { role_id, subject } = reply::read(&delta["access_binding"]).ok()?;
        let action = delta["action"].as_str()?.to_lowercase();
        (subject.id == account).then(|| format!("{action} {role_id}"))
    });
    let changes = changes.collect::<Vec<_>>().join(", ");
    if changes.is_empty() {
        return Ok(None);
    }
    let event = decode(json)?;
    let (key, what) = (format!("{account}/{}", event.key), excerpt(&format!("{}: {changes}", event.what)));
    Ok(Some(Event { key, what, subject: None, ..event }))
}
