//! What came, went or changed since the last listing.

use serde_json::{Value as Json, json};

use super::coverage::moment;
use super::records::Records;
use super::text::{BAD, CAUTION, GOOD, PLAIN, count, line};
use super::{Gathered, Report, Rows, Searched};
use crate::audit::{Difference, Movement};

const COLUMNS: [&str; 9] = ["change", "reference", "provider", "scope", "kind", "id", "name", "status", "fields"];

pub struct ChangeListing<'a>(pub &'a Gathered<Movement>);

impl ChangeListing<'_> {
    fn records(&self, fields: fn(&[Difference]) -> Json) -> Records {
        let record = |(place, movement): (&Searched, &Movement)| {
            let Movement { verb, entry, differences, .. } = movement;
            let Searched { provider, scope, .. } = place;
            let reference = reference(place, movement);
            json!([
                verb,
                reference,
                provider,
                scope,
                entry.kind,
                entry.id,
                entry.name,
                entry.status,
                fields(differences)
            ])
        };
        Records { header: &COLUMNS, values: self.0.iter().map(record).collect() }
    }

    fn since(&self) -> Option<String> {
        self.0.coverage.scopes.iter().filter_map(|place| place.compared_with).min().map(moment)
    }
}

fn reference(place: &Searched, Movement { entry, before, .. }: &Movement) -> Option<String> {
    [entry].into_iter().chain(before).find_map(|it| it.reference(&place.provider, place.scope()))
}

fn difference_text(Difference { field, old, new }: &Difference) -> String {
    let shown = |values: &[String]| if values.is_empty() { "(none)".to_owned() } else { values.join(", ") };
    format!("{field}: {} -> {}", shown(old), shown(new))
}

fn movement_text((place, movement): (&Searched, &Movement)) -> String {
    let Movement { verb, entry, differences, .. } = movement;
    let (style, sign) = match *verb {
        "came" => (GOOD, "+"),
        "went" => (BAD, "-"),
        _ => (CAUTION, "~"),
    };
    let subject =
        reference(place, movement).unwrap_or_else(|| format!("{}/{} {}", place.provider, place.scope(), entry.kind));
    let mut text = line(style, format!("{sign} {verb} {subject} ({}, \"{}\")", entry.id, entry.name));
    text.extend(differences.iter().map(|it| line(PLAIN, format!("    {}", difference_text(it)))));
    text
}

impl Report for ChangeListing<'_> {
    fn text(&self) -> String {
        let mut text: String = self.0.iter().map(movement_text).collect();
        text.extend((!text.is_empty()).then_some("\n"));
        let found = self.since().map(|time| format!("{} since {time}", count(self.0.iter().count(), "change")));
        text += &self.0.coverage.text(found.as_deref().unwrap_or("Nothing was compared"));
        for place in self.0.coverage.scopes.iter().filter(|place| !place.uncompared.is_empty()) {
            let kinds = place.compared_with.map(|_| format!("{} in ", place.uncompared.join(", "))).unwrap_or_default();
            let note =
                format!("The catalog had no listing of {kinds}{}. The next one is compared with this.", place.title());
            text += &line(CAUTION, note);
        }
        text
    }

    fn json(&self) -> Json {
        let mut document = self.0.coverage.json();
        for (at, place) in self.0.coverage.scopes.iter().enumerate() {
            document["scopes"][at]["since"] = json!(place.compared_with.map(moment));
            document["scopes"][at]["uncompared"] = json!(place.uncompared);
        }
        document["since"] = json!(self.since());
        let fields = |all: &[Difference]| {
            all.iter().map(|it| json!({ "field": it.field, "old": it.old, "new": it.new })).collect()
        };
        document["changes"] = self.records(fields).json();
        document
    }

    fn rows(&self) -> Rows {
        self.records(|all| json!(all.iter().map(difference_text).collect::<Vec<_>>().join("; "))).rows()
    }
}
