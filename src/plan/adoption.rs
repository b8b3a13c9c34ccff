//! Taking objects in, and letting them go. Nothing changes but their labels.

use std::collections::{HashMap, HashSet};

use super::{Bindings, Change, Conflict, Plan, Relabelling, Work, World};
use crate::model::{Claim, Key, Labels, Marking, Object, Resource, Stack, mark};

/// Each claim is a resource of `stack`, and the id of the object that is to stand for it.
pub fn adoptions(stack: &Stack, world: World<'_>, claims: &[(Key, String)], operation: &str) -> Plan {
    let (bindings, mut plan) = (Bindings::new(stack, world), Plan::default());
    let resources: HashMap<_, _> = stack.resources.iter().map(|resource| (&resource.key, resource)).collect();
    let objects: HashMap<_, _> = world.objects.iter().map(|it| ((it.kind, it.id.as_str()), it)).collect();
    let claimed: HashMap<_, _> = claims.iter().map(|(key, id)| (id.as_str(), key)).collect();
    let key_of = |id: &str| claimed.get(id).map(|&key| key.clone()).or_else(|| bindings.key_of(id));
    for (key, id) in claims {
        let (object, live) = (objects.get(&(key.kind, id.as_str())).copied(), bindings.live.get(key).copied());
        // Marking a part changes its id, and an earlier run may have done it.
        let is_marked_part = |it: &Object| key.kind.is_part() && object.is_none() && it.id.starts_with(id.as_str());
        if live.is_some_and(|it| it.id == *id || is_marked_part(it)) {
            plan.unchanged += 1;
            continue;
        }
        let Some(resource) = resources.get(key) else { continue };
        match check(key, object, live, world) {
            Ok(object) => {
                let mut labels = labels_for(resource, object, world, operation, &key_of);
                // A twin is taken in to be deleted.
                labels.retain(|key, _| live.is_none() || key != mark::PROTECT);
                let labels = mark::exchange(&object.labels, mark::is_reserved, labels);
                let work = Work::Relabel(Relabelling { id: id.clone(), from: None, labels, verb: "adopt" });
                plan.relabellings.push(Change::new(key, work));
            }
            Err((why, fix)) => {
                plan.conflicts.push(Conflict::NotAdoptable { resource: key.clone(), id: id.clone(), why, fix });
            }
        }
    }
    plan
}

/// Fails with why not, and the way out.
fn check<'a>(
    key: &Key,
    object: Option<&'a Object>,
    live: Option<&Object>,
    world: World<'_>,
) -> Result<&'a Object, (String, &'static str)> {
    let missing = || (format!("{} has no such {}", world.scope, key.kind), "check the id, the kind and the scope");
    let object = object.filter(|it| it.scope == world.scope).ok_or_else(missing)?;
    Err(match (world.claim(object), live) {
        (Claim::Ours(other), _) => {
            (format!("it is this stack's {other}"), "to give it another name, use `renamed_from`")
        }
        (Claim::Other(owner), _) => (format!("it belongs to {owner}"), "have that stack `release` it first"),
        _ if object.cloud_made => ("the cloud keeps it for another object".to_owned(), "declare it as `existing`"),
        _ if object.bears_a_mark() => {
            ("it has a part of some stack's labels".to_owned(), "mend or remove its earmark labels in the cloud")
        }
        _ if !object.status.is_usable() => {
            (format!("it is {}", object.status), "adopt it when it is sound and at rest")
        }
        // What was put into one of our records by hand becomes its twin, for the next apply to set right.
        (_, Some(live)) if key.kind.marking != Marking::Beside || live.name != object.name => {
            (format!("{live} stands for that resource"), "`release` that one first, or declare another resource")
        }
        _ => return Ok(object),
    })
}

/// Only what is seen to be so is recorded. All else is left to the next apply, which shows it first.
fn labels_for(
    resource: &Resource,
    object: &Object,
    world: World<'_>,
    operation: &str,
    key_of: &impl Fn(&str) -> Option<Key>,
) -> Labels {
    let (wanted, live) = (resource.spec.fields(), object.fields.with_keys(key_of));
    let inputs = resource.spec.inputs().into_iter().filter(|(field, _)| wanted.get(field) == live.get(field));
    let mut labels = mark::of_ownership(world.identity, resource, operation);
    labels.extend(inputs.map(|(field, value)| (mark::input_key(field), value)));
    labels.extend(mark::record_of_keys(resource.labels.keys().filter(|key| object.labels.contains_key(*key))));
    labels
}

/// Of every object that stands for a resource which `is_chosen`.
pub fn releases(world: World<'_>, is_chosen: impl Fn(&Key) -> bool) -> Vec<Change> {
    let (chosen, staying): (Vec<_>, Vec<_>) =
        world.ours().filter(|(key, _)| !key.kind.borrows_labels()).partition(|(key, _)| is_chosen(key));
    let release = |(key, object): &(Key, &Object)| {
        let used: HashSet<_> = object.uses.iter().collect();
        let kept = staying.iter().filter(|(_, it)| used.contains(&it.id));
        let notes = kept.map(|(other, _)| format!("it uses {other}, which stays the stack's")).collect();
        let labels = mark::exchange(&object.labels, mark::is_reserved, Labels::new());
        let work = Relabelling { id: object.id.clone(), from: Some(key.clone()), labels, verb: "release" };
        Change { notes, ..Change::new(key, Work::Relabel(work)) }
    };
    chosen.iter().map(release).collect()
}
