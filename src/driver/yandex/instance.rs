use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::address::Held;
use super::codec::{self, Codec, Request, join};
use super::reply::{self, Int};
use crate::driver::private_file::PrivateFile;
use crate::driver::{CloudError, Creation, Reason};
use crate::kinds::instance::{FQDN, Instance, KIND, Shape, USER_DATA};
use crate::kinds::interface::{self, Interface, MOST_INTERFACES, PublicAddress};
use crate::kinds::{address, disk};
use crate::model::{Capability, Link, Object, PUBLIC_IP, Secret, Status, Value, ZONE};

pub const CODEC: Codec = Codec {
    capability: Capability {
        shows_progress: true,
        typical_seconds: 60,
        unique_names: true,
        needs_full_read: true,
        replace_fields: &[ZONE, "hostname", "boot_disk"],
        restart_fields: &[
            "platform",
            "cores",
            "core_fraction",
            "memory_gib",
            "preemptible",
            "subnet",
            "private_ip",
            "interfaces.*.subnet",
            "interfaces.*.private_ip",
        ],
        detachable_fields: &[
            "disks.*",
            "service_account",
            "address",
            "security_groups",
            "interfaces.*.address",
            "interfaces.*.security_groups",
        ],
        // Without a group it falls into the network's default one, which admits SSH from anywhere.
        guarding_fields: &["security_groups", "interfaces.*.security_groups"],
        two_call_fields: &[
            "disks.*",
            "address",
            "public_ip",
            "private_ip",
            "interfaces.*.address",
            "interfaces.*.public_ip",
            "interfaces.*.private_ip",
        ],
        ..Capability::of(KIND)
    },
    has_label_verbs: true,
    encode,
    decode,
    amend: super::instance_edit::amend,
    link: Some(link_addresses),
    ..Codec::of(KIND, ["compute", "instance"])
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let instance: &Instance = creation.spec()?;
    let interfaces = instance.interfaces.iter().map(|interface| encode_interface(interface, creation));
    let mut request = request
        .flag("--zone", creation.zone()?)
        .flag("--platform", &instance.shape.platform)
        .flag("--cores", instance.shape.cores)
        .flag("--core-fraction", instance.shape.core_fraction)
        .flag("--memory", codec::size(instance.shape.memory))
        .switch("--preemptible", instance.preemptible)
        .flag_some("--hostname", instance.hostname.as_ref())
        .flag_some("--service-account-id", creation.optional_id(instance.service_account.as_ref())?)
        .flags("--network-interface", interfaces.collect::<Result<Vec<_>, _>>()?)
        .flag("--use-boot-disk", format!("disk-id={},auto-delete=false", creation.id(instance.boot_disk.as_ref())?));
    for (device, disk) in &instance.disks {
        let attachment = format!("disk-id={},device-name={device},auto-delete=false", creation.id(disk)?);
        request = request.flag("--attach-disk", attachment);
    }
    with_metadata(request, instance.metadata.iter().map(|(key, value)| (key.as_str(), value)))
}

/// In a file, a value stays out of the process list, and its commas and backslashes mean nothing.
pub fn with_metadata<'a>(
    mut request: Request,
    metadata: impl Iterator<Item = (&'a str, &'a Secret)>,
) -> Result<Request, CloudError> {
    let mut files = Vec::new();
    for (key, value) in metadata {
        let file = write_metadata(key, value)?;
        files.push(format!("{key}={}", file.path().display()));
        request.secrets.push((value.clone(), file));
    }
    Ok(request.flag_some("--metadata-from-file", (!files.is_empty()).then(|| join(files))))
}

fn encode_interface(interface: &Interface, creation: &Creation<'_>) -> Result<String, CloudError> {
    let mut parts = vec![format!("subnet-id={}", creation.id(interface.subnet.as_ref())?)];
    parts.extend(interface.private_ip.map(|ip| format!("ipv4-address={ip}")));
    match &interface.public_address {
        PublicAddress::None => {}
        PublicAddress::Dynamic => parts.push("nat-ip-version=ipv4".to_owned()),
        PublicAddress::Reserved(it) => {
            parts.push(format!("nat-ip-version=ipv4,nat-address={}", creation.public_ip(it)?))
        }
    }
    let groups = creation.ids(&interface.security_groups)?;
    if !groups.is_empty() {
        parts.push(format!("security-group-ids=[{}]", join(groups)));
    }
    Ok(join(parts))
}

fn write_metadata(key: &str, value: &Secret) -> Result<PrivateFile, CloudError> {
    let refuse = |why: String| {
        CloudError::new(Reason::Tool, format!("cannot pass metadata to `yc` in a temporary file: {why}"))
            .with_remedy("point TMPDIR at a writable directory with a plain name")
    };
    // `yc` fills `$NAME` in user data from its environment, and turns `$$` into `$`.
    let text = if key == USER_DATA { value.expose().replace('$', "$$") } else { value.expose().to_owned() };
    let file = PrivateFile::new(&text).map_err(|error| refuse(error.to_string()))?;
    match file.path().to_str() {
        Some(path) if !path.contains([',', '=', '"']) => Ok(file),
        _ => Err(refuse(format!("`yc` would misread the path {}", file.path().display()))),
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wire {
    platform_id: String,
    resources: Resources,
    boot_disk: Attachment,
    secondary_disks: Vec<Attachment>,
    network_interfaces: Vec<WireInterface>,
    fqdn: String,
    scheduling_policy: Scheduling,
    service_account_id: String,
    metadata: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Resources {
    memory: Int,
    cores: Int,
    core_fraction: Int,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attachment {
    disk_id: String,
    device_name: String,
    auto_delete: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireInterface {
    index: Int,
    subnet_id: String,
    primary_v4_address: PrimaryAddress,
    security_group_ids: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PrimaryAddress {
    address: Option<String>,
    /// A stopped instance with a dynamic address keeps this, without the address.
    one_to_one_nat: Option<Nat>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Nat {
    address: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scheduling {
    preemptible: bool,
}

fn decode(json: &Json, object: &mut Object) -> Result<(), CloudError> {
    let mut wire: Wire = reply::read(json)?;
    codec::require_status(json, object);
    for disk in wire.secondary_disks.iter().chain([&wire.boot_disk]) {
        object.uses.push(disk.disk_id.clone());
        object.takes_along.extend(disk.auto_delete.then(|| (disk::KIND, disk.disk_id.clone())));
    }
    for interface in &wire.network_interfaces {
        object.uses.extend(interface.security_group_ids.iter().chain([&interface.subnet_id]).cloned());
    }
    object.uses.push(wire.service_account_id.clone());

    wire.network_interfaces.sort_by_key(|interface| interface.index.0);
    let interfaces = wire.network_interfaces.into_iter().enumerate();
    let interfaces = interfaces.map(|(index, interface)| decode_interface(interface, index, object)).collect();
    object.facts.extend(Some((FQDN.to_owned(), wire.fqdn.clone())).filter(|(_, fqdn)| !fqdn.is_empty()));
    let instance = Instance {
        shape: Shape {
            flavor: None,
            platform: wire.platform_id,
            cores: wire.resources.cores.unsigned(),
            core_fraction: Some(wire.resources.core_fraction.unsigned()).filter(|share| *share > 0).unwrap_or(100),
            memory: wire.resources.memory.unsigned(),
        },
        preemptible: wire.scheduling_policy.preemptible,
        running: object.status != Status::Stopped,
        boot_disk: reply::link(&wire.boot_disk.disk_id),
        disks: wire.secondary_disks.into_iter().map(|disk| (disk.device_name, Link::Id(disk.disk_id))).collect(),
        interfaces,
        hostname: Some(wire.fqdn).filter(|fqdn| !fqdn.is_empty() && *fqdn != format!("{}.auto.internal", object.id)),
        service_account: reply::link(&wire.service_account_id),
        metadata: wire.metadata.into_iter().map(|(key, value)| (key, Secret::new(value))).collect(),
    };
    object.describe(&instance);
    Ok(())
}

fn decode_interface(wire: WireInterface, index: usize, object: &mut Object) -> Interface {
    // The cloud's indices may have gaps.
    object.member_ids.push((interface::field(index, "subnet"), Value::Unknown, wire.index.0.to_string()));
    let PrimaryAddress { address, one_to_one_nat: nat } = wire.primary_v4_address;
    if let Some(nat) = &nat {
        object.may_take_along = Some(address::KIND);
        object.facts.extend(interface::fact_names(index, PUBLIC_IP).filter_map(|it| Some((it, nat.address.clone()?))));
    }
    Interface {
        subnet: reply::link(&wire.subnet_id),
        security_groups: wire.security_group_ids.into_iter().map(Link::Id).collect(),
        private_ip: address.and_then(|ip| ip.parse().ok()),
        public_address: if nat.is_some() { PublicAddress::Dynamic } else { PublicAddress::None },
    }
}

/// An instance tells only its public IPs. Whether one is a reserved address shows in the address list.
fn link_addresses(objects: &mut [Object]) {
    let held = Held::among(objects);
    for instance in objects.iter_mut().filter(|object| object.kind == KIND && object.may_take_along.is_some()) {
        for index in 0..MOST_INTERFACES {
            let ip = interface::fact_names(index, PUBLIC_IP).find_map(|name| instance.facts.get(&name).cloned());
            if let Some(address) = ip.and_then(|ip| held.link(instance, &ip)) {
                interface::set_reserved(&mut instance.fields, index, address);
            }
        }
        instance.usage = crate::kinds::instance::usage(&instance.fields);
    }
}
