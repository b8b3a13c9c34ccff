//! A server, made from a marked volume and marked ports. Its labels share `metadata` with the keys for its guest.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value as Json, json};
use ureq::http::Method;

use super::api::{Api, Request};
use super::codec::{Codec, Live, capability};
use super::collection::{PORTS, SERVERS};
use super::wanted::Wanted;
use super::wire::{Fields as _, unreadable};
use super::{failure, fit, flavor, instance_edit, labelling, port};
use crate::driver::{CloudError, Creation, Reason};
use crate::kinds::instance::{FLAVOR, FQDN, KIND, usage_of_flavor};
use crate::kinds::interface::fact_names;
use crate::kinds::{disk, implied};
use crate::model::mark::{self, DIGEST_LENGTH};
use crate::model::{
    Capability, Fields, Labels, Link, Object, PRIVATE_IP, PUBLIC_IP, STATE, STOPPED, Secret, Status, Value, ZONE,
};

pub const BOOT_DISK: &str = "boot_disk";
pub const DISKS: &str = "disks";
pub const PORTS_FIELD: &str = "ports";
pub const HOSTNAME: &str = "hostname";
/// Nova neither tells nor changes it, so its digest is recorded.
pub const USER_DATA: &str = "user_data";
/// The record of which keys of `metadata` are the guest's, and what their fields start with.
pub const METADATA: &str = "metadata";
/// Only a server whose resize waits to be confirmed has it.
pub const RESIZE: &str = "resize";

pub const CODEC: Codec = Codec {
    capability: Capability {
        typical_seconds: 30,
        replace_fields: &[ZONE, BOOT_DISK, HOSTNAME, USER_DATA],
        restart_fields: &[FLAVOR, PORTS_FIELD],
        detachable_fields: &[DISKS, PORTS_FIELD],
        guarding_fields: &[PORTS_FIELD],
        ..capability(KIND)
    },
    decode,
    create,
    cause,
    amend: instance_edit::amend,
    ..Codec::of(KIND, SERVERS)
};

/// The keys for the guest among these fields.
pub fn guest_metadata(fields: &Fields) -> impl Iterator<Item = (&str, &Secret)> {
    fields.iter().filter_map(|(field, value)| match value {
        Value::Secret(secret) => Some((field.strip_prefix(METADATA)?.strip_prefix('.')?, secret)),
        _ => None,
    })
}

pub fn record_of_guest_keys(fields: &Fields) -> Option<String> {
    Some(guest_metadata(fields).map(|(key, _)| mark::digest(key)).collect::<String>())
        .filter(|record| !record.is_empty())
}

fn status(json: &Json) -> Status {
    const POWERED_OFF: u64 = 4;
    match (json.text("status"), json.optional("OS-EXT-STS:task_state")) {
        ("DELETED" | "SOFT_DELETED", _) | (_, Some("deleting" | "soft-deleting")) => Status::Deleting,
        ("ERROR", _) => Status::Failed,
        ("BUILD", _) => Status::Creating,
        ("RESIZE" | "REVERT_RESIZE" | "REBOOT" | "HARD_REBOOT" | "REBUILD" | "MIGRATING", _) | (_, Some(_)) => {
            Status::Changing
        }
        ("VERIFY_RESIZE", _) if json.number("OS-EXT-STS:power_state") == POWERED_OFF => Status::Stopped,
        ("ACTIVE" | "VERIFY_RESIZE", _) => Status::Running,
        ("SHUTOFF" | "PAUSED" | "SUSPENDED" | "SHELVED" | "SHELVED_OFFLOADED", _) => Status::Stopped,
        _ => Status::Unknown,
    }
}

fn decode(api: &Api<'_>, json: &Json, object: &mut Object) -> Result<(), CloudError> {
    object.status = status(json);
    object.zone = json.optional("OS-EXT-AZ:availability_zone").map(str::to_owned);
    let hostname = json.optional("OS-EXT-SRV-ATTR:hostname");
    object.facts.extend(hostname.map(|name| (FQDN.to_owned(), name.to_owned())));
    let (disks, ports) = (decode_disks(api, json, object)?, decode_ports(api, object)?);
    object.fields = Fields::default()
        .with_or_unknown(FLAVOR, json[FLAVOR].optional("original_name"))
        .with(STATE, if object.status == Status::Stopped { STOPPED } else { "running" })
        .followed_by(disks)
        .with_some(PORTS_FIELD, ports)
        .with_or_unknown(HOSTNAME, hostname)
        .with_or_unknown(USER_DATA, mark::input(&object.labels, USER_DATA))
        .with_some(RESIZE, (json["status"] == "VERIFY_RESIZE").then_some("unconfirmed"));
    let size = json[FLAVOR]["vcpus"].as_u64().zip(json[FLAVOR]["ram"].as_u64());
    object.usage = usage_of_flavor(json[FLAVOR].text("original_name"), size);
    let record = mark::input(&object.labels, METADATA).unwrap_or_default().to_owned();
    let is_for_the_guest = |key: &String| {
        !mark::is_reserved(key) && record.as_bytes().chunks(DIGEST_LENGTH).any(|it| it == mark::digest(key).as_bytes())
    };
    for (key, value) in object.labels.extract_if(.., |key, _| is_for_the_guest(key)) {
        object.fields.set(&format!("{METADATA}.{key}"), Secret::new(value).into());
    }
    Ok(())
}

fn decode_disks(api: &Api<'_>, json: &Json, object: &mut Object) -> Result<Fields, CloudError> {
    for volume in json["os-extended-volumes:volumes_attached"].members() {
        let id = volume.text("id").to_owned();
        object.takes_along.extend((volume["delete_on_termination"] != false).then(|| (disk::KIND, id.clone())));
        object.uses.push(id);
    }
    let boot = match mark::input(&object.labels, BOOT_DISK) {
        Some(id) => Some(id.to_owned()),
        None if json["image"].is_object() => None,
        None if object.uses.len() == 1 => object.uses.first().cloned(),
        None if object.status.is_usable() => first_device(api, &object.id)?,
        None => return Ok(Fields::default().with(BOOT_DISK, Value::Unknown).with(DISKS, Value::Unknown)),
    };
    let others = object.uses.iter().filter(|id| Some(*id) != boot.as_ref()).cloned().map(Link::Id);
    Ok(Fields::default().with_some(BOOT_DISK, boot.clone().map(Link::Id)).with_some(DISKS, Value::set(others)))
}

/// For a server that is adopted, or about to be. Only an administrator is told which device is the root.
fn first_device(api: &Api<'_>, id: &str) -> Result<Option<String>, CloudError> {
    let attachments = api.parts_of(SERVERS, id, "/os-volume_attachments", "volumeAttachments")?;
    let first = attachments.iter().find(|it| it.text("device").ends_with("da"));
    Ok(first.map(|it| it.text("volumeId").to_owned()))
}

/// Nova deletes the ports that it made itself, and does not tell which those are. That may be a stranger's, which is left alone,
/// or any of a server that earmark did not create.
fn decode_ports(api: &Api<'_>, object: &mut Object) -> Result<Option<Value>, CloudError> {
    let mut ports = api.related(PORTS, "device_id", &object.id)?;
    ports.sort_by_key(|it| (fit::interface_of(it.text("description")).unwrap_or(usize::MAX), it.created_at()));
    let (mut own, is_adopted) = (Vec::new(), mark::input(&object.labels, BOOT_DISK).is_none());
    for (index, json) in ports.iter().enumerate() {
        let (id, addresses) = (json.text("id").to_owned(), port::addresses(api, json)?);
        for (name, ip) in [(PRIVATE_IP, addresses.private), (PUBLIC_IP, addresses.public.map(|(_, ip)| ip))] {
            object.facts.extend(fact_names(index, name).filter_map(|name| Some((name, ip.clone()?))));
        }
        let is_marked = fit::interface_of(json.text("description")).is_some();
        let is_own = port::is_of_stack(json, &object.labels) || (is_marked && !object.bears_a_mark());
        own.extend(is_own.then(|| Link::Id(id.clone())));
        object.takes_along.extend((!is_own || is_adopted).then(|| (implied::PORT, id.clone())));
        object.uses.push(id);
    }
    Ok(Value::set(own))
}

fn secrets(creation: &Creation<'_>) -> Vec<Secret> {
    let wanted = creation.spec::<Wanted>().into_iter();
    wanted.flat_map(|it| guest_metadata(&it.fields).map(|(_, value)| value).chain(&it.user_data)).cloned().collect()
}

fn create(api: &Api<'_>, creation: &Creation<'_>) -> Result<String, CloudError> {
    let (wanted, fields) = (creation.spec::<Wanted>()?, creation.fields());
    let boot = fields.word(BOOT_DISK).ok_or_else(|| creation.lacks("boot disk"))?;
    let device = |(id, boot_index): (&str, i8)| json!({ "uuid": id, "source_type": "volume", "destination_type": "volume", "boot_index": boot_index, "delete_on_termination": false });
    let disks = [(boot, 0)].into_iter().chain(fields.members(DISKS).filter_map(|it| Some((it.word()?, -1))));
    // By their logical names, which end in their place.
    let ports = wanted.fields.members(PORTS_FIELD).map(|it| creation.with_ids(it.clone()));
    let mut metadata: Labels =
        guest_metadata(&fields).map(|(key, value)| (key.to_owned(), value.expose().to_owned())).collect();
    metadata.extend(creation.labels.clone().into_iter().chain([(mark::input_key(BOOT_DISK), boot.to_owned())]));
    let own = json!({
        "flavorRef": flavor::id_of(api, fields.text(FLAVOR))?,
        "availability_zone": creation.resource.zone_name(),
        "block_device_mapping_v2": disks.map(device).collect::<Vec<_>>(),
        "networks": ports.map(|port| json!({ "port": port.word() })).collect::<Vec<_>>(),
        HOSTNAME: fields.text(HOSTNAME),
        USER_DATA: wanted.user_data.as_ref().map(|data| STANDARD.encode(data.expose())),
        METADATA: metadata,
    });
    let request = SERVERS.post(labelling::body(SERVERS, creation, own)?);
    api.create(SERVERS, &Request { secrets: secrets(creation), ..request })
}

fn cause(_: &Api<'_>, creation: &Creation<'_>, live: Option<&Live>) -> Option<String> {
    live?.json["fault"].optional("message").map(|message| failure::redacted(message.trim(), &secrets(creation)))
}

pub fn console_log(api: &Api<'_>, id: &str, lines: Option<usize>) -> Result<String, CloudError> {
    let request = SERVERS.action(id, json!({ "os-getConsoleOutput": { "length": lines } }));
    let reply = api.send(&Request { is_change: false, ..request })?;
    reply["output"].as_str().map(str::to_owned).ok_or_else(|| unreadable("it holds no console output"))
}

pub fn console_url(api: &Api<'_>, id: &str) -> Result<Option<String>, CloudError> {
    const NOT_IMPLEMENTED: u16 = 501;
    for (protocol, kind) in [("vnc", "novnc"), ("spice", "spice-html5"), ("serial", "serial")] {
        let body = json!({ "remote_console": { "protocol": protocol, "type": kind } });
        let reply = api.exchange(&SERVERS.below(id, Method::POST, "/remote-consoles", body))?;
        match reply.json().as_ref().and_then(|it| it["remote_console"].optional("url")) {
            Some(url) if reply.is_success() => return Ok(Some(url.to_owned())),
            _ if reply.status == NOT_IMPLEMENTED
                || failure::reason_of_status(reply.status) == Reason::Invalid && !reply.is_success() => {}
            _ => return Err(failure::of(SERVERS.service, &reply, &[])),
        }
    }
    Ok(None)
}
