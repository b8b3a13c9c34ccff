//! Live objects that stand in the way of a create, such as a subnet that has its range.

use std::collections::{BTreeSet, HashMap};

use super::{Bindings, World};
use crate::model::{Claim, Fields, Object, Resource};

/// The objects that the file does not describe. Validation has compared those that it does.
pub struct Neighbourhood<'a> {
    bindings: &'a Bindings<'a>,
    others: Vec<(&'a Object, Fields)>,
    /// For an id, the positions in `others` of the objects that use it.
    around: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Neighbourhood<'a> {
    pub fn new(bindings: &'a Bindings<'a>, world: World<'a>) -> Self {
        let mut neighbourhood = Self { bindings, others: Vec::new(), around: HashMap::new() };
        let is_described =
            |object: &Object| matches!(world.claim(object), Claim::Ours(_)) && bindings.key_of(&object.id).is_some();
        for object in world.objects.iter().filter(|object| !is_described(object)) {
            for id in &object.uses {
                neighbourhood.around.entry(id).or_default().push(neighbourhood.others.len());
            }
            neighbourhood.others.push((object, object.fields.with_keys(&|id| bindings.key_of(id))));
        }
        neighbourhood
    }

    /// Each with the reason.
    pub fn clashes(&self, resource: &Resource) -> Vec<(&'a Object, String)> {
        let used = resource.uses.iter().filter_map(|key| Some((key, *self.bindings.live.get(key)?)));
        let near: BTreeSet<_> = used.clone().filter_map(|(_, it)| self.around.get(it.id.as_str())).flatten().collect();
        let near = near.into_iter().map(|&position| &self.others[position]);
        let clashes = near.filter_map(|(object, fields)| Some((*object, resource.spec.clash(object.kind, fields)?)));
        clashes.chain(used.filter_map(|(key, host)| Some((host, resource.spec.misfit(key, &host.fields)?)))).collect()
    }
}
