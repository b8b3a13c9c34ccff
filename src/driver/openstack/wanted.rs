//! A resource's settings in OpenStack's own terms.

use std::sync::Arc;

use crate::model::{
    ChangeMode, Facts, FieldChange, Fields, Key, Kind, Link, Object, PUBLIC_IP, Secret, Spec, Usage, Value,
};

pub const ADDRESS: &str = "address";

#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub fields: Fields,
    pub facts: Facts,
    pub usage: Usage,
    pub sizing_fields: &'static [&'static str],
    pub inputs: Vec<(&'static str, String)>,
    /// The fields that take further calls after the create.
    pub later: Vec<&'static str>,
    /// What no other object of this kind may hold at the same time.
    pub exclusive: Option<(Kind, Vec<Link>)>,
    /// The spec that the file gave, where its checks against live objects hold here too.
    pub checks: Option<Arc<dyn Spec>>,
    /// Each is said where that field loses a value.
    pub remarks: &'static [(&'static str, &'static str)],
    pub user_data: Option<Secret>,
}

impl Wanted {
    pub fn like(spec: &dyn Spec) -> Self {
        Self {
            fields: spec.fields(),
            facts: spec.facts(),
            usage: spec.usage(&spec.fields()),
            sizing_fields: spec.sizing_fields(),
            inputs: spec.inputs(),
            ..Self::default()
        }
    }
}

impl Spec for Wanted {
    fn fields(&self) -> Fields {
        self.fields.clone()
    }

    fn inputs(&self) -> Vec<(&'static str, String)> {
        self.inputs.clone()
    }

    fn facts(&self) -> Facts {
        self.facts.clone()
    }

    fn usage(&self, _: &Fields) -> Usage {
        self.usage.clone()
    }

    fn sizing_fields(&self) -> &'static [&'static str] {
        self.sizing_fields
    }

    fn at_first(&self, _: &dyn Fn(&Key) -> bool) -> Option<Arc<dyn Spec>> {
        let mut first = Self { later: Vec::new(), ..self.clone() };
        self.later.iter().for_each(|field| first.fields.set(field, Value::Unknown));
        (!self.later.is_empty()).then(|| Arc::new(first) as _)
    }

    fn loses(&self, fact: &str, changes: &[FieldChange], _: bool) -> bool {
        fact == PUBLIC_IP && FieldChange::find(changes, ADDRESS).is_some()
    }

    fn remarks(&self, _: &Key, _: &Object, changes: &[FieldChange], _: ChangeMode) -> Vec<String> {
        let due = self
            .remarks
            .iter()
            .filter(|(field, _)| FieldChange::find(changes, field).is_some_and(|it| it.old.is_some()));
        due.map(|(_, remark)| (*remark).to_owned()).collect()
    }

    fn clash(&self, kind: Kind, other: &Fields) -> Option<String> {
        let links = self.exclusive.iter().filter(|(of, _)| *of == kind).flat_map(|(_, links)| links);
        let holds = |wanted: &Value| {
            other.iter().any(|(_, it)| it == wanted || Value::members(Some(it)).any(|it| it == wanted))
        };
        let held = links.cloned().map(Value::from).find(holds).map(|link| format!("it already uses {link}"));
        held.or_else(|| super::port::clash(&self.fields, other)).or_else(|| self.checks.as_ref()?.clash(kind, other))
    }
}
