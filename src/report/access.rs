//! Who holds which role on a scope.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::records::Records;
use super::text::{BAD, CAUTION, PLAIN, count, line};
use super::{Complaint, Place, Report, Rows};
use crate::driver::access::{Grant, Holder};
use crate::exec::Holders;

const COLUMNS: &[&str] = &[
    "provider",
    "scope",
    "type",
    "name",
    "subject",
    "role",
    "granted_on",
    "through",
    "subject_scope",
    "project",
    "stack",
    "owner",
    "resource",
];

pub struct AccessReport<'a> {
    pub place: &'a Place,
    pub holders: &'a Holders,
}

impl AccessReport<'_> {
    pub fn is_complete(&self) -> bool {
        self.holders.access.gaps.is_empty()
    }

    pub fn errors(&self) -> Vec<Complaint> {
        let gaps = self.holders.access.gaps.iter();
        gaps.map(|(what, error)| Complaint::of_unread(what, error)).collect()
    }

    pub fn warnings(&self) -> Vec<Complaint> {
        let public = self.public().map(|Grant { subject, role, granted_on, .. }| {
            let place = granted_on.clone().unwrap_or_else(|| self.place.to_string());
            Complaint::new(format!("the role {role} on {place} is PUBLIC: {subject} holds it"))
                .hint("unless strangers are meant to have it, take it back")
        });
        let unread = &self.holders.unread;
        let unnamed = unread.first().map(|(kind, _, error)| {
            let ids: Vec<_> = unread.iter().map(|(_, id, _)| &id[..]).collect();
            let what = format!("the name and the stack of {}", ids.join(", "));
            match error {
                Some(error) => Complaint::of_unread(&what, error),
                None => Complaint::new(format!("did not look up {what}"))
                    .hint(format!("for that, search the service `{}` too", kind.service)),
            }
        });
        public.chain(unnamed).collect()
    }

    fn public(&self) -> impl Iterator<Item = &Grant> {
        self.holders.access.grants.iter().filter(|grant| grant.holder == Holder::Public)
    }

    fn records(&self) -> Records {
        let object = |grant: &Grant| self.holders.objects.get(&grant.subject);
        let named = |grant: &Grant| Grant {
            name: grant.name.clone().or_else(|| Some(object(grant)?.name.clone())),
            ..grant.clone()
        };
        let record = |grant: &Grant| {
            let (object, identity) = (object(grant), object(grant).and_then(|it| it.identity()));
            json!([
                self.place.provider,
                self.place.scope,
                grant.holder.name(),
                grant.name,
                grant.subject,
                grant.role,
                grant.granted_on,
                grant.through,
                object.map(|it| &it.scope),
                identity.as_ref().map(|it| &it.project),
                identity.as_ref().map(|it| &it.stack),
                identity.as_ref().map(|it| &it.owner),
                identity.as_ref().and(object).and_then(|it| it.key()).map(|key| key.to_string()),
            ])
        };
        let sorted: BTreeSet<_> = self.holders.access.grants.iter().map(named).collect();
        Records { header: COLUMNS, values: sorted.iter().map(record).collect() }
    }
}

impl Report for AccessReport<'_> {
    fn text(&self) -> String {
        let (records, place) = (self.records(), self.place);
        let mut hidden = vec!["provider", "scope", "resource"];
        hidden.extend(self.holders.objects.values().all(|it| it.scope == place.scope).then_some("subject_scope"));
        let is_public = |row: &str| row.split(' ').next() == Some(Holder::Public.name());
        let table = records.text(&hidden);
        let mut text: String = table.lines().map(|row| line(if is_public(row) { BAD } else { PLAIN }, row)).collect();
        text.extend((!text.is_empty()).then_some('\n'));
        let found = count(records.values.len(), "grant");
        text += &if self.is_complete() {
            line(PLAIN, format!("{found} on {place}."))
        } else {
            line(CAUTION, format!("{found}, and there may be more: the roles on {place} could not all be read."))
        };
        text + &line(PLAIN, self.holders.access.never_shown)
    }

    fn json(&self) -> Json {
        json!({
            "complete": self.is_complete(),
            "provider": self.place.provider,
            "scope": self.place.scope,
            "grants": self.records().json(),
            "unnamed": self.holders.unread.iter().map(|(_, id, _)| id).collect::<Vec<_>>(),
            "notes": [self.holders.access.never_shown],
        })
    }

    fn rows(&self) -> Rows {
        self.records().rows()
    }
}
