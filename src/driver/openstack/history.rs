//! Nova's instance actions, and the little that the other services tell of an object's past.

use serde_json::Value as Json;

use super::api::Api;
use super::codec::{Codec, Live};
use super::collection::SERVERS;
use super::service::Service;
use super::wire::{Fields as _, escape, unreadable};
use crate::driver::history::{Event, EventState, Evidence, History, Recall};
use crate::driver::redaction::excerpt;
use crate::driver::{CloudError, Reason};
use crate::model::{Kind, Object, Status};

/// Nova carries these out at once, beside any other task.
const IMMEDIATE: [&str; 2] = ["lock", "unlock"];

pub fn limit(kind: Kind) -> Option<&'static str> {
    Some(match super::codec(kind).ok()?.collection.service {
        Service::Nova => "Nova records no change of a name, a description or labels",
        Service::Cinder => {
            "Cinder keeps no history, only the times of the create and the last change, and recent errors; not who acted"
        }
        _ => "the cloud keeps no history, only the times of the create and the last change; not who acted",
    })
}

pub fn of(api: &Api<'_>, object: &Object, recall: &Recall<'_>) -> History {
    let mut history = History::gather(|events| {
        let codec = super::codec(object.kind)?;
        match codec.collection.service {
            Service::Nova => actions(api, &object.id, recall, events),
            Service::Cinder => times(api, codec, &object.id, events).and_then(|()| messages(api, &object.id, events)),
            _ => times(api, codec, &object.id, events),
        }
    });
    if let Some(gap) = history.gap.as_mut().filter(|gap| gap.reason == Reason::Denied) {
        gap.remedy = Some("the login needs the role `reader` in the project".to_owned());
    }
    history
}

/// Nova still answers for a server that has been deleted, until its operator purges it.
fn actions(api: &Api<'_>, id: &str, recall: &Recall<'_>, events: &mut Vec<Event>) -> Result<(), CloudError> {
    let key = |action: &Json| format!("{id}/{}/{}", action.text("request_id"), action.text("action"));
    let newest_first = api.parts_of(SERVERS, id, "/os-instance-actions", "instanceActions")?;
    let latest = newest_first.iter().find(|action| !IMMEDIATE.contains(&action.text("action"))).map(key);
    let is_wanted = |action: &&Json| {
        let is_old = action.time("updated_at").zip(recall.since).is_some_and(|(time, since)| time < since);
        !recall.ended.contains(&key(action)) && (!is_old || Some(key(action)) == latest)
    };
    let wanted: Vec<_> = newest_first.iter().rev().filter(is_wanted).collect();
    if wanted.is_empty() {
        return Ok(());
    }
    // After the list and before the details: a server that is idle now has finished all that was listed.
    let server = api.find(SERVERS, id)?;
    let is_busy = server.as_ref().is_some_and(|it| it.optional("OS-EXT-STS:task_state").is_some());
    let own = api.cloud.session.token(api.remaining()).user.clone();
    for action in wanted {
        let path = format!("{}/os-instance-actions/{}", SERVERS.path(id), escape(action.text("request_id")));
        let detail = &api.get(Service::Nova, path)?["instanceAction"];
        let started_at = detail.time("start_time").ok_or_else(|| unreadable("an action has no time"))?;
        let (steps, deletes) = (detail["events"].members(), action["action"] == "delete");
        let error = failure(detail, server.as_ref());
        let state = match &error {
            Some(_) => EventState::Failed,
            // That of a server without a host has no steps.
            None if deletes && server.is_none() && steps.len() == 0 => EventState::Done,
            None if steps.len() == 0 || steps.clone().any(|step| step["finish_time"].is_null()) => EventState::Running,
            None if is_busy && Some(key(action)) == latest => EventState::Running,
            None => EventState::Done,
        };
        let who = action.optional("user_id");
        events.push(Event {
            operation: Some(excerpt(action.text("request_id"))),
            ended_at: steps.filter_map(|step| step.time("finish_time")).max().filter(|_| state != EventState::Running),
            who: who.map(excerpt),
            who_name: own.optional("name").filter(|_| who == Some(own.text("id"))).map(excerpt),
            deletes,
            state,
            error,
            ..Event::new(key(action), started_at, excerpt(action.text("action")), Evidence::History)
        });
    }
    Ok(())
}

/// Only an administrator is told why a step failed. Others have the server's fault, if it is of that time.
fn failure(action: &Json, server: Option<&Json>) -> Option<String> {
    let Some(step) = action["events"].members().find(|step| step.text("result").eq_ignore_ascii_case("error")) else {
        return action.optional("message").map(excerpt);
    };
    let fault = server.map(|server| &server["fault"]).filter(|fault| {
        let apart = fault.created_at().zip(step.time("finish_time")).map(|(fault, end)| fault.duration_since(end));
        apart.is_some_and(|apart| apart.as_secs().abs() <= 2) && fault.created_at() >= action.time("start_time")
    });
    let why = step.optional("details").or_else(|| fault?.optional("message")).map(|why| why.trim().to_owned());
    Some(excerpt(&why.unwrap_or_else(|| format!("Nova's step {} ended in an error", step.text("event")))))
}

fn times(api: &Api<'_>, codec: &Codec, id: &str, events: &mut Vec<Event>) -> Result<(), CloudError> {
    let Some(Live { json, object }) = codec.read(api, id)? else { return Ok(()) };
    let event = |key, time, what| match object.status {
        Status::Failed => Event {
            state: EventState::Failed,
            error: Some("it is in a failed state, and the cloud does not tell since when".to_owned()),
            ..Event::new(key, time, what, Evidence::Object)
        },
        Status::Creating => Event { state: EventState::Running, ..Event::new(key, time, what, Evidence::Object) },
        _ => Event::new(key, time, what, Evidence::Object),
    };
    events.extend(object.created_at.map(|time| event(format!("{id}/create"), time, "create")));
    // The time moves on while the cloud works, so it is taken only at rest.
    let changed_at =
        json.time("updated_at").filter(|time| Some(*time) > object.created_at && !object.status.is_in_motion());
    events.extend(changed_at.map(|time| event(format!("{id}/{time}"), time, "last change")));
    Ok(())
}

/// Cinder leaves one for some of the failures that come after it has accepted a request.
fn messages(api: &Api<'_>, id: &str, events: &mut Vec<Event>) -> Result<(), CloudError> {
    let all = api.pages(Service::Cinder, "/messages", "messages", &[("resource_uuid", id)])?;
    for message in all.iter().rev().filter(|it| it["resource_uuid"] == id && it["message_level"] == "ERROR") {
        let time = message.created_at().ok_or_else(|| unreadable("a message has no time"))?;
        let text = message.text("user_message");
        let (what, why) = text.split_once(':').unwrap_or(("change", text));
        events.push(Event {
            operation: message.optional("request_id").map(excerpt),
            state: EventState::Failed,
            error: Some(excerpt(why.trim())),
            ..Event::new(format!("{id}/{}", message.text("id")), time, excerpt(what), Evidence::History)
        });
    }
    Ok(())
}
