//! Decides which of the picked objects the stack owns, and which it only reads.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{lay_out, rank};
use super::links::{self, Need};
use super::{Draft, Error, Heading, Inventory, Note, Pick, Stance};
use crate::kinds::grammar::is_cloud_id;
use crate::kinds::{address, dns_record, image, instance, load_balancer, target_group};
use crate::model::{Claim, Identity, Object, Value};

/// `judge` gives the id of each owned member that a draft gets wrong, and what is wrong.
pub fn compose(
    inventory: &mut Inventory,
    heading: &Heading,
    judge: impl Fn(&Inventory, &Draft) -> Result<BTreeMap<String, String>, Error>,
) -> Result<Draft, Error> {
    add_stubs(inventory);
    // Each round but the last leaves at least one more object alone.
    loop {
        let owned = inventory.picked().filter(|(_, pick)| pick.stance == Stance::Own);
        let obstacles =
            owned.filter_map(|(it, pick)| Some((it.id.clone(), obstacle(inventory, &heading.identity, it, pick)?)));
        let mut faults: BTreeMap<_, _> = obstacles.collect();
        if faults.is_empty() {
            require_gain(inventory)?;
            let draft = lay_out(inventory, heading);
            faults = judge(inventory, &draft)?;
            if faults.is_empty() {
                return Ok(draft);
            }
        }
        for (id, why) in faults {
            if let Some(object) = inventory.objects.get(&id).filter(|it| inventory.is_ours(&heading.identity, it)) {
                return Err(Error::Ours { object: object.to_string(), why });
            }
            inventory.picks.entry(id).or_default().stance = Stance::Leave(why);
        }
    }
}

/// What the stack owned before does not make up for a selection that was refused whole.
fn require_gain(inventory: &Inventory) -> Result<(), Error> {
    let (owned, mut left): (Vec<_>, Vec<_>) = inventory.picked().partition(|(_, pick)| pick.stance == Stance::Own);
    if owned.iter().any(|(_, pick)| !pick.is_unasked) {
        return Ok(());
    }
    left.sort_by_key(|(object, _)| rank(object));
    let refusals = left.iter().filter_map(|(object, pick)| Some(Note::new(pick.subject(object), pick.refusal()?)));
    let reasons: Vec<_> = refusals.chain(inventory.misses.iter().cloned()).map(|note| note.to_string()).collect();
    match (reasons.is_empty(), owned.is_empty()) {
        (false, _) => Err(Error::NoneToOwn(reasons)),
        (_, true) => Err(Error::Nothing(format!("no object of folder {} is selected to be owned", inventory.scope))),
        _ => Ok(()),
    }
}

/// A file can refer to what an offline source knows only by id.
fn add_stubs(inventory: &mut Inventory) {
    let links = inventory.objects.values().filter(|_| !inventory.is_live).flat_map(links::of);
    let needed = links.filter(|(_, id, need)| *need == Need::Declared && is_cloud_id(id));
    let stubs: Vec<_> = needed.map(|(kind, id, _)| Object::new(kind, id.to_owned(), inventory.scope.clone())).collect();
    for stub in stubs {
        inventory.objects.entry(stub.id.clone()).or_insert(stub);
    }
}

/// What forbids owning it, that no check of the file would find or explain.
fn obstacle(inventory: &Inventory, identity: &Identity, object: &Object, pick: &Pick) -> Option<String> {
    let beyond = links::of(object).into_iter().find(|it| it.2 == Need::Declared && inventory.in_scope(it.1).is_none());
    let mut kin = inventory.of_kind(object.kind).filter(|it| it.id != object.id && it.scope == object.scope);
    let is_twin = |it: &Object| match object.kind {
        kind if kind == dns_record::KIND => {
            (&it.uses, it.fields.get("type")) == (&object.uses, object.fields.get("type"))
        }
        _ => !object.name.is_empty(),
    };
    let is_left = |it: &&Object| !inventory.wants_to_own(&it.id);
    let mut left = inventory.of_kind(instance::KIND).filter(is_left);
    let ips: BTreeSet<_> = object.facts.values().collect();
    Some(match object.claim(identity, &inventory.scope) {
        Claim::Other(other) => format!("it belongs to the stack {other}"),
        Claim::Unreadable => "its ownership labels are incomplete, or of a later format".to_owned(),
        _ if object.cloud_made => "the cloud made it, and removes it by itself".to_owned(),
        _ if !object.status.is_usable() => format!("its status is {}", object.status),
        _ if let Some((kind, id, _)) = beyond => format!("it refers to {kind} {id}, and {}", inventory.absence(kind)),
        Claim::Ours(_) => return None,
        _ if object.labels.keys().any(|key| key.starts_with("managed-kubernetes-")) => {
            "Managed Kubernetes looks after it".to_owned()
        }
        _ if let Some(twin) = kin.find(|it| it.name == object.name && is_twin(it)) => {
            format!("{} {} has the same name", twin.kind, twin.id)
        }
        _ if let Some(user) = left.find(|it| it.takes_along.iter().any(|(_, id)| *id == object.id)) => {
            format!("it is deleted together with {user}, which is not taken in")
        }
        _ if let Some(id) = pick.parents.iter().find(|id| !inventory.wants_to_own(id)) => {
            let parent = inventory.objects.get(id).map_or_else(|| id.clone(), Object::to_string);
            format!("it comes only with {parent}, which is not taken in")
        }
        _ => match object.kind {
            kind if kind == image::KIND
                && image::SOURCES.iter().all(|it| object.fields.get(it) == Some(&Value::Unknown)) =>
            {
                "the cloud does not tell what an image was made from"
            }
            kind if kind == address::KIND && !address::is_reserved(&object.fields) => "it is not reserved",
            kind if kind == address::KIND && object.zone.is_none() => "it is an internal address",
            kind if kind == target_group::KIND
                && !target_group::TargetGroup::from_fields(&object.fields).strays.is_empty() =>
            {
                "one of its targets is not the first interface of a known instance"
            }
            kind if kind == load_balancer::KIND
                && object.fields.get(load_balancer::ADDRESS).is_some()
                && ips.len() > 1 =>
            {
                "its listeners do not all share its reserved address"
            }
            _ => return None,
        }
        .to_owned(),
    })
}
