use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::{self, Codec, Request, join};
use super::reply::{self, Int};
use crate::driver::private_file::PrivateFile;
use crate::driver::{CloudError, Creation, Reason};
use crate::kinds::instance::{Instance, KIND, PublicAddress, Shape, USER_DATA};
use crate::kinds::{address, disk};
use crate::model::{Capability, Link, Object, PRIVATE_IP, PUBLIC_IP, Secret, Spec, Status, ZONE};

pub const CODEC: Codec = Codec {
    capability: Capability {
        shows_progress: true,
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
            "interfaces",
        ],
        ..Capability::of(KIND)
    },
    command: ["compute", "instance"],
    has_label_verbs: true,
    encode,
    decode,
    link: Some(link_addresses),
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let instance: &Instance = creation.spec()?;
    let mut request = request
        .flag("--zone", creation.zone()?)
        .flag("--platform", &instance.shape.platform)
        .flag("--cores", instance.shape.cores)
        .flag("--core-fraction", instance.shape.core_fraction)
        .flag("--memory", codec::size(instance.shape.memory))
        .switch("--preemptible", instance.preemptible)
        .flag_some("--hostname", instance.hostname.as_ref())
        .flag_some("--service-account-id", creation.optional_id(instance.service_account.as_ref())?)
        .flag("--network-interface", encode_interface(instance, creation)?)
        .flag("--use-boot-disk", format!("disk-id={},auto-delete=false", creation.id(instance.boot_disk.as_ref())?));
    for (device, disk) in &instance.disks {
        let attachment = format!("disk-id={},device-name={device},auto-delete=false", creation.id(disk)?);
        request = request.flag("--attach-disk", attachment);
    }

    // In a file, a value stays out of the process list, and its commas and backslashes mean nothing.
    let mut files = Vec::new();
    for (key, value) in &instance.metadata {
        let file = write_metadata(key, value)?;
        files.push(format!("{key}={}", file.path().display()));
        request.secrets.push((value.clone(), file));
    }
    Ok(request.flag_some("--metadata-from-file", (!files.is_empty()).then(|| join(files))))
}

fn encode_interface(instance: &Instance, creation: &Creation<'_>) -> Result<String, CloudError> {
    let mut parts = vec![format!("subnet-id={}", creation.id(instance.subnet.as_ref())?)];
    parts.extend(instance.private_ip.map(|ip| format!("ipv4-address={ip}")));
    match &instance.public_address {
        PublicAddress::None => {}
        PublicAddress::Dynamic => parts.push("nat-ip-version=ipv4".to_owned()),
        PublicAddress::Reserved(address) => {
            let ip =
                creation.object(address)?.facts.get(PUBLIC_IP).and_then(|ip| ip.parse::<std::net::Ipv4Addr>().ok());
            let ip = ip.ok_or_else(|| creation.lacks("public IPv4 address behind its `address`"))?;
            parts.push(format!("nat-ip-version=ipv4,nat-address={ip}"));
        }
    }
    let groups = instance.security_groups.iter().map(|group| creation.id(group)).collect::<Result<Vec<_>, _>>()?;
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
    network_interfaces: Vec<Interface>,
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
struct Interface {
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
    let wire: Wire = reply::read(json)?;
    codec::require_status(json, object);
    for disk in wire.secondary_disks.iter().chain([&wire.boot_disk]) {
        object.uses.push(disk.disk_id.clone());
        object.takes_along.extend(disk.auto_delete.then(|| (disk::KIND, disk.disk_id.clone())));
    }
    for interface in &wire.network_interfaces {
        object.uses.extend(interface.security_group_ids.iter().chain([&interface.subnet_id]).cloned());
    }
    object.uses.push(wire.service_account_id.clone());

    let interfaces = wire.network_interfaces.len() as u64;
    let interface = wire.network_interfaces.into_iter().next().unwrap_or_default();
    let PrimaryAddress { address: private_ip, one_to_one_nat: nat } = interface.primary_v4_address;
    let instance = Instance {
        shape: Shape {
            platform: wire.platform_id,
            cores: wire.resources.cores.unsigned(),
            core_fraction: Some(wire.resources.core_fraction.unsigned()).filter(|share| *share > 0).unwrap_or(100),
            memory: wire.resources.memory.unsigned(),
        },
        preemptible: wire.scheduling_policy.preemptible,
        running: object.status != Status::Stopped,
        boot_disk: reply::link(&wire.boot_disk.disk_id),
        disks: wire.secondary_disks.into_iter().map(|disk| (disk.device_name, Link::Id(disk.disk_id))).collect(),
        subnet: reply::link(&interface.subnet_id),
        security_groups: interface.security_group_ids.into_iter().map(Link::Id).collect(),
        private_ip: private_ip.as_ref().and_then(|ip| ip.parse().ok()),
        public_address: if nat.is_some() { PublicAddress::Dynamic } else { PublicAddress::None },
        hostname: Some(wire.fqdn).filter(|fqdn| !fqdn.is_empty() && *fqdn != format!("{}.auto.internal", object.id)),
        service_account: reply::link(&wire.service_account_id),
        metadata: wire.metadata.into_iter().map(|(key, value)| (key, Secret::new(value))).collect(),
    };
    object.fields = instance.fields().with_some("interfaces", Some(interfaces).filter(|count| *count > 1));
    object.may_take_along = nat.is_some().then_some(address::KIND);
    object.facts.extend(private_ip.map(|ip| (PRIVATE_IP, ip)));
    object.facts.extend(nat.and_then(|nat| nat.address).map(|ip| (PUBLIC_IP, ip)));
    Ok(())
}

/// An instance tells only its public IP. Whether that is a reserved address shows in the address list.
fn link_addresses(objects: &mut [Object]) {
    let named = objects.iter().filter(|object| object.kind == address::KIND && !object.cloud_made);
    let by_ip: HashMap<_, _> = named
        .filter_map(|it| Some((it.facts.get(PUBLIC_IP)?.clone(), (it.id.clone(), address::is_reserved(&it.fields)))))
        .collect();
    for instance in objects.iter_mut().filter(|object| object.kind == KIND) {
        if let Some((id, is_reserved)) = instance.facts.get(PUBLIC_IP).and_then(|ip| by_ip.get(ip)) {
            PublicAddress::FIELDS.iter().for_each(|field| instance.fields.remove(field));
            let address = PublicAddress::Reserved(Link::Id(id.clone()));
            instance.fields = std::mem::take(&mut instance.fields).followed_by(address.fields());
            instance.uses.push(id.clone());
            // Someone has made it dynamic, so the cloud will release it with the instance.
            instance.takes_along.extend((!is_reserved).then(|| (address::KIND, id.clone())));
        }
    }
}
