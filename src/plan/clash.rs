//! Live objects that stand in the way of a create, such as a subnet that has its range.

use std::collections::{BTreeSet, HashMap};

use super::{Bindings, World};
use crate::model::{Claim, Fields, Object, Resource};

/// The objects that the file does not describe. Validation has compared those that it does.
pub struct Neighbourhood<'a> {
    bindings: &'a Bindings<'a>,
    others: Vec<(&'a Object, Fields)>,
    /// For an id, the positions in `others` of that object and of those that use it.
    around: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Neighbourhood<'a> {
    pub fn new(bindings: &'a Bindings<'a>, world: World<'a>) -> Self {
        let mut neighbourhood = Self { bindings, others: Vec::new(), around: HashMap::new() };
        let is_described =
            |object: &Object| matches!(world.claim(object), Claim::Ours(_)) && bindings.key_of(&object.id).is_some();
        for object in world.objects.iter().filter(|object| !is_described(object)) {
            for id in object.uses.iter().chain([&object.id]) {
                neighbourhood.around.entry(id).or_default().push(neighbourhood.others.len());
            }
            neighbourhood.others.push((object, object.fields.with_keys(&|id| bindings.key_of(id))));
        }
        neighbourhood
    }

    /// Each with the reason.
    pub fn clashes(&self, resource: &Resource) -> Vec<(&'a Object, String)> {
        let used = resource.uses.iter().filter_map(|key| self.bindings.live.get(key));
        let near: BTreeSet<_> = used.filter_map(|object| self.around.get(object.id.as_str())).flatten().collect();
        let near = near.into_iter().map(|&position| &self.others[position]);
        near.filter_map(|(object, fields)| Some((*object, resource.spec.clash(object.kind, fields)?))).collect()
    }
}
