//! The steps inside guests: waits until they are ready, and the playbooks that are due.

use std::collections::{HashMap, HashSet};

use super::schedule::in_order;
use super::{Bindings, Change, Conflict, Plan, Provisioning, Wait, Work};
use crate::model::guest::{Guest, Guests, PlaybookVariables, Provision, STARTED};
use crate::model::{DESCRIPTION, FieldChange, Key, Knowledge, Object, PROTECT, Secret, Stack, Value, graph};

/// `expected` has the facts that each resource will have once the plan's changes are made.
pub fn add_steps(stack: &Stack, bindings: &Bindings<'_>, expected: &Knowledge, plan: &mut Plan) {
    let guests = &stack.guests;
    if guests.provisions.is_empty() && guests.members.iter().all(|guest| guest.settings.wait_for.is_none()) {
        return;
    }
    let stopped = stack.resources.iter().filter(|it| it.is_to_be_stopped()).map(|it| &it.key).collect();
    let (made, changed, altered) = Default::default();
    let mut outlook = Outlook { guests, bindings, stopped, made, changed, altered };
    for change in plan.changes.iter().filter(|change| !change.work.deletes()) {
        outlook.made.extend(change.work.creates().then(|| change.resource.clone()));
        outlook.changed.insert(change.resource.clone());
        let is_cosmetic = |it: &FieldChange| [DESCRIPTION, PROTECT].contains(&it.field.as_str());
        if change.work.stops() || !change.fields.iter().all(is_cosmetic) {
            outlook.altered.insert(change.resource.clone());
        }
    }
    let mut gates = Vec::new();
    for (guest, wait) in guests.owned().filter_map(|guest| Some((guest, outlook.wait(guest)?))) {
        if guest.dependents.iter().any(|key| outlook.changed.contains(key)) {
            gates.push((guest, wait));
        } else {
            plan.inside.push(wait);
        }
    }
    add_gates(gates, stack, plan);

    let waits = plan.inside.len();
    for provision in &guests.provisions {
        let change = match provision.variables(&|key| expected.get(key).cloned()) {
            Ok(variables) => outlook.provisioning(provision, variables, stack.to_replace.contains(&provision.key)),
            Err(flaw) => {
                plan.conflicts.push(Conflict::Unworkable { resource: provision.key.clone(), flaw });
                continue;
            }
        };
        // One playbook runs at a time, and may reach any guest.
        let first = if plan.inside.len() == waits { 0 } else { plan.inside.len() - 1 };
        let needs = (first..plan.inside.len()).collect();
        plan.inside.extend(change.map(|change| Change { needs, ..change }));
    }
}

/// Puts each wait before the changes that `depends_on` holds back for it, and after all others that it can: any of those
/// may be a part of the way to the guest.
fn add_gates(mut gates: Vec<(&Guest, Change)>, stack: &Stack, plan: &mut Plan) {
    if gates.is_empty() {
        return;
    }
    let places: HashMap<_, _> = stack.resources.iter().enumerate().map(|(at, it)| (&it.key, at)).collect();
    gates.sort_by_key(|(guest, _)| std::cmp::Reverse(places.get(&guest.key)));
    let mut changes = std::mem::take(&mut plan.changes);
    let mut needs: Vec<_> = changes.iter().map(|change| change.needs.clone()).collect();
    let needed_by = graph::reversed(&needs);
    let mut is_behind = vec![false; changes.len()];
    // From the last to the first, so that no wait needs what a later one holds back.
    for (guest, wait) in gates {
        let is_held = |at: &usize| guest.dependents.contains(&changes[*at].resource) && !changes[*at].work.deletes();
        let held = (0..is_behind.len()).filter(is_held).filter(|at| !matches!(changes[*at].work, Work::Detach(_)));
        let held: Vec<_> = held.collect();
        let mut pending = held.clone();
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_behind[at], true) {
                pending.extend(&needed_by[at]);
            }
        }
        let (ahead, behind): (Vec<_>, Vec<_>) = (0..is_behind.len()).partition(|at| !is_behind[*at]);
        // A guest that is not whole without what it holds back cannot be waited for first.
        if behind.iter().any(|at| changes[*at].resource == guest.key) {
            plan.inside.push(wait);
            continue;
        }
        held.iter().for_each(|at| needs[*at].push(changes.len()));
        needs.push(ahead);
        changes.push(wait);
    }
    let order = graph::sort(&needs).order;
    plan.changes = in_order(changes, needs, &order);
}

struct Outlook<'a> {
    guests: &'a Guests,
    bindings: &'a Bindings<'a>,
    stopped: HashSet<&'a Key>,
    made: HashSet<Key>,
    changed: HashSet<Key>,
    /// Those that may come out with other labels or addresses, which only the apply can tell.
    altered: HashSet<Key>,
}

impl Outlook<'_> {
    /// The object that it has now, and keeps.
    fn lasting(&self, key: &Key) -> Option<&Object> {
        self.bindings.live.get(key).copied().filter(|_| !self.made.contains(key))
    }

    fn wait(&self, Guest { key, settings, .. }: &Guest) -> Option<Change> {
        let mut readiness = settings.wait_for.clone().filter(|_| !self.stopped.contains(key))?;
        let object = self.lasting(key);
        if object.zip(readiness.record()).is_some_and(|(it, (label, value))| it.labels.get(&label) == Some(&value)) {
            readiness.console = None;
        }
        let port = readiness.port.map(|port| setting("port", u64::from(port).into()));
        let console = readiness.console.as_deref().map(|text| setting("console", text.into()));
        let mut fields: Vec<_> = console.into_iter().chain(port).collect();
        if fields.is_empty() {
            return None;
        }
        // A port is tried by every apply, which is no change.
        fields.retain(|_| self.changed.contains(key) || readiness.console.is_some());
        let work = Work::Wait(Wait { id: object.map(|it| it.id.clone()), readiness });
        Some(Change { fields, ..Change::new(key, work) })
    }

    fn provisioning(
        &self,
        provision: &Provision,
        variables: Option<PlaybookVariables>,
        is_forced: bool,
    ) -> Option<Change> {
        let hosts: Vec<_> = provision.hosts.iter().filter(|key| !self.stopped.contains(key)).cloned().collect();
        let names = Value::set(hosts.iter().map(|key| key.name.as_str()))?;
        let (label, provision) = (provision.label(), Provision { hosts, ..provision.clone() });
        let records: Vec<_> = provision.hosts.iter().map(|key| self.lasting(key)?.labels.get(&label)).collect();
        let fingerprint = variables.as_ref().map(|it| provision.fingerprint(it, self.guests, |key| self.lasting(key)));
        let why = match &fingerprint {
            _ if is_forced => "--replace asks for it",
            _ if records.iter().all(Option::is_none) => "",
            _ if records.iter().flatten().any(|record| *record == STARTED) => "its last run did not succeed",
            _ if records.contains(&None) => "it has a new host",
            None => "it runs again if its variables turn out to have changed",
            Some(wanted) if records.iter().any(|record| *record != Some(wanted)) => {
                "the playbook, a file that it uses, its variables or its hosts have changed"
            }
            Some(_) if provision.hosts.iter().any(|key| self.altered.contains(key)) => {
                "it runs again if this changes a host's name, labels or addresses"
            }
            Some(_) => return None,
        };
        let mut fields = vec![
            setting("playbook", provision.playbook.name.as_str().into()),
            setting("digest", provision.playbook.digest.as_str().into()),
            setting("hosts", names),
        ];
        let shown = variables.map_or(Value::Pending, |it| Secret::clone(&it.values).into());
        fields.extend(provision.variables.is_some().then(|| setting("vars", shown)));
        let notes = Some(why.to_owned()).filter(|why| !why.is_empty()).into_iter().collect();
        let (key, work) = (provision.key.clone(), Provisioning { provision, is_forced });
        Some(Change { fields, notes, ..Change::new(&key, Work::Provision(Box::new(work))) })
    }
}

fn setting(field: &str, value: Value) -> FieldChange {
    FieldChange { field: field.to_owned(), old: None, new: Some(value), mode: None }
}
