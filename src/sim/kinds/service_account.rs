use serde_json::json;

use super::{Kind, Names, VPC, instance};
use crate::sim::cloud::text;

/// Its bindings on a folder outlive it.
pub const KIND: Kind = Kind {
    service: "iam",
    noun: "service-account",
    title: "Service account",
    message: "ServiceAccount",
    id_prefix: "aje",
    quota: "iam.serviceAccounts.count",
    create_seconds: 1.0,
    delete_seconds: 1.0,
    create_statuses: Some(("CREATING", "ACTIVE")),
    names: Names::UniqueInTheCloud,
    create: |_, _, _| Ok(json!({ "status": "CREATING" })),
    obstacle: |_, cloud, account| {
        let is_used = cloud.of_kind(&instance::KIND).any(|it| it["service_account_id"] == account["id"]);
        is_used.then(|| format!("Service account {} is in use", text(&account["id"])))
    },
    not_found: |id| format!("Service account {id} not found"),
    ..VPC
};
