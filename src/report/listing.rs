//! Every object that carries an earmark identity.

use serde_json::{Value as Json, json};

use super::text::{CAUTION, PLAIN, count, line};
use super::{Place, Report, Rows};
use crate::model::{Identity, Object};

const COLUMNS: [&str; 13] = [
    "provider",
    "scope",
    "project",
    "stack",
    "owner",
    "resource",
    "kind",
    "id",
    "name",
    "zone",
    "status",
    "created_at",
    "expires_at",
];

pub struct OwnedListing<'a> {
    pub place: &'a Place,
    pub objects: Vec<(Identity, &'a Object)>,
    pub complete: bool,
}

impl OwnedListing<'_> {
    fn records(&self) -> impl Iterator<Item = [Option<String>; COLUMNS.len()]> {
        self.objects.iter().map(|(identity, object)| {
            [
                Some(self.place.provider.clone()),
                Some(object.scope.clone()),
                Some(identity.project.clone()),
                Some(identity.stack.clone()),
                Some(identity.owner.clone()),
                object.key().map(|key| key.to_string()),
                Some(object.kind.to_string()),
                Some(object.id.clone()),
                Some(object.name.clone()),
                object.zone.clone(),
                Some(object.status.to_string()),
                object.created_at.map(|time| format!("{time:.0}")),
                object.expires_at().map(|time| time.to_string()),
            ]
        })
    }
}

impl Report for OwnedListing<'_> {
    fn text(&self) -> String {
        let mut hidden = vec!["provider", "scope", "kind"];
        hidden.extend(self.objects.iter().all(|(_, object)| object.expires_at().is_none()).then_some("expires_at"));
        let table = self.rows().to_text(&hidden);
        let found = count(self.objects.len(), "object");
        let footer = if self.complete {
            line(PLAIN, format!("{found}. {}", self.place.searched()))
        } else {
            line(CAUTION, format!("{found}, and there may be more: the listing of {} is incomplete.", self.place))
        };
        if table.is_empty() { footer } else { format!("{table}\n{footer}") }
    }

    fn json(&self) -> Json {
        let resources: Json = self.records().map(|record| COLUMNS.into_iter().zip(record).collect::<Json>()).collect();
        json!({
            "complete": self.complete,
            "provider": self.place.provider,
            "scope": self.place.scope,
            "searched": self.place.kind_names(),
            "resources": resources,
        })
    }

    fn rows(&self) -> Rows {
        Rows {
            header: &COLUMNS,
            cells: self.records().map(|record| record.map(Option::unwrap_or_default).into()).collect(),
        }
    }
}
