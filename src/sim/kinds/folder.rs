//! The access bindings of a folder and of its cloud. Those two are not stored, and each binding is an object of its own.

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
        ("add-access-binding", |session, kind| change_binding(session, kind, true)),
        ("remove-access-binding", |session, kind| change_binding(session, kind, false)),
        ("list-operations", |session, kind| verbs::operations_on(session, kind, chosen(session, kind)?)),
    ],
    ..VPC
};

/// It has the verbs of a folder, but for the first.
pub const CLOUD: Kind =
    Kind { noun: "cloud", title: "Cloud", message: "Cloud", verbs: KIND.verbs.split_at(1).1, ..KIND };
/// Every folder is in it.
pub const CLOUD_ID: &str = "b1gsimulatedcloud001";

const BINDING: &str = "access-binding";

fn chosen<'a>(session: &Session<'a>, kind: &Kind) -> Result<&'a str, Error> {
    let id = session.line.text("--id").or(session.positional);
    match id.ok_or_else(|| Error::run(format!("{} id or name is required", kind.noun)))? {
        id if kind.noun == KIND.noun => session.existing_folder(id),
        CLOUD_ID => Ok(CLOUD_ID),
        id => Err(Code::NotFound.says(format!("Cloud with id {id} not found"))),
    }
}

/// Where any folder would do, those that hold something.
fn list(session: &Session<'_>, _: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[&["--limit"]])?;
    let (cloud, named) = (session.read()?, &session.settings.folders);
    let used = cloud.objects.iter().filter_map(|record| record.body["folder_id"].as_str()).chain([DEFAULT_FOLDER]);
    let ids: BTreeSet<_> =
        used.filter(|id| named.is_empty() && *id != CLOUD_ID).chain(named.iter().map(String::as_str)).collect();
    Ok(ids.into_iter().take(verbs::limit(session)?).map(view).collect())
}

pub fn view(id: &str) -> Json {
    json!({ "id": id, "cloud_id": CLOUD_ID, "name": "simulated", "status": "ACTIVE" })
}

fn list_bindings(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[&["--id", "--limit"]])?;
    let (folder, cloud) = (chosen(session, kind)?, session.read()?);
    let bindings = cloud.of_noun(BINDING).filter(|it| it["folder_id"] == folder).take(verbs::limit(session)?);
    let views: Json = bindings.map(|it| json!({ "role_id": it["role_id"], "subject": it["subject"] })).collect();
    Ok(if session.settings.reads(Reading::OtherWrapping) { json!({ "access_bindings": views }) } else { views })
}

fn change_binding(session: &Session<'_>, kind: &Kind, is_adding: bool) -> Result<Json, Error> {
    let line = session.line;
    line.allow_only(&[TARGET_FLAGS, &["--role", "--service-account-id", "--user-account-id", "--subject"]])?;
    let (folder, role) = (chosen(session, kind)?, line.text("--role").unwrap_or_default());
    let (subject, subject_type) =
        match ["--service-account-id", "--user-account-id", "--subject"].map(|flag| line.text(flag)) {
            [Some(id), None, None] => (id, "serviceAccount"),
            [None, Some(id), None] => (id, "userAccount"),
            [None, None, Some(both)] => {
                let (subject_type, id) = both.split_once(':').ok_or_else(|| Error::run("a subject is TYPE:ID"))?;
                (id, subject_type)
            }
            _ => return Err(Error::run("exactly one subject must be specified")),
        };
    session.mutate(kind, |cloud| {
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
        let mut result = json!({ "@type": "type.googleapis.com/yandex.cloud.access.AccessBindingsOperationResult" });
        if cloud.of_noun(BINDING).any(|it| it["id"] == id) != is_adding {
            let (action, binding) =
                (if is_adding { "ADD" } else { "REMOVE" }, json!({ "role_id": role, "subject": subject }));
            result["effective_deltas"] = json!([{ "action": action, "access_binding": binding }]);
        }
        let parts = Parts {
            result: Some(result),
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
