//! What in a scope needs a person.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::Timestamp;

use super::{Damage, Entry, Inventory, Opening, Selection, exposure, labelling};
use crate::kinds::{address, disk, snapshot};
use crate::model::{Identity, InUse, Object, Status, mark};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Low,
    Medium,
    High,
}

pub struct Finding {
    pub fault: Fault,
    /// What it is about. Never empty.
    pub entries: Vec<Entry>,
}

pub enum Fault {
    Expired(Timestamp),
    /// The rest of their stack had expired by then, but these have no expiry, and so no reap takes any of it.
    Unexpiring(Timestamp),
    /// With how many of them are in use. The one that an apply would keep comes first.
    Twins(usize),
    Labels(Vec<Damage>),
    Wreck,
    IdleAddress,
    UnattachedDisk,
    Open {
        opening: Opening,
        guarded: Vec<Entry>,
        is_default: bool,
    },
}

impl Fault {
    pub const CHECKS: [&str; 7] =
        ["expired", "twins", "labels", "wreck", "idle-address", "unattached-disk", "open-port"];

    pub fn check(&self) -> &'static str {
        let [expired, twins, labels, wreck, idle, unattached, open] = Self::CHECKS;
        match self {
            Self::Expired(_) | Self::Unexpiring(_) => expired,
            Self::Twins(_) => twins,
            Self::Labels(_) => labels,
            Self::Wreck => wreck,
            Self::IdleAddress => idle,
            Self::UnattachedDisk => unattached,
            Self::Open { .. } => open,
        }
    }

    pub fn severity(&self) -> Severity {
        match self {
            Self::Twins(2..) | Self::Open { .. } => Severity::High,
            Self::Labels(damage) if damage.iter().any(Damage::strands) => Severity::High,
            Self::Labels(damage) if matches!(damage[..], [Damage::LaterFormat(_)]) => Severity::Low,
            Self::IdleAddress | Self::UnattachedDisk => Severity::Low,
            Self::Expired(_) | Self::Unexpiring(_) | Self::Twins(_) | Self::Labels(_) | Self::Wreck => Severity::Medium,
        }
    }
}

impl Finding {
    pub fn is_about_a_stack(&self) -> bool {
        matches!(self.fault, Fault::Expired(_) | Fault::Unexpiring(_))
    }

    /// Of the stack or the resource.
    pub fn reference(&self, provider: &str, scope: &str) -> Option<String> {
        let first = self.entries.first()?;
        let of_resource = first.reference(provider, scope).filter(|_| !self.is_about_a_stack());
        of_resource.or_else(|| Some(first.identity()?.reference(provider, scope)))
    }

    /// An open group also concerns the stacks whose objects it guards.
    pub fn concerns(&self, selection: Selection<'_>) -> bool {
        let guarded = if let Fault::Open { guarded, .. } = &self.fault { Some(guarded) } else { None };
        self.entries.iter().chain(guarded.into_iter().flatten()).any(|entry| selection.concerns(&entry.holder))
    }

    /// What is paid for in vain.
    pub fn waste(&self) -> &[Entry] {
        match self.fault {
            Fault::Expired(_) | Fault::IdleAddress | Fault::UnattachedDisk => &self.entries,
            Fault::Twins(..2) => &self.entries[1..],
            Fault::Unexpiring(_) | Fault::Twins(_) | Fault::Labels(_) | Fault::Wreck | Fault::Open { .. } => &[],
        }
    }
}

/// `inventory` is that of `objects`.
pub fn examine(objects: &[Object], inventory: &Inventory, now: Timestamp) -> Vec<Finding> {
    let entries: HashMap<_, _> = inventory.entries().map(|entry| ((entry.kind.as_str(), &entry.id), entry)).collect();
    let entry = |object: &Object| {
        let listed = entries.get(&(object.kind.name, &object.id));
        listed.map_or_else(|| Entry::new(object, Default::default()), |&entry| entry.clone())
    };
    let mut findings = if inventory.is_whole() { expired(objects, inventory, now) } else { Vec::new() };
    let mut twinned = HashSet::new();
    for (twins, in_use) in twins(objects) {
        twinned.extend(twins.iter().map(|twin| &twin.id));
        findings.push(Finding { fault: Fault::Twins(in_use), entries: twins.into_iter().map(entry).collect() });
    }
    let holders = objects.iter().filter(|object| !object.cloud_made && object.kind != snapshot::KIND);
    let held: HashSet<_> = holders.flat_map(|holder| &holder.uses).collect();
    let wards = exposure::wards(objects);
    for object in objects.iter().filter(|object| object.status != Status::Deleting) {
        // A part shows its parent's labels, and would repeat its damage.
        let damage = if object.kind.borrows_labels() { Vec::new() } else { labelling::damage(object) };
        let is_unused = !object.in_use && !held.contains(&object.id) && object.status.is_usable() && !object.cloud_made;
        // The remedy is to delete it, which could hit the other twin, or get round what damaged labels protect.
        let is_idle = is_unused && !twinned.contains(&object.id) && damage.is_empty();
        let open = |opening| {
            let users = wards.get(object.id.as_str()).into_iter().flatten();
            let (guarded, is_default): (Vec<_>, _) = (users.map(|user| entry(user)).collect(), object.cloud_made);
            (!is_default || !guarded.is_empty()).then_some(Fault::Open { opening, guarded, is_default })
        };
        let faults = [
            (!damage.is_empty()).then_some(Fault::Labels(damage)),
            (object.status == Status::Failed).then_some(Fault::Wreck),
            (is_idle && object.kind == address::KIND && object.usage.can_idle).then_some(Fault::IdleAddress),
            (is_idle && object.kind == disk::KIND).then_some(Fault::UnattachedDisk),
            exposure::opening(object).and_then(open),
        ];
        findings.extend(faults.into_iter().flatten().map(|fault| Finding { fault, entries: vec![entry(object)] }));
    }
    findings
}

fn expired(objects: &[Object], inventory: &Inventory, now: Timestamp) -> Vec<Finding> {
    let mut stacks: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (identity, entry) in inventory.entries().filter_map(|entry| Some((entry.identity()?, entry))) {
        stacks.entry(identity).or_default().push(entry);
    }
    // Someone has said "never", or has mistyped it.
    let is_pinned = |object: &&Object| object.labels.contains_key(mark::EXPIRES) && object.expires_at().is_none();
    let pinned: BTreeSet<_> = objects.iter().filter(is_pinned).filter_map(Object::identity).collect();
    let expired = inventory.expired(now);
    let finding = |(identity, mut members): (&Identity, Vec<&Entry>)| {
        let latest = members.iter().filter_map(|entry| entry.expires_at()).max().filter(|time| *time < now)?;
        let is_whole = expired.contains_key(identity);
        members.retain(|entry| is_whole || entry.expires_at().is_none() && !pinned.contains(identity));
        let fault = if is_whole { Fault::Expired(latest) } else { Fault::Unexpiring(latest) };
        (!members.is_empty()).then(|| Finding { fault, entries: members.into_iter().cloned().collect() })
    };
    stacks.into_iter().filter_map(finding).collect()
}

/// Each set with how many of it are in use.
fn twins(objects: &[Object]) -> Vec<(Vec<&Object>, usize)> {
    let mut namesakes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for object in objects.iter().filter(|it| it.status != Status::Deleting && !it.kind.borrows_labels()) {
        if let Some(role) = object.identity().zip(object.key()) {
            namesakes.entry(role).or_default().push(object);
        }
    }
    let in_use = InUse::among(objects);
    let mut sets: Vec<_> = namesakes.into_values().filter(|set| set.len() > 1).collect();
    sets.iter_mut().for_each(|set| set.sort_by_key(|&object| object.rank_among_twins(in_use.has(object))));
    sets.into_iter()
        .map(|set| (set.iter().filter(|it| in_use.has(it)).count(), set))
        .map(|(used, set)| (set, used))
        .collect()
}
