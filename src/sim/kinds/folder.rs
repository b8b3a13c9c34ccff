//! A folder's access bindings. Folders themselves are not stored, and each binding is an object of its own.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::{Kind, VPC, service_account};
use crate::sim::cloud::Record;
use crate::sim::error::{Code, Error};
use crate::sim::operation::Parts;
use crate::sim::reading::Reading;
use crate::sim::session::{DEFAULT_FOLDER, Pending, Session};
use crate::sim::verbs::{self, TARGET_FLAGS};

pub const KIND: Kind = Kind {
    service: "resource-manager",
    noun: "folder",
    title: "Folder",
    message: "Folder",
    id_prefix: "b1g",
    is_stored: false,
    verbs: &[
        ("list", list),
        ("list-access-bindings", list_bindings),
        ("add-access-binding", |session, _| change_binding(session, true)),
        ("remove-access-binding", |session, _| change_binding(session, false)),
        ("list-operations", |session, _| verbs::operations_on(session, &KIND, chosen(session)?)),
    ],
    ..VPC
};

const BINDING: &str = "access-binding";

fn chosen<'a>(session: &Session<'a>) -> Result<&'a str, Error> {
    let id = session.line.text("--id").or(session.positional);
    session.existing_folder(id.ok_or_else(|| Error::run("folder id or name is required"))?)
}

/// Where any folder would do, those that hold something.
fn list(session: &Session<'_>, _: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[&["--limit"]])?;
    let (cloud, named) = (session.read()?, &session.settings.folders);
    let used = cloud.objects.iter().filter_map(|record| record.body["folder_id"].as_str()).chain([DEFAULT_FOLDER]);
    let ids: BTreeSet<_> = used.filter(|_| named.is_empty()).chain(named.iter().map(String::as_str)).collect();
    Ok(ids.into_iter().take(verbs::limit(session)?).map(view).collect())
}

pub fn view(id: &str) -> Json {
    json!({ "id": id, "cloud_id": crate::sim::quota::CLOUD, "name": "simulated", "status": "ACTIVE" })
}

fn list_bindings(session: &Session<'_>, _: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[&["--id", "--limit"]])?;
    let (folder, cloud) = (chosen(session)?, session.read()?);
    let bindings = cloud.of_noun(BINDING).filter(|it| it["folder_id"] == folder).take(verbs::limit(session)?);
    let views: Json = bindings.map(|it| json!({ "role_id": it["role_id"], "subject": it["subject"] })).collect();
    Ok(if session.settings.reads(Reading::OtherWrapping) { json!({ "access_bindings": views }) } else { views })
}

fn change_binding(session: &Session<'_>, is_adding: bool) -> Result<Json, Error> {
    let line = session.line;
    line.allow_only(&[TARGET_FLAGS, &["--role", "--service-account-id", "--user-account-id"]])?;
    let (folder, role) = (chosen(session)?, line.text("--role").unwrap_or_default());
    let (subject, subject_type) = match (line.text("--service-account-id"), line.text("--user-account-id")) {
        (Some(id), None) => (id, "serviceAccount"),
        (None, Some(id)) => (id, "userAccount"),
        _ => return Err(Error::run("exactly one subject must be specified")),
    };
    session.mutate(&KIND, |cloud| {
        // Beside the four primitive roles, each is named for its service.
        if !(role.contains('.') || ["auditor", "viewer", "editor", "admin"].contains(&role)) {
            return Err(Code::NotFound.says(format!("Role '{role}' not found")));
        }
        if is_adding && subject_type == "serviceAccount" {
            cloud.get_idle(&service_account::KIND, subject)?;
        }
        let id = format!("{folder} {role} {subject}");
        let subject = json!({ "id": subject, "type": subject_type });
        let body = json!({ "id": id, "folder_id": folder, "role_id": role, "subject": subject });
        let parts = Parts {
            removed: (!is_adding).then_some(id).into_iter().collect(),
            cleared: Vec::new(),
            added: is_adding.then(|| Record { kind: BINDING.to_owned(), body }).into_iter().collect(),
            metadata: json!({
                "@type": "type.googleapis.com/yandex.cloud.access.UpdateAccessBindingsMetadata",
                "resource_id": folder,
            }),
        };
        Ok(Pending { parts: Some(parts), ..Pending::new("UpdateAccessBindings", folder.to_owned(), 1.0) })
    })
}
