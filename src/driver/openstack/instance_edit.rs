//! Changes to a live server. Nova accepts most of them first and may fail them later, so each is seen to its end.

use serde_json::{Value as Json, json};
use ureq::http::Method;

use super::api::Api;
use super::codec::{Live, failed, no_call};
use super::collection::{PORTS, SERVERS, VOLUMES};
use super::instance::{CODEC, DISKS, METADATA, PORTS_FIELD, RESIZE, guest_metadata, record_of_guest_keys};
use super::wire::{Fields as _, escape};
use super::{flavor, labelling};
use crate::driver::creation::unsendable;
use crate::driver::{Amendment, CloudError};
use crate::kinds::instance::FLAVOR;
use crate::model::mark::{self, PROJECT};
use crate::model::{FieldChange, LabelChanges, Value};

pub fn start(api: &Api<'_>, live: &Live) -> Result<(), CloudError> {
    let action = match live.json.text("status") {
        "PAUSED" => "unpause",
        "SUSPENDED" => "resume",
        "SHELVED" | "SHELVED_OFFLOADED" => "unshelve",
        _ => "os-start",
    };
    act(api, live, action)
}

pub fn act(api: &Api<'_>, live: &Live, action: &str) -> Result<(), CloudError> {
    confirm_resize(api, live)?;
    api.send(&SERVERS.action(&live.object.id, json!({ action: null }))).map(drop)
}

/// Nova changes nothing else while a resize waits. One that is not ours, or about to be let go, is not ours to confirm.
pub fn relabel(api: &Api<'_>, live: &Live, changes: &LabelChanges) -> Result<(), CloudError> {
    // No file can match it, and its replacement would lose that disk without the consent that a volume needs.
    if changes.get(PROJECT).is_some_and(Option::is_some) && live.json["image"].is_object() {
        let error = unsendable("it boots from a local disk, and a stack's instances boot from volumes");
        return Err(
            error.with_remedy("declare it as `existing`, or make a volume of it and boot a new server from that")
        );
    }
    if !changes.contains_key(PROJECT) {
        confirm_resize(api, live)?;
    }
    labelling::set_metadata(api, SERVERS, &live.json, changes)
}

pub fn amend(api: &Api<'_>, live: &Live, amendment: &Amendment<'_>) -> Result<(), CloudError> {
    let id = &live.object.id;
    if live.object.fields.get(RESIZE).is_some() {
        return confirm_resize(api, live);
    }
    if let Some(change) = amendment.of(FLAVOR) {
        return resize(api, live, change.new.as_ref().and_then(Value::word));
    }
    if let Some(change) = amendment.of(DISKS) {
        ids(change.removed()).try_for_each(|disk| detach_disk(api, id, disk))?;
        return ids(change.added()).try_for_each(|disk| attach_disk(api, id, disk));
    }
    if let Some(change) = amendment.of(PORTS_FIELD) {
        ids(change.removed()).try_for_each(|port| detach_port(api, id, port))?;
        let attach = |port| {
            SERVERS.below(id, Method::POST, "/os-interface", json!({ "interfaceAttachment": { "port_id": port } }))
        };
        return ids(change.added()).try_for_each(|port| api.send(&attach(port)).map(drop));
    }
    set_guest_metadata(api, live, amendment.changes).ok_or_else(|| no_call(amendment))?
}

fn ids<'a>(values: impl Iterator<Item = &'a Value>) -> impl Iterator<Item = &'a str> {
    values.filter_map(Value::word)
}

/// A resize that fails leaves the server as it was, with no word but in its history.
fn resize(api: &Api<'_>, live: &Live, name: Option<&str>) -> Result<(), CloudError> {
    let id = &live.object.id;
    api.send(&SERVERS.action(id, json!({ "resize": { "flavorRef": flavor::id_of(api, name)? } })))?;
    match CODEC.at_rest(api, id, "the resize")? {
        Some(resized) if resized.object.fields.text(FLAVOR) == name => confirm_resize(api, &resized),
        _ => Err(failed(format!("Nova took the resize to {}, and then failed it", name.unwrap_or_default()))
            .with_remedy(format!(
                "no host may have room for that flavor; `openstack server event list {id}` shows the attempt"
            ))),
    }
}

fn confirm_resize(api: &Api<'_>, Live { object, .. }: &Live) -> Result<(), CloudError> {
    if object.fields.get(RESIZE).is_none() {
        return Ok(());
    }
    api.send(&SERVERS.action(&object.id, json!({ "confirmResize": null })))?;
    let is_over = |it: &Live| it.object.fields.get(RESIZE).is_none() && !it.object.status.is_in_motion();
    api.wait_for("the resize", || Ok(CODEC.read(api, &object.id)?.as_ref().is_none_or(is_over).then_some(())))
}

/// The server lists a volume from the moment that it is asked to, so only the volume can tell.
fn attach_disk(api: &Api<'_>, server: &str, disk: &str) -> Result<(), CloudError> {
    let body = json!({ "volumeAttachment": { "volumeId": disk, "delete_on_termination": false } });
    api.send(&SERVERS.below(server, Method::POST, "/os-volume_attachments", body))?;
    match volume_at_rest(api, disk)?["attachments"].members().any(|it| it["server_id"] == server) {
        true => Ok(()),
        false => Err(failed(format!("Nova took the volume {disk}, and then failed to attach it"))),
    }
}

fn detach_disk(api: &Api<'_>, server: &str, disk: &str) -> Result<(), CloudError> {
    api.send(&SERVERS.below(server, Method::DELETE, &format!("/os-volume_attachments/{}", escape(disk)), Json::Null))?;
    match volume_at_rest(api, disk)?["attachments"].members().any(|it| it["server_id"] == server) {
        true => Err(failed(format!("Nova failed to detach the volume {disk}")).with_remedy("unmount it in the guest")),
        false => Ok(()),
    }
}

fn volume_at_rest(api: &Api<'_>, id: &str) -> Result<Json, CloudError> {
    let is_at_rest = |it: &Json| !matches!(it.text("status"), "reserved" | "attaching" | "detaching");
    api.wait_for("the volume's attachment", || Ok(Some(api.require(VOLUMES, id)?).filter(is_at_rest)))
}

fn detach_port(api: &Api<'_>, server: &str, port: &str) -> Result<(), CloudError> {
    api.send(&SERVERS.below(server, Method::DELETE, &format!("/os-interface/{}", escape(port)), Json::Null))?;
    api.wait_for("detaching the port", || {
        Ok(api.find(PORTS, port)?.is_none_or(|it| it["device_id"] != server).then_some(()))
    })
}

fn set_guest_metadata(api: &Api<'_>, live: &Live, changes: &[FieldChange]) -> Option<Result<(), CloudError>> {
    changes.iter().find(|change| change.field.starts_with(METADATA))?;
    let (old, new) = (&live.object.fields, &live.object.fields.after(changes));
    let mut all: LabelChanges = guest_metadata(old).map(|(key, _)| (key.to_owned(), None)).collect();
    all.extend(guest_metadata(new).map(|(key, value)| (key.to_owned(), Some(value.expose().to_owned()))));
    all.insert(mark::input_key(METADATA), record_of_guest_keys(new));
    Some(labelling::set_metadata(api, SERVERS, &live.json, &all))
}
