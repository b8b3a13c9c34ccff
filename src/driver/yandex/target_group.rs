use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::{Codec, Request};
use super::reply;
use crate::driver::{CloudError, Creation};
use crate::kinds::instance;
use crate::kinds::target_group::{KIND, Target, TargetGroup};
use crate::model::{Capability, Link, Object, PRIVATE_IP, Value};

/// The documentation promises unique names, but no refusal of a namesake has been seen.
pub const CODEC: Codec = Codec {
    capability: Capability { amendable_fields: &["instances"], ..Capability::of(KIND) },
    encode: |request, creation| Ok(with_targets(request, wanted_targets(creation)?)),
    decode,
    link: Some(link_instances),
    amend: Some(amend),
    ..Codec::of(KIND, ["load-balancer", "target-group"])
};

/// An update without a target would change nothing.
fn amend(group: &Object, wanted: &Creation<'_>) -> Result<Request, CloudError> {
    let (verb, targets) = match wanted_targets(wanted)? {
        none if none.is_empty() => ("remove-targets", TargetGroup::from_fields(&group.fields).strays),
        targets => ("update", targets),
    };
    Ok(with_targets(Request::new(&CODEC, verb).flag("--id", &group.id), targets))
}

fn wanted_targets(creation: &Creation<'_>) -> Result<Vec<Target>, CloudError> {
    let target = |link| target_of(creation.object(link)?).ok_or_else(|| creation.lacks("address behind an instance"));
    creation.spec::<TargetGroup>()?.instances.iter().map(target).collect()
}

fn with_targets(request: Request, targets: Vec<Target>) -> Request {
    request.flags("--target", targets.iter().map(|it| format!("subnet-id={},address={}", it.subnet_id, it.address)))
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
