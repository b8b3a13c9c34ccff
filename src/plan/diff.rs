//! Compares a resource with a live object, field by field.

use crate::model::{
    Capability, DESCRIPTION, FieldChange, Fields, Key, Kind, LABELS, LabelChanges, Labels, Link, NAME, Object, PROTECT,
    Resource, Value, ZONE, mark,
};

/// What a create sets. Switches that are off and choices left to the cloud go without saying.
pub fn for_create(resource: &Resource) -> Vec<FieldChange> {
    let fields = wanted(resource);
    let said = fields.iter().filter(|(_, value)| !matches!(value, Value::Unknown | Value::Bool(false)));
    said.map(|(field, value)| FieldChange { field: field.to_owned(), old: None, new: Some(value.clone()), mode: None })
        .collect()
}

/// `key_of` tells which resource a live object's link stands for.
pub fn between(
    resource: &Resource,
    object: &Object,
    capability: &Capability,
    key_of: &impl Fn(&Link) -> Option<Key>,
) -> Vec<FieldChange> {
    // Labels that the file does not set, and never did, are other tools' business.
    let (mut labels, were_set) = (object.labels.clone(), mark::set_by_file(&object.labels));
    let is_pending = |key: &str| resource.pending.get(&format!("{LABELS}{key}")).is_some();
    labels.retain(|key, _| resource.labels.contains_key(key) || were_set.contains(&key) || is_pending(key));
    let zone = object.zone.as_deref().map(Value::from);
    let own = object.fields.relinked(&|link| key_of(link).map(Link::Resource));
    let name = if object.name.is_empty() && !resource.is_named { &resource.name } else { &object.name };
    let live = all_fields(object.kind, [name, &object.description], zone, own, &labels, object.is_protected());
    let wanted = wanted(resource);

    let only_live = live.iter().filter(|(field, _)| wanted.get(field).is_none());
    let changed = |(field, _): (&str, &Value)| {
        let (old, new) = (live.get(field), wanted.get(field));
        (old != new && !is_untold(&live, field) && !is_untold(&wanted, field)).then(|| FieldChange {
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

/// So is every key of a map that is unknown as a whole.
pub fn is_untold(fields: &Fields, field: &str) -> bool {
    fields.get(field).or_else(|| fields.get(field.split_once('.')?.0)) == Some(&Value::Unknown)
}

pub fn is_label(change: &FieldChange) -> bool {
    change.field.starts_with(LABELS) || change.field == PROTECT
}

/// Takes those of `changes` out that are changes to labels, and gives them as such.
pub fn take_labels(changes: &mut Vec<FieldChange>, resource: &Resource, object: &Object) -> LabelChanges {
    let mut labels = LabelChanges::new();
    for FieldChange { field, new, .. } in changes.extract_if(.., |it| it.field.starts_with(LABELS)) {
        labels.insert(field[LABELS.len()..].to_owned(), new.and_then(|value| value.word().map(str::to_owned)));
    }
    if !labels.is_empty() {
        let record = mark::record_of_keys(resource.labels.keys());
        labels.extend(mark::exchange(&object.labels, mark::is_record_of_keys, record));
    }
    for _ in changes.extract_if(.., |it| it.field == PROTECT) {
        labels.insert(mark::PROTECT.to_owned(), resource.protect.then(|| "true".to_owned()));
    }
    labels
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
        .with_some(NAME, (!kind.is_part()).then_some(name.as_str()))
        .with_some(DESCRIPTION, Some(description.as_str()).filter(|text| !text.is_empty()))
        .with_some(ZONE, zone)
        .followed_by(own);
    let fields = labels.iter().fold(fields, |all, (key, value)| all.with(&format!("{LABELS}{key}"), value.as_str()));
    fields.with_some(PROTECT, (!kind.borrows_labels()).then_some(is_protected))
}
