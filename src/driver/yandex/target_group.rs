use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::{Codec, Request, unsendable};
use super::reply;
use crate::driver::{Amendment, CloudError};
use crate::kinds::instance;
use crate::kinds::target_group::{KIND, Target, TargetGroup};
use crate::model::{Capability, Fields, Link, Object, PRIVATE_IP, Value};

/// The documentation promises unique names, but no refusal of a namesake has been seen.
pub const CODEC: Codec = Codec {
    capability: Capability { detachable_fields: &["instances"], ..Capability::of(KIND) },
    encode: |request, creation| with_targets(request, &creation.fields(), creation.dependencies.values()),
    decode,
    link: Some(link_instances),
    amend,
    ..Codec::of(KIND, ["load-balancer", "target-group"])
};

/// An update without a target would change nothing.
fn amend(group: &Object, amendment: &Amendment<'_>) -> Result<Option<Request>, CloudError> {
    let wanted = group.fields.after(amendment.changes);
    let (verb, fields) = if wanted.is_empty() { ("remove-targets", &group.fields) } else { ("update", &wanted) };
    with_targets(Request::about(&CODEC, verb, group), fields, amendment.related.iter()).map(Some)
}

fn with_targets<'a>(
    request: Request,
    group: &Fields,
    related: impl Iterator<Item = &'a Object>,
) -> Result<Request, CloudError> {
    let mut known: HashMap<_, _> = related.filter_map(|it| Some((Link::Id(it.id.clone()), target_of(it)?))).collect();
    let TargetGroup { instances, strays: mut targets } = TargetGroup::from_fields(group);
    for instance in &instances {
        targets.push(known.remove(instance).ok_or_else(|| unsendable("an instance has no address"))?);
    }
    Ok(request.flags("--target", targets.iter().map(|it| format!("subnet-id={},address={}", it.subnet_id, it.address))))
}

fn target_of(instance: &Object) -> Option<Target> {
    let Value::Link(Link::Id(subnet)) = instance.fields.get("subnet")? else { return None };
    Some(Target::new((subnet, instance.fields.text(PRIVATE_IP)?)))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wire {
    targets: Vec<WireTarget>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireTarget {
    subnet_id: String,
    address: String,
}

fn decode(json: &Json, object: &mut Object) -> Result<(), CloudError> {
    let Wire { targets } = reply::read(json)?;
    object.uses = targets.iter().map(|target| target.subnet_id.clone()).collect();
    let strays = targets.iter().map(|target| Target::new((&target.subnet_id, &target.address))).collect();
    object.describe(&TargetGroup { instances: Vec::new(), strays });
    Ok(())
}

/// A group tells only addresses. Whose they are shows in the instance list.
fn link_instances(objects: &mut [Object]) {
    let instances = objects.iter().filter(|object| object.kind == instance::KIND);
    let ids: HashMap<_, _> = instances.filter_map(|it| Some((target_of(it)?, it.id.clone()))).collect();
    for object in objects.iter_mut().filter(|object| object.kind == KIND) {
        let mut group = TargetGroup::from_fields(&object.fields);
        for id in group.strays.extract_if(.., |it| ids.contains_key(it)).filter_map(|it| ids.get(&it)) {
            group.instances.push(Link::Id(id.clone()));
            object.leans_on.push(id.clone());
        }
        object.describe(&group);
    }
}
