//! An Octavia balancer on a marked port. Its target groups are no objects here: their instances' ports are its members.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value as Json, json};
use ureq::http::Method;

use super::api::Api;
use super::balancer_tree::{Pool, TARGET_PORT, Tree};
use super::codec::{Codec, capability};
use super::collection::{BALANCERS, FLOATING_IPS};
use super::wire::Fields as _;
use super::{address, balancer_edit};
use crate::driver::CloudError;
use crate::driver::creation::unsendable;
use crate::kinds::instance;
use crate::kinds::load_balancer::{IP, KIND, Listener};
use crate::model::{Capability, Fields, Link, Object, Status, Usage, Value};

pub const PORT: &str = "port";
pub const LISTENERS: &str = "listeners";
pub const MEMBERS: &str = "members";
/// Only a balancer whose pools are not all whole and alike has it.
pub const POOLS: &str = "pools";

pub const CODEC: Codec = Codec {
    capability: Capability {
        typical_seconds: 90,
        replace_fields: &[PORT],
        detachable_fields: &[MEMBERS],
        ..capability(KIND)
    },
    decode,
    create: |api, creation| CODEC.post(api, creation, json!({ "vip_port_id": creation.fields().word(PORT) })),
    amend: balancer_edit::amend,
    delete: Some(delete),
    ..Codec::of(KIND, BALANCERS)
};

pub fn status(json: &Json) -> Status {
    match json.text("provisioning_status") {
        "ACTIVE" => Status::Ready,
        "PENDING_CREATE" => Status::Creating,
        "PENDING_UPDATE" => Status::Changing,
        "PENDING_DELETE" | "DELETED" => Status::Deleting,
        "ERROR" => Status::Failed,
        _ => Status::Unknown,
    }
}

fn decode(api: &Api<'_>, json: &Json, object: &mut Object) -> Result<(), CloudError> {
    object.status = status(json);
    object.uses = ["vip_port_id", "vip_subnet_id"].map(|key| json.text(key).to_owned()).into();
    object.fields = Fields::default().with_some(PORT, json.link("vip_port_id"));
    object.usage = Usage::of(KIND.name, Some(1.0));
    let floating = api.related(FLOATING_IPS, "port_id", json.text("vip_port_id"))?;
    let ip = floating.first().map_or(json.text("vip_address"), |it| it.text(address::IP));
    object.facts.insert(IP.to_owned(), ip.to_owned());
    // Reading a tree takes several calls, and only a stack's own is ever compared.
    if object.bears_a_mark() && object.status != Status::Deleting {
        let tree = Tree::read(api, json)?;
        object
            .facts
            .extend(tree.own_listeners().map(|it| (format!("{LISTENERS}.{}.{IP}", it.text("name")), ip.to_owned())));
        decode_tree(&tree, object);
    }
    Ok(())
}

fn decode_tree(tree: &Tree, object: &mut Object) {
    let listener = |json: &Json| {
        let target_port = tree.pool_of(json).map_or(0, |pool| pool.port(TARGET_PORT));
        let protocol = json.text("protocol").to_ascii_lowercase();
        Listener { protocol, port: json.number("protocol_port"), target_port, ip: None }.record(json.text("name"))
    };
    let pools: Vec<_> = tree.own_listeners().map(|it| tree.pool_of(it)).collect();
    let members = || pools.iter().flatten().flat_map(|pool| pool.own_members());
    let ports: BTreeSet<_> = members().map(|it| it.text("name").to_owned()).collect();
    let check = pools.iter().flatten().find_map(|pool| pool.check());
    let is_whole = |pool: &Pool| {
        let sound = pool.own_members().filter(|it| pool.has_its_ports(it) && status(it) != Status::Failed).count();
        check.is_some() && pool.check() == check && sound == ports.len() && sound == pool.own_members().count()
    };
    let are_whole = pools.iter().all(|pool| pool.is_some_and(is_whole)) && tree.orphans().next().is_none();
    object.fields = std::mem::take(&mut object.fields)
        .with_some(LISTENERS, Value::set(tree.own_listeners().map(listener)))
        .with_some(MEMBERS, Value::set(ports.iter().cloned().map(Link::Id)))
        .followed_by(check.as_ref().map(|check| check.fields()).unwrap_or_default())
        .with_some(POOLS, (!are_whole).then_some("unfinished"));
    object.uses.extend(members().map(|it| it.text("subnet_id").to_owned()).collect::<BTreeSet<_>>());
    object.leans_on = ports.into_iter().collect();
}

/// A protected balancer keeps the servers behind its members. Any other does not care what becomes of them.
pub fn link(objects: &mut [Object]) {
    let servers = objects.iter().filter(|it| it.kind == instance::KIND);
    let behind: HashMap<_, _> =
        servers.flat_map(|it| it.uses.iter().map(|port| (port.clone(), it.id.clone()))).collect();
    for balancer in objects.iter_mut().filter(|it| it.kind == KIND && it.is_protected()) {
        let servers = balancer.leans_on.iter().filter_map(|port| behind.get(port));
        let missing: Vec<_> = servers.filter(|id| !balancer.leans_on.contains(id)).cloned().collect();
        balancer.leans_on.extend(missing);
    }
}

fn delete(api: &Api<'_>, json: &Json) -> Result<(), CloudError> {
    if let Some(stranger) = Tree::read(api, json)?.stranger() {
        let error = unsendable(format!("Octavia would delete {stranger} with it, which earmark did not make"));
        return Err(error.with_remedy("delete that part, or move it to another balancer"));
    }
    api.send(&BALANCERS.below(json.text("id"), Method::DELETE, "?cascade=true", Json::Null)).map(drop)
}
