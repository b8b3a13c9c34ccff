//! Where each service keeps an object's labels, its name and its description, and the calls that change them.

use serde_json::{Map, Value as Json, json};
use ureq::http::Method;

use super::api::{Api, Request};
use super::codec::Live;
use super::collection::Collection;
use super::mark;
use super::service::Service::{Cinder, Glance, Neutron, Nova, Octavia};
use super::wire::{Fields as _, unreadable};
use crate::driver::creation::unsendable;
use crate::driver::{CloudError, Creation};
use crate::model::mark::{PROTECT, changed};
use crate::model::{DESCRIPTION, FieldChange, LabelChanges, Labels, NAME, Object, Secret, Value};

pub struct Head {
    pub name: String,
    pub description: String,
    pub labels: Labels,
}

pub fn read(collection: Collection, json: &Json) -> Result<Head, CloudError> {
    let (name, description) = (json.text(NAME), json.text(DESCRIPTION));
    // Without it, one of ours would pass for a stranger's. Nova lists so while one of its cells is down.
    let home = match collection.service {
        Neutron => DESCRIPTION,
        Nova | Cinder => "metadata",
        Glance | Octavia => "tags",
    };
    if json.get(home).is_none() {
        return Err(unreadable(format!("it leaves out the {home} of {}", collection.path(json.text("id")))));
    }
    let (name, description, labels) = match collection.service {
        Nova | Cinder => (name, description, metadata(json)),
        Octavia => (name, description, of_tags(json)),
        Neutron => {
            let (marked, rest) = mark::read(description);
            let free = of_tags(json).into_iter().filter(|(key, _)| !mark::holds(key) || key == PROTECT);
            (name, rest, free.chain(marked).collect())
        }
        // Cinder can give a new image nothing but a name.
        Glance => {
            let (marked, rest) = mark::read(name);
            (rest, description, of_tags(json).into_iter().chain(marked).collect())
        }
    };
    Ok(Head { name: name.to_owned(), description: description.to_owned(), labels })
}

pub fn metadata(json: &Json) -> Labels {
    let entries = json["metadata"].as_object().into_iter().flatten();
    entries.filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned()))).collect()
}

pub fn of_tags(json: &Json) -> Labels {
    let pair = |tag: &String| tag.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned()));
    json.words("tags").iter().filter_map(pair).collect()
}

pub fn as_tags(labels: &Labels) -> Vec<String> {
    labels.iter().map(|(key, value)| format!("{key}={value}")).collect()
}

pub fn line(labels: &Labels, text: &str) -> Result<String, CloudError> {
    mark::write(labels, text).ok_or_else(|| {
        unsendable(format!("its description and earmark's mark do not fit into {} characters", mark::LONGEST))
            .with_remedy("shorten the description")
    })
}

/// A create's body with the name, the description and the labels added.
pub fn body(collection: Collection, creation: &Creation<'_>, own: Json) -> Result<Json, CloudError> {
    let (resource, labels) = (creation.resource, creation.labels);
    let mut body = json!({ NAME: resource.name });
    if !resource.description.is_empty() {
        body[DESCRIPTION] = json!(resource.description);
    }
    match collection.service {
        Neutron => body[DESCRIPTION] = json!(line(labels, &resource.description)?),
        Nova | Cinder => body["metadata"] = json!(labels),
        Glance | Octavia => body["tags"] = json!(as_tags(labels)),
    }
    let all = [body, own].into_iter().filter_map(|it| if let Json::Object(map) = it { Some(map) } else { None });
    // What the kind gives as null is left out.
    Ok(all.flatten().collect::<Map<_, _>>().into_iter().filter(|(_, value)| !value.is_null()).collect())
}

/// Labels and tags that the changes do not name are kept.
pub fn relabel(
    api: &Api<'_>,
    collection: Collection,
    Live { json, object }: &Live,
    changes: &LabelChanges,
) -> Result<(), CloudError> {
    let (id, head) = (json.text("id"), read(collection, json)?);
    let labels = changed(&head.labels, changes);
    let tags_with = |new: Labels| {
        let is_replaced = |key: &str| changes.contains_key(key) || new.contains_key(key);
        let kept =
            json.words("tags").into_iter().filter(|tag| !tag.split_once('=').is_some_and(|(key, _)| is_replaced(key)));
        kept.chain(as_tags(&new)).collect::<Vec<_>>()
    };
    let request = match collection.service {
        Nova | Cinder => return set_metadata(api, collection, json, changes),
        Octavia => collection.put(id, json!({ "tags": tags_with(labels) })),
        Glance => {
            // Its mark may still stand in the name.
            let default = || Some(object.identity()?.default_name(&object.key()?.name));
            let name = Some(head.name).filter(|it| !it.is_empty()).or_else(default);
            patch(collection, id, json!({ NAME: name, "tags": tags_with(labels) }))
        }
        Neutron => {
            if changes.keys().any(|key| mark::holds(key)) {
                let description = line(&labels, &head.description)?;
                api.send(&collection.put(id, json!({ DESCRIPTION: description })).unless_changed_since(json))?;
            }
            let tags = tags_with(
                labels.into_iter().filter(|(key, _)| !mark::holds(key) && changes.contains_key(key)).collect(),
            );
            if tags == json.words("tags") {
                return Ok(());
            }
            collection.below(id, Method::PUT, "/tags", json!({ "tags": tags }))
        }
    };
    api.send(&request).map(drop)
}

/// One call, so that a kill cannot leave half a mark. Only a removal has to rewrite the keys of others.
pub fn set_metadata(
    api: &Api<'_>,
    collection: Collection,
    json: &Json,
    changes: &LabelChanges,
) -> Result<(), CloudError> {
    let (method, base) = match changes.values().all(Option::is_some) {
        true => (Method::POST, Labels::new()),
        false => (Method::PUT, metadata(json)),
    };
    let all = changed(&base, changes);
    let secrets = all.values().map(|value| Secret::new(value.as_str())).collect();
    let request = collection.below(json.text("id"), method, "/metadata", json!({ "metadata": all }));
    api.send(&Request { secrets, ..request }).map(drop)
}

/// `None` where the changes are to neither the name nor the description.
pub fn retitle(
    collection: Collection,
    json: &Json,
    object: &Object,
    changes: &[FieldChange],
) -> Result<Option<Request>, CloudError> {
    let mut body = Map::new();
    for field in [NAME, DESCRIPTION] {
        let Some(change) = FieldChange::find(changes, field) else { continue };
        let text = change.new.as_ref().and_then(Value::word).unwrap_or_default();
        let is_marked = field == DESCRIPTION && collection.service == Neutron;
        body.insert(
            field.to_owned(),
            if is_marked { line(&mark::read(json.text(field)).0, text)? } else { text.to_owned() }.into(),
        );
    }
    Ok((!body.is_empty()).then(|| match collection.service {
        Glance => {
            // Its mark may still stand in the name.
            let bare = json.words("tags").into_iter().filter(|tag| !tag.contains('='));
            body.insert("tags".to_owned(), bare.chain(as_tags(&object.labels)).collect());
            patch(collection, &object.id, body.into())
        }
        _ => collection.put(&object.id, body.into()).unless_changed_since(json),
    }))
}

pub fn patch(collection: Collection, id: &str, values: Json) -> Request {
    let set = |(key, value): (&String, &Json)| json!({ "op": "add", "path": format!("/{key}"), "value": value });
    let body = values.as_object().into_iter().flatten().map(set).collect();
    collection.below(id, Method::PATCH, "", body).header("Content-Type", "application/openstack-images-v2.1-json-patch")
}
