//! Creates and edits, as the protocol words them.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Value as Json, json};

use crate::driver::{Amendment, CloudError, Creation, Edit};
use crate::kinds::described::{ADDRESS, Described, Description, Field};
use crate::model::{DESCRIPTION, FieldChange, Fields, NAME, Object, RUNNING, STATE, STOPPED, Secret, Value, mark};

pub struct Request {
    pub call: &'static str,
    /// A JSON object.
    pub body: Json,
    /// Those that the body holds.
    pub secrets: Vec<Secret>,
}

impl Request {
    pub fn new(call: &'static str, body: Json) -> Self {
        Self { call, body, secrets: Vec::new() }
    }

    fn with_fields(mut self, description: &Description, fields: &Fields, spec: Option<&Described>) -> Self {
        let sent = description.fields.iter().filter_map(|field| Some((field.name, field.sent_as(fields)?)));
        self.body["fields"] = sent.chain(fields.text(STATE).map(|state| (STATE, json!(state)))).collect();
        let paths = spec.into_iter().flat_map(|spec| &spec.paths);
        self.body["paths"] = paths.map(|(field, path)| (*field, path.to_string_lossy())).collect();
        for field in description.fields.iter().filter(|field| field.is_secret) {
            gather_secrets(&self.body["fields"][field.name], &mut self.secrets);
        }
        self
    }
}

/// For a trace.
impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.call)?;
        let subject = ["id", "instance", NAME].into_iter().find_map(|key| self.body[key].as_str());
        self.body["kind"].as_str().into_iter().chain(subject).try_for_each(|word| write!(f, " {word}"))
    }
}

fn gather_secrets(json: &Json, secrets: &mut Vec<Secret>) {
    match json {
        Json::String(text) => secrets.push(Secret::new(text.as_str()).certain(true)),
        Json::Number(number) => secrets.push(Secret::new(number.to_string()).certain(true)),
        Json::Array(members) => members.iter().for_each(|member| gather_secrets(member, secrets)),
        Json::Object(entries) => entries.values().for_each(|value| gather_secrets(value, secrets)),
        Json::Null | Json::Bool(_) => {}
    }
}

fn related<'a>(objects: impl IntoIterator<Item = &'a Object>) -> Json {
    let one = |it: &Object| json!({ "kind": it.kind.name, "id": it.id, "name": it.name, "facts": it.facts });
    objects.into_iter().map(one).collect()
}

pub fn create(call: &'static str, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let (resource, spec) = (creation.resource, creation.spec::<Described>()?);
    let body = json!({
        "kind": resource.key.kind.name,
        "name": resource.name,
        "description": resource.description,
        "zone": resource.zone_name(),
        "labels": creation.labels,
        "related": related(creation.dependencies.values()),
    });
    let mut request = Request::new(call, body).with_fields(spec.description, &creation.fields(), Some(spec));
    // What is left to the cloud is not set.
    request.body["fields"].as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    Ok(request)
}

pub fn edit(description: &Description, object: &Object, edit: &Edit<'_>) -> Request {
    let mut after = object.clone();
    let (changed, amendment) = match edit {
        Edit::Labels(changes) => {
            after.labels = mark::changed(&object.labels, changes);
            (vec!["labels"], None)
        }
        Edit::Start | Edit::Stop => {
            after.fields.set(STATE, if matches!(edit, Edit::Start) { RUNNING } else { STOPPED }.into());
            (vec![STATE], None)
        }
        Edit::Amend(amendment) => {
            if let Some(change) = amendment.of(ADDRESS).filter(|_| description.attaches_address) {
                let address = change.new.as_ref().and_then(Value::word);
                return Request::new("attach", json!({ "instance": object.id, "address": address }));
            }
            (amend(description, &mut after, amendment), Some(amendment))
        }
    };
    let body = json!({
        "kind": after.kind.name,
        "id": after.id,
        "name": after.name,
        "description": after.description,
        "labels": after.labels,
        "related": related(amendment.into_iter().flat_map(|it| it.related)),
        "changed": changed,
    });
    Request::new("update", body).with_fields(description, &after.fields, amendment.and_then(|it| it.goal?.downcast()))
}

/// Gives the names of what it has changed: the name and the description, or else the fields.
fn amend<'a>(description: &Description, object: &mut Object, amendment: &Amendment<'a>) -> Vec<&'a str> {
    let is_head = |change: &&FieldChange| [NAME, DESCRIPTION].contains(&change.field.as_str());
    let heads: BTreeMap<_, _> =
        amendment.changes.iter().filter(is_head).map(|it| (it.field.as_str(), &it.new)).collect();
    if !heads.is_empty() {
        for (field, text) in [(NAME, &mut object.name), (DESCRIPTION, &mut object.description)] {
            if let Some(new) = heads.get(field) {
                *text = new.as_ref().and_then(Value::word).unwrap_or_default().to_owned();
            }
        }
        return heads.into_keys().collect();
    }
    object.fields = object.fields.after(amendment.changes);
    if let Some(goal) = amendment.goal.map(|goal| goal.fields()) {
        description.fields.iter().filter(|it| it.is_secret).for_each(|it| retell(it, &goal, &mut object.fields));
    }
    amendment.changes.iter().map(|change| change.field.as_str()).collect()
}

/// A driver that cannot give a secret back may need it again.
fn retell(secret: &Field, goal: &Fields, fields: &mut Fields) {
    let is_of_it = |name: &str| name.split('.').next() == Some(secret.name);
    if fields.iter().any(|(name, value)| is_of_it(name) && *value == Value::Unknown) {
        let kept = fields.iter().filter(|(name, _)| !is_of_it(name));
        let all = kept.chain(goal.iter().filter(|(name, _)| is_of_it(name)));
        *fields = all.fold(Fields::default(), |fields, (name, value)| fields.with(name, value.clone()));
    }
}
