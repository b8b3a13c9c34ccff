//! The labels that name a resource, on its object and on what was made from it.

use std::collections::HashSet;

use super::{Bindings, Change, Relabelling, Work};
use crate::model::{ChangeMode, FieldChange, Key, LabelChanges, Link, Resource, Stack, Value, mark};

/// Each shows its fields, unless the resource has one of `changes` to show them in.
pub fn relabellings(
    stack: &Stack,
    bindings: &Bindings<'_>,
    replaced: &HashSet<Key>,
    changes: &mut [Change],
) -> Vec<Change> {
    let renamed =
        stack.resources.iter().filter(|it| bindings.heirs.len() + replaced.len() > 0 && !it.key.kind.borrows_labels());
    let mut relabellings: Vec<_> = renamed.filter_map(|resource| relabelling(resource, bindings, replaced)).collect();
    for relabelling in relabellings.iter_mut().filter(|it| !it.fields.is_empty()) {
        let is_its_own = |it: &&mut Change| it.work.id() == relabelling.work.id() && !it.work.is_auxiliary();
        if let Some(change) = changes.iter_mut().find(is_its_own) {
            change.fields.splice(..0, relabelling.fields.drain(..));
        }
    }
    relabellings
}

fn relabelling(resource: &Resource, bindings: &Bindings<'_>, replaced: &HashSet<Key>) -> Option<Change> {
    let object = bindings.live.get(&resource.key)?;
    let from = object.key()?;
    let (mut labels, mut fields) = (LabelChanges::new(), Vec::new());
    let mut rename = |field: &str, label: String, old: &Key, new: &Key| {
        labels.insert(label, Some(new.name.clone()));
        let [old, new] = [old, new].map(|key| Some(Link::Resource(key.clone()).into()));
        fields.push(FieldChange::of(field, old, new, ChangeMode::InPlace));
    };
    if from != resource.key {
        rename("resource", mark::of_name(&from).0, &from, &resource.key);
    }
    for (field, value) in object.fields.iter() {
        if let Value::Link(Link::Resource(source)) = value
            && let Some(heir) = bindings.heirs.get(source)
        {
            rename(field, mark::input_key(field), source, heir);
        }
    }
    // An adopted object may know its source only by an id, which is about to go.
    for (field, name) in resource.spec.inputs().into_iter().filter(|_| !replaced.contains(&resource.key)) {
        let source = object.fields.word(field).and_then(|id| bindings.key_of(id));
        if source.is_some_and(|source| source.name == name && replaced.contains(&source)) {
            labels.insert(mark::input_key(field), Some(name));
        }
    }
    let verb = if fields.is_empty() { "record" } else { "rename" };
    let relabelling = Some(Relabelling { id: object.id.clone(), from: Some(from), labels, verb });
    let work = Work::Relabel(relabelling.filter(|it| !it.labels.is_empty())?);
    Some(Change { fields, ..Change::new(&resource.key, work) })
}
