//! Creates and edits, as the protocol words them.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde_json::{Value as Json, json};

use super::secrets;
use crate::driver::{Amendment, CloudError, Creation, Edit, Reason};
use crate::kinds::described::{ADDRESS, Described, Description};
use crate::model::{DESCRIPTION, FieldChange, Fields, NAME, Object, RUNNING, STATE, STOPPED, Value, mark};
use crate::source::{Links, Tree};

pub struct Request {
    pub call: &'static str,
    /// A JSON object.
    pub body: Json,
    /// Those that the body holds.
    pub secrets: Vec<String>,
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
        self.secrets = secrets::among(description, fields);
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

fn related<'a>(objects: impl IntoIterator<Item = &'a Object>) -> Json {
    let one = |it: &Object| json!({ "kind": it.kind.name, "id": it.id, "name": it.name, "facts": it.facts });
    objects.into_iter().map(one).collect()
}

/// The digest that is stored must be that of the files which the driver reads.
fn check_paths(spec: &Described) -> Result<(), CloudError> {
    let has_changed = |(field, path): &(&&str, &PathBuf)| {
        Tree::list(path, Links::Follow).and_then(|tree| tree.digest()).ok().as_deref() != spec.fields.text(field)
    };
    let Some((_, path)) = spec.paths.iter().find(has_changed) else { return Ok(()) };
    let message = format!("the files at {} have changed since the plan was made", path.display());
    Err(CloudError::new(Reason::Invalid, message).with_remedy("apply again"))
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
    check_paths(spec)?;
    let mut request = Request::new(call, body).with_fields(spec.description, &creation.fields(), Some(spec));
    // What is left to the cloud is not set.
    request.body["fields"].as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    Ok(request)
}

pub fn edit(description: &Description, object: &Object, edit: &Edit<'_>) -> Result<Request, CloudError> {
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
                return Ok(Request::new("attach", json!({ "instance": object.id, "address": address })));
            }
            (amend(&mut after, amendment), Some(amendment))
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
    let goal = amendment.and_then(|it| it.goal?.downcast());
    goal.map_or(Ok(()), check_paths)?;
    Ok(Request::new("update", body).with_fields(description, &after.fields, goal))
}

/// Gives the names of what it has changed: the name and the description, or else the fields.
fn amend<'a>(object: &mut Object, amendment: &Amendment<'a>) -> Vec<&'a str> {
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
    amendment.changes.iter().map(|change| change.field.as_str()).collect()
}
