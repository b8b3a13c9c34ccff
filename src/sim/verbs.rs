//! The verbs that every kind has.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value as Json, json};

use super::cloud::{Cloud, text};
use super::error::{Code, Error};
use super::kinds::{Kind, Names, Verb};
use super::operation::without_metadata;
use super::quota;
use super::reading::Reading;
use super::session::{Pending, Session};

pub const COMMON: &[Verb] = &[
    ("create", create),
    ("get", get),
    ("list", list),
    ("delete", delete),
    ("update", update),
    ("list-operations", list_operations),
];
/// For the kinds that have them.
pub const ADD_LABELS: Verb = ("add-labels", add_labels);
pub const REMOVE_LABELS: Verb = ("remove-labels", remove_labels);

pub const TARGET_FLAGS: &[&str] = &["--id", "--name", "--async"];
const DEFAULT_LIMIT: u64 = 1000;

type Labels = BTreeMap<String, String>;

fn create(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    let line = session.line;
    line.allow_only(&[&["--name", "--description", "--labels", "--async"], kind.create_flags])?;
    let (folder, labels) = (session.folder()?, line.map("--labels")?);
    let name = line.text("--name").or(session.positional).unwrap_or_default();
    let description = line.text("--description").unwrap_or_default();
    validate(kind, name, description, &labels)?;
    session.mutate(kind, |cloud| {
        let id = cloud.new_id(kind.id_prefix);
        let mut body = json!({
            "id": id,
            "folder_id": folder,
            "created_at": format!("{:.0}", cloud.now),
            "name": name,
            "description": description,
            "labels": labels,
        });
        // The kind's own checks come before that of the name, as a subnet's overlap does in the real cloud.
        let own = (kind.create)(session, cloud, &body)?;
        own.as_object().into_iter().flatten().for_each(|(field, value)| body[field] = value.clone());
        check_name_is_free(session, cloud, kind, &body)?;
        if quota::objects_in_use(cloud, kind) >= session.settings.quota(kind.quota) {
            return Err(Code::ResourceExhausted.says(format!("Quota limit {} exceeded", kind.quota)));
        }
        cloud.insert(kind, body);
        Ok(Pending { statuses: kind.create_statuses, ..Pending::new("Create", id, kind.create_seconds) })
    })
}

fn get(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[&["--id", "--name"], kind.get_flags])?;
    let cloud = session.read()?;
    let id = session.target(&cloud, kind)?;
    let view = match cloud.get(kind, &id) {
        Ok(body) => show(session, &cloud, kind, body),
        Err(error) => (kind.public)(&cloud, &id).ok_or(error)?,
    };
    Ok(if session.line.switch("--full") { view } else { without_metadata(view) })
}

fn list(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[&["--limit"]])?;
    let (folder, cloud, limit) = (session.folder()?, session.read()?, limit(session)?);
    let current = cloud.of_kind(kind).filter(|body| cloud.stale.iter().all(|stale| body["id"] != stale.id));
    let mut listed: Vec<_> = current.map(|body| show(session, &cloud, kind, body)).collect();
    let mut shown = HashSet::new();
    let stale = cloud.stale.iter().filter(|stale| stale.kind == kind.noun && shown.insert(&stale.id));
    listed.extend(stale.filter_map(|stale| stale.view.clone()));
    Ok(listed.into_iter().filter(|view| view["folder_id"] == folder).take(limit).map(without_metadata).collect())
}

fn list_operations(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    let cloud = session.read()?;
    operations_on(session, kind, text(&cloud.get(kind, &session.target(&cloud, kind)?)?["id"]))
}

pub fn operations_on(session: &Session<'_>, kind: &Kind, id: &str) -> Result<Json, Error> {
    session.line.allow_only(&[&["--id", "--name", "--limit"]])?;
    let cloud = session.read()?;
    let newest_first = cloud.operations.iter().rev().filter(|operation| operation.target == id);
    Ok(newest_first.take(limit(session)?).map(|operation| operation.view(kind)).collect())
}

pub fn limit(session: &Session<'_>) -> Result<usize, Error> {
    let limit = match session.line.number("--limit")?.unwrap_or(DEFAULT_LIMIT) {
        limit if limit <= DEFAULT_LIMIT => limit,
        _ if session.settings.reads(Reading::LimitIsCapped) => DEFAULT_LIMIT,
        _ if session.settings.reads(Reading::LimitIsRefused) => return Err(Error::invalid("PageSize", "too large")),
        limit => limit,
    };
    Ok(limit.try_into().unwrap_or(usize::MAX))
}

fn show(session: &Session<'_>, cloud: &Cloud, kind: &Kind, body: &Json) -> Json {
    let mut view = cloud.view(kind, body);
    let is_new = || cloud.operations.iter().any(|it| !it.done && it.verb == "Create" && body["id"] == it.target);
    if let Some(fields) = view.as_object_mut().filter(|_| session.settings.reads(Reading::LateLabels) && is_new()) {
        fields.shift_remove("labels");
    }
    view
}

fn delete(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[TARGET_FLAGS])?;
    session.mutate(kind, |cloud| {
        let id = session.target(cloud, kind)?;
        if let Some(obstacle) = (kind.obstacle)(session, cloud, cloud.get_idle(kind, &id)?) {
            return Err(Code::FailedPrecondition.says(obstacle));
        }
        let statuses = kind.create_statuses.map(|_| ("DELETING", "DELETING"));
        Ok(Pending { statuses, ..Pending::new("Delete", id, kind.delete_seconds) })
    })
}

fn update(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    let line = session.line;
    line.allow_only(&[TARGET_FLAGS, &["--new-name", "--description", "--labels"], kind.update_flags])?;
    let labels = line.text("--labels").map(|_| line.map("--labels")).transpose()?;
    rewrite(session, kind, |name, description, old_labels| {
        line.text("--new-name").inspect(|new| *name = (*new).to_owned());
        line.text("--description").inspect(|new| *description = (*new).to_owned());
        labels.into_iter().for_each(|new| *old_labels = new);
    })
}

fn add_labels(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[TARGET_FLAGS, &["--labels"]])?;
    let added = session.line.map("--labels")?;
    rewrite(session, kind, |_, _, labels| labels.extend(added))
}

fn remove_labels(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[TARGET_FLAGS, &["--labels"]])?;
    let removed = session.line.list("--labels");
    rewrite(session, kind, |_, _, labels| labels.retain(|key, _| !removed.contains(&key.as_str())))
}

/// Changes an object's name, description and labels, and what the flags of its kind say.
fn rewrite(
    session: &Session<'_>,
    kind: &Kind,
    change: impl FnOnce(&mut String, &mut String, &mut Labels),
) -> Result<Json, Error> {
    alter(session, kind, "Update", 1.0, |cloud, body| {
        let [mut name, mut description] = ["name", "description"].map(|field| text(&body[field]).to_owned());
        let mut labels = serde_json::from_value(body["labels"].take()).unwrap_or_default();
        change(&mut name, &mut description, &mut labels);
        validate(kind, &name, &description, &labels)?;
        (body["name"], body["description"], body["labels"]) = (json!(name), json!(description), json!(labels));
        (kind.update)(session, cloud, body)?;
        check_name_is_free(session, cloud, kind, body)
    })
}

/// Changes the object that the command is about. A status that `change` sets lasts as long as the operation.
pub fn alter(
    session: &Session<'_>,
    kind: &Kind,
    verb: &'static str,
    real_seconds: f64,
    change: impl FnOnce(&mut Cloud, &mut Json) -> Result<(), Error>,
) -> Result<Json, Error> {
    session.mutate(kind, |cloud| {
        let id = session.target(cloud, kind)?;
        let mut body = cloud.get_idle(kind, &id)?.clone();
        let at_rest = ["RUNNING", "STOPPED", "ACTIVE"].into_iter().find(|status| body["status"] == *status);
        change(cloud, &mut body)?;
        let statuses = match text(&body["status"]) {
            "STOPPING" => Some(("STOPPING", "STOPPED")),
            "STARTING" => Some(("STARTING", "RUNNING")),
            "UPDATING" => Some(("UPDATING", at_rest.unwrap_or("ERROR"))),
            _ => None,
        };
        cloud.edit(&id, |stored| *stored = body);
        Ok(Pending { statuses, ..Pending::new(verb, id, real_seconds) })
    })
}

pub fn check_name_is_free(session: &Session<'_>, cloud: &Cloud, kind: &Kind, body: &Json) -> Result<(), Error> {
    let name = text(&body["name"]);
    let is_near = |other: &Json| match kind.names {
        Names::Free => false,
        Names::UniqueUnless(reading) if session.settings.reads(reading) => false,
        Names::Unique | Names::UniqueUnless(_) => other["folder_id"] == body["folder_id"],
        Names::UniqueInTheCloud => true,
    };
    if name.is_empty() || !cloud.of_kind(kind).any(|it| it["name"] == name && it["id"] != body["id"] && is_near(it)) {
        return Ok(());
    }
    if matches!(kind.names, Names::UniqueInTheCloud) {
        return Err(Code::AlreadyExists.says(format!("{} '{name}@b1gsimulatedcloud001' already exists", kind.title)));
    }
    let name = if kind.service == "compute" { format!("\"{name}\"") } else { name.to_owned() };
    Err(Code::AlreadyExists.says(format!("{} with name {name} already exists", kind.title)))
}

fn validate(kind: &Kind, name: &str, description: &str, labels: &Labels) -> Result<(), Error> {
    let holds_only = |text: &str, extra: &str| {
        text.len() <= 63 && text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_') || extra.contains(c))
    };
    let starts_with_letter = |text: &str| text.starts_with(|c: char| c.is_ascii_lowercase());
    let folded = if kind.service == "vpc" { name.to_ascii_lowercase() } else { name.to_owned() };
    if !(name.is_empty() || (holds_only(&folded, "") && starts_with_letter(&folded) && !name.ends_with(['-', '_']))) {
        return Err(Error::invalid("Name", "invalid resource name"));
    }
    if description.chars().count() > 256 {
        return Err(Error::invalid("Description", "length must be at most 256"));
    }
    if labels.len() > 64 {
        return Err(Error::invalid("Labels", "size must be at most 64"));
    }
    for (key, value) in labels {
        if !holds_only(key, kind.label_punctuation) || !starts_with_letter(key) {
            return Err(Error::invalid("Labels", format!("invalid label key \"{key}\"")));
        }
        if !holds_only(value, kind.label_punctuation) {
            return Err(Error::invalid("Labels", format!("invalid label value \"{value}\"")));
        }
    }
    Ok(())
}
