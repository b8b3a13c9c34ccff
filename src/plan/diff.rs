//! Compares a resource with a live object, field by field.

use crate::model::{Capability, ChangeMode, Fields, Key, Kind, Labels, Object, Resource, Value, ZONE};

#[derive(Clone, Debug)]
pub struct FieldChange {
    pub field: String,
    pub old: Option<Value>,
    pub new: Option<Value>,
    /// `None` in a create.
    pub mode: Option<ChangeMode>,
}

/// What a create sets. Switches that are off and choices left to the cloud go without saying.
pub fn for_create(resource: &Resource) -> Vec<FieldChange> {
    let fields = wanted(resource);
    let said = fields.iter().filter(|(_, value)| !matches!(value, Value::Unknown | Value::Bool(false)));
    said.map(|(field, value)| FieldChange { field: field.to_owned(), old: None, new: Some(value.clone()), mode: None })
        .collect()
}

/// `key_of` tells which resource an id stands for.
pub fn between(
    resource: &Resource,
    object: &Object,
    capability: &Capability,
    key_of: &impl Fn(&str) -> Option<Key>,
) -> Vec<FieldChange> {
    // Labels that the file does not set are other tools' business.
    let mut labels = object.labels.clone();
    labels
        .retain(|key, _| resource.labels.contains_key(key) || resource.pending.get(&format!("labels.{key}")).is_some());
    let zone = object.zone.as_deref().map(Value::from);
    let own = object.fields.with_keys(key_of);
    let live = all_fields(object.kind, [&object.name, &object.description], zone, own, &labels, object.is_protected());
    let wanted = wanted(resource);

    let only_live = live.iter().filter(|(field, _)| wanted.get(field).is_none());
    let changed = |(field, _): (&str, &Value)| {
        let (old, new) = (live.get(field), wanted.get(field));
        (old != new && ![old, new].contains(&Some(&Value::Unknown))).then(|| FieldChange {
            field: field.to_owned(),
            old: match (old, new) {
                (Some(Value::Secret(old)), Some(Value::Secret(new))) => {
                    Some(old.clone().certain(new.is_certain).into())
                }
                _ => old.cloned(),
            },
            new: new.cloned(),
            mode: Some(capability.change_mode(field, old, new)),
        })
    };
    wanted.iter().chain(only_live).filter_map(changed).collect()
}

fn wanted(resource: &Resource) -> Fields {
    let zone = resource.zone.as_ref().map(|_| resource.zone_name().map_or(Value::Unknown, Value::from));
    let Resource { key, name, description, labels, spec, protect, pending, .. } = resource;
    let mut fields = all_fields(key.kind, [name, description], zone, spec.fields(), labels, *protect);
    pending.iter().for_each(|(field, value)| fields.set(field, value.clone()));
    fields
}

fn all_fields(
    kind: Kind,
    [name, description]: [&String; 2],
    zone: Option<Value>,
    own: Fields,
    labels: &Labels,
    is_protected: bool,
) -> Fields {
    let fields = Fields::default()
        .with_some("name", (!kind.is_part()).then_some(name.as_str()))
        .with_some("description", Some(description.as_str()).filter(|text| !text.is_empty()))
        .with_some(ZONE, zone)
        .followed_by(own);
    let fields = labels.iter().fold(fields, |all, (key, value)| all.with(&format!("labels.{key}"), value.as_str()));
    fields.with_some("protect", (!kind.borrows_labels()).then_some(is_protected))
}
