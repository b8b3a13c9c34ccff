//! The changes to a live instance.

use serde_json::{Value as Json, json};

use super::{Kind, Verb, address, disk, instance, interface, metadata, serial_port, service_account, subnet};
use crate::sim::cloud::{Cloud, items, text};
use crate::sim::error::{Code, Error};
use crate::sim::session::Session;
use crate::sim::verbs::{self, ADD_LABELS, REMOVE_LABELS, TARGET_FLAGS};

pub const VERBS: &[Verb] = &[
    ADD_LABELS,
    REMOVE_LABELS,
    ("stop", stop),
    ("start", start),
    ("get-serial-port-output", serial_port::output),
    ("attach-disk", attach_disk),
    ("detach-disk", detach_disk),
    ("add-metadata", add_metadata),
    ("remove-metadata", remove_metadata),
    ("add-one-to-one-nat", add_nat),
    ("remove-one-to-one-nat", remove_nat),
    ("update-network-interface", update_interface),
    ("attach-network-interface", attach_interface),
    ("detach-network-interface", detach_interface),
];
/// All but the first need a stop.
pub const UPDATE_FLAGS: &[&str] =
    &["--service-account-id", "--platform", "--cores", "--core-fraction", "--memory", "--preemptible"];

const INDEX: &str = "--network-interface-index";
const GROUPS: &str = "--security-group-id";
const BOOT_SECONDS: f64 = 20.0;

pub fn update(session: &Session<'_>, cloud: &mut Cloud, instance: &mut Json) -> Result<(), Error> {
    let line = session.line;
    if let Some(id) = line.text("--service-account-id") {
        cloud.get_idle_if_known(&service_account::KIND, id)?;
        instance["service_account_id"] = json!(id);
    }
    if UPDATE_FLAGS[1..].iter().all(|flag| line.text(flag).is_none()) {
        return Ok(());
    }
    require_stopped(instance)?;
    line.text("--platform").inspect(|platform| instance["platform_id"] = json!(platform));
    line.text("--preemptible").inspect(|flag| instance["scheduling_policy"]["preemptible"] = json!(*flag == "true"));
    instance["resources"] = instance::resources(session, text(&instance["platform_id"]), &instance["resources"])?;
    instance["status"] = json!("UPDATING");
    Ok(())
}

fn require_stopped(instance: &Json) -> Result<(), Error> {
    if instance["status"] == "STOPPED" {
        Ok(())
    } else {
        Err(Code::FailedPrecondition.says("Instance must be stopped"))
    }
}

fn alter(
    session: &Session<'_>,
    (kind, verb): (&Kind, &'static str),
    flags: &[&str],
    change: impl FnOnce(&mut Cloud, &mut Json) -> Result<(), Error>,
) -> Result<Json, Error> {
    session.line.allow_only(&[TARGET_FLAGS, flags])?;
    let (status, seconds) = match verb {
        "Stop" => ("STOPPING", 15.0),
        "Start" => ("STARTING", 15.0),
        _ => ("UPDATING", 5.0),
    };
    verbs::alter(session, kind, verb, seconds, |cloud, instance| {
        change(cloud, instance)?;
        instance["status"] = json!(status);
        Ok(())
    })
}

/// A stopped instance gives up its dynamic address.
fn stop(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    alter(session, (kind, "Stop"), &[], |cloud, instance| {
        for ip in interface::public_ips(instance).filter(|ip| address::take_back(cloud, text(ip))) {
            *ip = Json::Null;
        }
        Ok(())
    })
}

fn start(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    alter(session, (kind, "Start"), &[], |cloud, instance| {
        let (folder, zone) = (instance["folder_id"].clone(), instance["zone_id"].clone());
        for ip in interface::public_ips(instance).filter(|ip| ip.is_null()) {
            *ip = json!(address::lend(cloud, &folder, text(&zone))?);
        }
        Ok(())
    })
}

fn attach_disk(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    let line = session.line;
    alter(
        session,
        (kind, "AttachDisk"),
        &["--disk-id", "--disk-name", "--device-name", "--auto-delete"],
        |cloud, instance| {
            let boots = cloud
                .operations
                .iter()
                .filter(|it| instance["id"] == it.target && ["Create", "Start"].contains(&&*it.verb));
            let up_at = boots.map(|it| it.finishes_at + session.settings.milliseconds(BOOT_SECONDS)).max();
            if instance["status"] == "RUNNING" && up_at > Some(cloud.now.as_millisecond()) {
                return Err(Code::FailedPrecondition.says("Guest is still booting"));
            }
            let id = session.resolve(cloud, &disk::KIND, line.text("--disk-id"), line.text("--disk-name"))?;
            instance::attach(cloud, instance, false, &id, line.text("--device-name"), line.switch("--auto-delete"))
        },
    )
}

fn detach_disk(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    alter(session, (kind, "DetachDisk"), &["--disk-id", "--disk-name"], |cloud, instance| {
        let id =
            session.resolve(cloud, &disk::KIND, session.line.text("--disk-id"), session.line.text("--disk-name"))?;
        let mut disks = items(&instance["secondary_disks"]).to_vec();
        let position = disks.iter().position(|disk| disk["disk_id"] == id);
        disks.remove(position.ok_or_else(|| Code::FailedPrecondition.says(format!("Disk \"{id}\" is not attached")))?);
        instance["secondary_disks"] = disks.into();
        Ok(())
    })
}

fn add_metadata(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    alter(session, (kind, "UpdateMetadata"), &["--metadata", "--metadata-from-file"], |_, instance| {
        metadata::gather(session)?.into_iter().for_each(|(key, value)| instance["metadata"][key] = json!(value));
        Ok(())
    })
}

fn remove_metadata(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    let keys = session.line.list("--keys");
    alter(session, (kind, "UpdateMetadata"), &["--keys"], |_, instance| {
        instance["metadata"]
            .as_object_mut()
            .into_iter()
            .for_each(|it| it.retain(|key, _| !keys.contains(&key.as_str())));
        Ok(())
    })
}

/// The interface that the command is about, and its place in the list.
fn chosen(session: &Session<'_>, instance: &Json) -> Result<(usize, Json), Error> {
    let index = session.line.text(INDEX).ok_or_else(|| Error::invalid("NetworkInterfaceIndex", "field is required"))?;
    let found = items(&instance["network_interfaces"]).iter().cloned().enumerate().find(|(_, it)| it["index"] == index);
    found.ok_or_else(|| Code::NotFound.says(format!("Network interface {index} not found")))
}

fn add_nat(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    alter(session, (kind, "AddOneToOneNat"), &[INDEX, "--nat-ip-version", "--nat-address"], |cloud, instance| {
        let (place, old) = chosen(session, instance)?;
        if !old["primary_v4_address"]["one_to_one_nat"].is_null() {
            return Err(Code::FailedPrecondition.says("Network interface already has one-to-one NAT"));
        }
        let nat = interface::nat(cloud, instance, session.line.text("--nat-address"))?;
        instance["network_interfaces"][place]["primary_v4_address"]["one_to_one_nat"] = nat;
        Ok(())
    })
}

fn remove_nat(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    alter(session, (kind, "RemoveOneToOneNat"), &[INDEX], |cloud, instance| {
        let (place, old) = chosen(session, instance)?;
        if instance["network_interfaces"][place]["primary_v4_address"]["one_to_one_nat"].take().is_null() {
            return Err(Code::FailedPrecondition.says("Network interface has no one-to-one NAT"));
        }
        address::take_back(cloud, interface::public_ip(&old));
        Ok(())
    })
}

fn update_interface(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    let line = session.line;
    let flags = &[INDEX, "--subnet-id", "--ipv4-address", GROUPS, "--clear-security-groups"];
    alter(session, (kind, "UpdateNetworkInterface"), flags, |cloud, instance| {
        let (place, mut new) = chosen(session, instance)?;
        if line.text(GROUPS).is_some() || line.switch("--clear-security-groups") {
            new["security_group_ids"] = json!(line.list(GROUPS));
        }
        line.text("--subnet-id").inspect(|id| new["subnet_id"] = json!(id));
        let subnet = interface::check_place(cloud, instance, text(&new["subnet_id"]), &new["security_group_ids"])?;
        if line.text("--subnet-id").or(line.text("--ipv4-address")).is_some() {
            require_stopped(instance)?;
            let address = subnet::allocate(cloud, subnet, line.text("--ipv4-address"), &[])?;
            new["primary_v4_address"]["address"] = json!(address.to_string());
        }
        instance["network_interfaces"][place] = new;
        Ok(())
    })
}

fn attach_interface(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    let line = session.line;
    alter(
        session,
        (kind, "AttachNetworkInterface"),
        &[INDEX, "--subnet-id", "--ipv4-address", GROUPS],
        |cloud, instance| {
            require_stopped(instance)?;
            let index = line.number(INDEX)?.filter(|_| chosen(session, instance).is_err());
            let index = index.ok_or_else(|| Error::invalid("NetworkInterfaceIndex", "must be a free index"))?;
            let (id, groups) = (line.text("--subnet-id").unwrap_or_default(), json!(line.list(GROUPS)));
            let address = subnet::allocate(
                cloud,
                interface::check_place(cloud, instance, id, &groups)?,
                line.text("--ipv4-address"),
                &[],
            )?;
            let new = interface::new(index.to_string(), id, address, groups);
            instance["network_interfaces"] =
                items(&instance["network_interfaces"]).iter().cloned().chain([new]).collect();
            Ok(())
        },
    )
}

fn detach_interface(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    alter(session, (kind, "DetachNetworkInterface"), &[INDEX], |cloud, instance| {
        require_stopped(instance)?;
        let (place, old) = chosen(session, instance)?;
        let mut interfaces = items(&instance["network_interfaces"]).to_vec();
        interfaces.remove(place);
        if interfaces.is_empty() {
            return Err(Code::FailedPrecondition.says("Instance must keep a network interface"));
        }
        address::take_back(cloud, interface::public_ip(&old));
        instance["network_interfaces"] = interfaces.into();
        Ok(())
    })
}
