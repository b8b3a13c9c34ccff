//! The checks between resources that validation could not finish, since only the cloud can tell the rest.

use std::borrow::Cow;
use std::collections::HashMap;

use super::{Bindings, Conflict};
use crate::model::{Facts, Flaw, Key, Resource, Value, ZONE, Zone};

pub struct Declared<'a> {
    bindings: &'a Bindings<'a>,
    /// Each with all that can be known by now filled in, once its turn has come.
    pub resources: HashMap<&'a Key, Cow<'a, Resource>>,
    /// The parts so far, by the facts that they will have.
    parts: HashMap<Facts, Vec<&'a Key>>,
}

impl<'a> Declared<'a> {
    pub fn new(resources: &'a [Resource], bindings: &'a Bindings<'a>) -> Self {
        let resources = resources.iter().map(|resource| (&resource.key, Cow::Borrowed(resource))).collect();
        Self { bindings, resources, parts: HashMap::new() }
    }

    pub fn check(&mut self, key: &'a Key, resource: &Resource) -> Vec<Conflict> {
        let mut conflicts = Vec::new();
        for agreement in &resource.agreements {
            let side = |key: &Key| Some((key.clone(), self.value_of(key, agreement.field)?));
            if let [Some(first), Some(second)] = agreement.between.each_ref().map(side)
                && first.1 != second.1
            {
                let (resource, sides) = (key.clone(), Box::new([first, second]));
                conflicts.push(Conflict::Disagreement { resource, field: agreement.field, sides });
            }
        }
        let clash = self.clash_with_sibling(key, resource);
        conflicts.extend(clash.map(|flaw| Conflict::Unworkable { resource: key.clone(), flaw }));
        conflicts
    }

    /// Two names that differ in the file may turn out to be one, once their parent is known.
    fn clash_with_sibling(&mut self, key: &'a Key, resource: &Resource) -> Option<Flaw> {
        let facts = key.kind.is_part().then(|| resource.spec.facts());
        let facts = facts.filter(|facts| !facts.is_empty() && facts.values().all(Option::is_some))?;
        let siblings = self.parts.entry(facts).or_default();
        let clash = siblings.iter().find_map(|other| {
            let why = resource.spec.clash(other.kind, &self.resources.get(other)?.spec.fields())?;
            Some(Flaw { message: format!("{other} is in its way: {why}"), fix: "keep one of the two".to_owned() })
        });
        siblings.push(key);
        clash
    }

    fn value_of(&self, key: &Key, field: &str) -> Option<Value> {
        if field == ZONE {
            return self.zone_of(key).map(Value::from);
        }
        match self.resources.get(key) {
            Some(resource) => resource.spec.fields().get(field).cloned(),
            None => self.bindings.live.get(key)?.fields.with_keys(&|id| self.bindings.key_of(id)).get(field).cloned(),
        }
    }

    /// A zone is only ever taken from something that the resource uses, so this ends.
    pub fn zone_of(&self, key: &Key) -> Option<&str> {
        match self.resources.get(key) {
            None => self.bindings.live.get(key)?.zone.as_deref(),
            Some(resource) => match resource.zone.as_ref()? {
                Zone::Named(name) => Some(name),
                Zone::Of(host) => self.zone_of(host),
                Zone::Any => None,
            },
        }
    }
}
