//! Compares a resource with a live object, field by field.

use crate::model::{Capability, ChangeMode, Fields, Key, Labels, Object, Resource, Value, ZONE};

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
    labels.retain(|key, _| resource.labels.contains_key(key));
    let zone = object.zone.as_deref().map(Value::from);
    let live = all_fields(&object.name, &object.description, zone, object.fields.with_keys(key_of), &labels)
        .with("protect", object.is_protected());
    let wanted = wanted(resource);

    let only_live = live.iter().filter(|(field, _)| wanted.get(field).is_none());
    let changed = |(field, _): (&str, &Value)| {
        let (old, new) = (live.get(field), wanted.get(field));
        (old != new && ![old, new].contains(&Some(&Value::Unknown))).then(|| FieldChange {
            field: field.to_owned(),
            old: old.cloned(),
            new: new.cloned(),
            mode: Some(capability.change_mode(field, old, new)),
        })
    };
    wanted.iter().chain(only_live).filter_map(changed).collect()
}

fn wanted(resource: &Resource) -> Fields {
    let zone = resource.zone.as_ref().map(|_| resource.zone_name().map_or(Value::Unknown, Value::from));
    all_fields(&resource.name, &resource.description, zone, resource.spec.fields(), &resource.labels)
        .with("protect", resource.protect)
}

fn all_fields(name: &str, description: &str, zone: Option<Value>, own: Fields, labels: &Labels) -> Fields {
    let fields = Fields::default()
        .with("name", name)
        .with_some("description", Some(description).filter(|text| !text.is_empty()))
        .with_some(ZONE, zone)
        .followed_by(own);
    labels.iter().fold(fields, |fields, (key, value)| fields.with(&format!("labels.{key}"), value.as_str()))
}
