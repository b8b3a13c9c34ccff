//! `renamed_from`: the labels that name a resource, on its object and on what was made from it.

use super::{Bindings, Change, Relabelling, Work};
use crate::model::{ChangeMode, FieldChange, Key, LabelChanges, Link, Resource, Stack, Value, mark};

/// Each shows its fields, unless the resource has one of `changes` to show them in.
pub fn relabellings(stack: &Stack, bindings: &Bindings<'_>, changes: &mut [Change]) -> Vec<Change> {
    let renamed = stack.resources.iter().filter(|it| !bindings.heirs.is_empty() && !it.key.kind.borrows_labels());
    let mut relabellings: Vec<_> = renamed.filter_map(|resource| relabelling(resource, bindings)).collect();
    for relabelling in &mut relabellings {
        let is_its_own = |it: &&mut Change| it.work.id() == relabelling.work.id() && !it.work.is_auxiliary();
        if let Some(change) = changes.iter_mut().find(is_its_own) {
            change.fields.splice(..0, relabelling.fields.drain(..));
        }
    }
    relabellings
}

fn relabelling(resource: &Resource, bindings: &Bindings<'_>) -> Option<Change> {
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
    let work = Work::Relabel(Relabelling { id: object.id.clone(), from: Some(from), labels, verb: "rename" });
    (!fields.is_empty()).then(|| Change { fields, ..Change::new(&resource.key, work) })
}
