//! What a listing keeps of one object. It is written to the catalog, so it holds nothing that may be a secret.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::labelling;
use crate::model::mark::{self, OWNER, PROJECT, STACK};
use crate::model::{DESCRIPTION, Identity, LABELS, Object, PUBLIC_IP, STATE, Status, Usage, Value};

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub kind: String,
    pub id: String,
    pub name: String,
    pub zone: Option<String>,
    pub status: Status,
    created: Option<i64>,
    expires: Option<i64>,
    pub holder: Holder,
    /// The logical name.
    logical_name: Option<String>,
    pub is_protected: bool,
    pub usage: Usage,
    /// A pair for each field, or for each member of one that is a set. Only a comparison reads them.
    pub settings: Vec<(String, String)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Holder {
    Stack(Identity),
    /// It shows traces of earmark's labels, with these of project, stack and owner, but names no stack.
    Damaged([Option<String>; 3]),
    Nobody,
}

impl Entry {
    pub fn new(object: &Object, usage: Usage) -> Self {
        let holder = Holder::of(object);
        Self {
            kind: object.kind.to_string(),
            id: object.id.clone(),
            name: object.name.clone(),
            zone: object.zone.clone(),
            status: object.status,
            created: object.created_at.map(Timestamp::as_second),
            expires: object.expires_at().map(Timestamp::as_second),
            logical_name: object.key().map(|key| key.name),
            is_protected: object.is_protected(),
            settings: settings(object),
            holder,
            usage,
        }
    }

    pub fn identity(&self) -> Option<&Identity> {
        self.holder.identity()
    }

    /// As `kind.name`.
    pub fn resource(&self) -> Option<String> {
        self.logical_name.as_ref().map(|name| format!("{}.{name}", self.kind))
    }

    /// It stays the same when the object is replaced.
    pub fn reference(&self, provider: &str, scope: &str) -> Option<String> {
        Some(format!("{}/{}", self.identity()?.reference(provider, scope), self.resource()?))
    }

    pub fn created_at(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.created?).ok()
    }

    pub fn expires_at(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.expires?).ok()
    }

    #[must_use]
    pub fn without_settings(self) -> Self {
        Self { settings: Vec::new(), ..self }
    }

    /// Among those of one kind.
    pub fn order(&self) -> impl Ord {
        (&self.holder, &self.logical_name, &self.id)
    }
}

impl Holder {
    pub fn of(object: &Object) -> Self {
        let part = |key| object.labels.get(key).filter(|value| !value.is_empty()).cloned();
        match object.identity() {
            Some(identity) => Self::Stack(identity),
            None if labelling::shows_traces(object) => Self::Damaged([PROJECT, STACK, OWNER].map(part)),
            None => Self::Nobody,
        }
    }

    pub fn identity(&self) -> Option<&Identity> {
        if let Self::Stack(identity) = self { Some(identity) } else { None }
    }
}

fn settings(object: &Object) -> Vec<(String, String)> {
    let mut settings = Vec::new();
    for (field, value) in object.fields.iter().filter(|(field, _)| *field != STATE) {
        let members = Value::members(Some(value)).chain((!matches!(value, Value::Set(_))).then_some(value));
        settings.extend(members.filter_map(|member| Some((field.to_owned(), shown(member)?))));
    }
    settings.extend(object.setting(DESCRIPTION).as_ref().and_then(shown).map(|text| (DESCRIPTION.to_owned(), text)));
    settings.extend(object.facts.get(PUBLIC_IP).map(|ip| ("ip".to_owned(), ip.clone())));
    // Some clouds keep a guest's metadata among the labels, so only the values that a stack file set are safe.
    let from_file = mark::set_by_file(&object.labels);
    for (key, value) in object.labels.iter().filter(|(key, _)| !mark::is_reserved(key)) {
        settings.push(if from_file.contains(&key) {
            (format!("{LABELS}{key}"), value.clone())
        } else {
            ("other_labels".to_owned(), key.clone())
        });
    }
    settings.shrink_to_fit();
    settings
}

fn shown(value: &Value) -> Option<String> {
    match value {
        Value::Secret(_) | Value::Unknown => None,
        _ => Some(value.word().map_or_else(|| value.to_string(), str::to_owned)),
    }
}
