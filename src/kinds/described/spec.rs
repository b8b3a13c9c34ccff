//! The settings of a resource whose kind is described.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{ADDRESS, Description, Field, Form};
use crate::kinds::address;
use crate::model::{
    Capacity, DESCRIPTION, Facts, FieldChange, Fields, Key, Kind, LABELS, Measure, PROTECT, PUBLIC_IP, RUNNING, STATE,
    Spec, Usage, Value, fits_pattern,
};

#[derive(Clone, Debug)]
pub struct Described {
    pub description: &'static Description,
    pub fields: Fields,
    /// Where the files are whose digests stand in `fields`.
    pub paths: BTreeMap<&'static str, PathBuf>,
}

impl Spec for Described {
    fn fields(&self) -> Fields {
        self.fields.clone()
    }

    fn facts(&self) -> Facts {
        self.description.facts.iter().map(|name| ((*name).to_owned(), None)).collect()
    }

    fn usage(&self, fields: &Fields) -> Usage {
        self.description.usage(fields)
    }

    fn sizing_fields(&self) -> &'static [&'static str] {
        &["cores", "memory_gib", "disk_gib"]
    }

    fn at_first(&self, _: &dyn Fn(&Key) -> bool) -> Option<Arc<dyn Spec>> {
        let mut first = self.clone();
        if self.description.can_stop {
            first.fields.set(STATE, RUNNING.into());
        }
        if self.description.attaches_address {
            first.fields.remove(ADDRESS);
        }
        (first.fields != self.fields).then(|| Arc::new(first) as _)
    }

    fn loses(&self, fact: &str, changes: &[FieldChange], _: bool) -> bool {
        let is_cosmetic = |field: &str| field.starts_with(LABELS) || [PROTECT, DESCRIPTION].contains(&field);
        let is_volatile = self.description.volatile_facts.iter().any(|pattern| fits_pattern(pattern, fact));
        let is_readdressed = self.description.attaches_address && FieldChange::find(changes, ADDRESS).is_some();
        (is_volatile && !changes.iter().all(|it| is_cosmetic(&it.field))) || (is_readdressed && fact == PUBLIC_IP)
    }

    fn clash(&self, kind: Kind, other: &Fields) -> Option<String> {
        let held: Vec<_> = self.exclusive_links(other).filter(|_| kind == self.description.kind).collect();
        self.exclusive_links(&self.fields)
            .find(|link| held.contains(link))
            .map(|link| format!("it already uses {link}"))
    }

    fn contested(&self) -> Option<Vec<Value>> {
        Some(self.exclusive_links(&self.fields).cloned().collect())
    }
}

impl Described {
    fn exclusive_links<'a>(&self, fields: &'a Fields) -> impl Iterator<Item = &'a Value> + use<'a> {
        let is_exclusive = |it: &&Field| matches!(it.form, Form::Reference { is_exclusive: true, .. });
        let values = self.description.fields.iter().filter(is_exclusive).filter_map(|field| fields.get(field.name));
        values.filter(|value| matches!(value, Value::Link(_)))
    }
}

impl Description {
    /// One product of the kind's name, so that a cost which nobody has given is unknown and not zero. A field that has a
    /// measure's name counts towards it.
    pub fn usage(&self, fields: &Fields) -> Usage {
        let mut unmeasured = Vec::new();
        let [cores, memory_gib, disk_gib] = [Measure::Cores, Measure::Memory, Measure::Disk].map(|measure| {
            let amount = match fields.get(measure.key()) {
                Some(Value::Integer(number)) => Some(*number as f64),
                Some(Value::Data(number)) => number.parse().ok().filter(|it: &f64| *it >= 0.0),
                _ => None,
            };
            let has_some = self.field(measure.key()).is_some() || (self.is_machine() && measure != Measure::Disk);
            unmeasured.extend((has_some && amount.is_none()).then_some(measure));
            amount.unwrap_or_default()
        });
        let is_address = self.kind == address::KIND;
        let capacity = Capacity { cores, memory_gib, disk_gib, addresses: f64::from(u8::from(is_address)) };
        Usage { capacity, unmeasured, can_idle: is_address, ..Usage::of(self.kind.name, Some(1.0)) }
    }
}
