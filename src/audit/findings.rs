//! What in a scope needs a person.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::Timestamp;

use super::{Damage, Entry, Holder, Inventory, Opening, Selection, Term, exposure, labelling};
use crate::kinds::{address, disk, instance, snapshot};
use crate::model::{InUse, Object, Status};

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
    Expired(Term),
    /// With how many of them are in use. The one that an apply would keep comes first.
    Twins(usize),
    Labels(Vec<Damage>),
    Wreck,
    IdleAddress,
    UnattachedDisk,
    Open {
        opening: Opening,
        /// Whose objects it guards.
        guarded: BTreeSet<Holder>,
        is_unused: bool,
        is_default: bool,
    },
}

impl Fault {
    pub const CHECKS: [&str; 7] =
        ["expired", "twins", "labels", "wreck", "idle-address", "unattached-disk", "open-port"];

    pub fn check(&self) -> &'static str {
        let [expired, twins, labels, wreck, idle, unattached, open] = Self::CHECKS;
        match self {
            Self::Expired(_) => expired,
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
            Self::Twins(2..) | Self::Open { is_unused: false, .. } => Severity::High,
            Self::Labels(damage) if damage.iter().any(Damage::strands) => Severity::High,
            Self::Labels(damage) if matches!(damage[..], [Damage::LaterFormat(_)]) => Severity::Low,
            Self::IdleAddress | Self::UnattachedDisk => Severity::Low,
            Self::Expired(_) | Self::Twins(_) | Self::Labels(_) | Self::Wreck | Self::Open { .. } => Severity::Medium,
        }
    }
}

impl Finding {
    /// Of the stack or the resource.
    pub fn reference(&self, provider: &str, scope: &str) -> Option<String> {
        let first = self.entries.first()?;
        let of_resource = first.reference(provider, scope).filter(|_| !matches!(self.fault, Fault::Expired(_)));
        of_resource.or_else(|| Some(first.identity()?.reference(provider, scope)))
    }

    /// An open group also concerns the stacks whose objects it guards.
    pub fn concerns(&self, selection: Selection<'_>) -> bool {
        let guarded = if let Fault::Open { guarded, .. } = &self.fault { Some(guarded) } else { None };
        self.entries
            .iter()
            .map(|entry| &entry.holder)
            .chain(guarded.into_iter().flatten())
            .any(|it| selection.concerns(it))
    }

    /// What is paid for in vain.
    pub fn waste(&self) -> &[Entry] {
        match self.fault {
            Fault::Expired(_) | Fault::IdleAddress | Fault::UnattachedDisk => &self.entries,
            Fault::Twins(..2) => &self.entries[1..],
            Fault::Twins(_) | Fault::Labels(_) | Fault::Wreck | Fault::Open { .. } => &[],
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
    let mut findings = expired(inventory, now);
    for (twins, in_use) in twins(objects) {
        findings.push(Finding { fault: Fault::Twins(in_use), entries: twins.into_iter().map(entry).collect() });
    }
    // The remedy for those deals with what is idle among them, and the one for an idle disk would cost a twin its data.
    let dealt_with: HashSet<_> = findings.iter().flat_map(|it| &it.entries).map(|entry| entry.id.clone()).collect();
    let has_every_user = inventory.section(instance::KIND.name).is_some_and(|section| section.is_whole);
    let holders = objects.iter().filter(|object| !object.cloud_made && object.kind != snapshot::KIND);
    let held: HashSet<_> = holders.flat_map(|holder| &holder.uses).collect();
    let wards = exposure::wards(objects);
    for object in objects.iter().filter(|object| object.status != Status::Deleting) {
        let is_idle = !object.in_use && !held.contains(&object.id) && object.status.is_usable() && !object.cloud_made;
        let is_idle = is_idle && !dealt_with.contains(&object.id);
        // A part shows its parent's labels, and would repeat its damage.
        let damage = if object.kind.borrows_labels() { Vec::new() } else { labelling::damage(object) };
        let open = |opening| {
            let guarded: BTreeSet<_> =
                wards.get(object.id.as_str()).into_iter().flatten().map(|it| Holder::of(it)).collect();
            let (is_unused, is_default) = (guarded.is_empty() && has_every_user, object.cloud_made);
            (!is_default || !guarded.is_empty()).then_some(Fault::Open { opening, guarded, is_unused, is_default })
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

fn expired(inventory: &Inventory, now: Timestamp) -> Vec<Finding> {
    let blank = |(identity, term)| (identity, Finding { fault: Fault::Expired(term), entries: Vec::new() });
    let mut findings: BTreeMap<_, _> = inventory.terms(now).into_iter().map(blank).collect();
    for entry in inventory.entries() {
        if let Some(finding) = entry.identity().and_then(|identity| findings.get_mut(identity)) {
            finding.entries.push(entry.clone());
        }
    }
    findings.into_values().collect()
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
