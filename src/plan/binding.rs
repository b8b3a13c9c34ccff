//! Which live object each resource stands for.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Conflict, World};
use crate::model::{Claim, Existing, InUse, Key, Object, Selector, Stack, Status};

#[derive(Clone, Debug)]
pub struct Binding {
    pub key: Key,
    pub id: String,
    /// False for an `existing` resource.
    pub owned: bool,
}

pub struct Bindings<'a> {
    /// For each resource that the file declares and the cloud has.
    pub live: BTreeMap<Key, &'a Object>,
    /// Ours, and standing for nothing in the file.
    pub undeclared: Vec<(Key, &'a Object)>,
    /// Ours, and losing to another object of the same logical name.
    pub twins: Vec<(Key, &'a Object)>,
    /// Ours, and already being deleted.
    pub leaving: Vec<(Key, &'a Object)>,
    pub conflicts: Vec<Conflict>,
    /// The resource that each former key has become.
    pub heirs: HashMap<Key, Key>,
    keys_by_id: HashMap<&'a str, Key>,
}

impl<'a> Bindings<'a> {
    pub fn new(stack: &Stack, world: World<'a>) -> Self {
        let mut bindings = Self {
            live: BTreeMap::new(),
            undeclared: Vec::new(),
            twins: Vec::new(),
            leaving: Vec::new(),
            conflicts: Vec::new(),
            heirs: stack.resources.iter().filter_map(|it| Some((it.renamed_from.clone()?, it.key.clone()))).collect(),
            keys_by_id: HashMap::new(),
        };
        bindings.bind_owned(stack, world);
        stack.existing.iter().for_each(|existing| bindings.bind_existing(existing, world));
        bindings
    }

    pub fn key_of(&self, id: &str) -> Option<Key> {
        self.keys_by_id.get(id).cloned()
    }

    fn bind(&mut self, key: Key, object: &'a Object) {
        if let Some(other) = self.keys_by_id.insert(&object.id, key.clone()) {
            self.conflicts.push(Conflict::ExistingTwice { resource: key.clone(), other, object: object.into() });
        }
        self.live.insert(key, object);
    }

    fn bind_owned(&mut self, stack: &Stack, world: World<'a>) {
        let declared: HashSet<_> = stack.resources.iter().map(|resource| &resource.key).collect();
        let mut candidates: BTreeMap<Key, Vec<&Object>> = BTreeMap::new();
        for (key, object) in world.ours() {
            if object.status == Status::Deleting {
                self.leaving.push((key, object));
            } else if declared.contains(&key) || self.heirs.contains_key(&key) {
                candidates.entry(key).or_default().push(object);
            } else {
                self.undeclared.push((key, object));
            }
        }
        let used = InUse::among(world.objects);
        let in_use = |object: &Object| used.has(object);
        let present: HashSet<_> = candidates.keys().cloned().collect();
        for (key, mut objects) in candidates {
            objects.sort_by_key(|&object| object.rank_among_twins(in_use(object)));
            let ids: Vec<_> = objects.iter().filter(|object| in_use(object)).map(|object| object.id.clone()).collect();
            let Some((winner, losers)) = objects.split_first() else { continue };
            let (heir, losers) = (self.heirs.get(&key).cloned(), losers.iter().map(|loser| (key.clone(), *loser)));
            match &heir {
                _ if ids.len() > 1 => self.conflicts.push(Conflict::TwinsInUse { resource: key.clone(), ids }),
                Some(heir) if present.contains(heir) => {
                    let (resource, object) = (heir.clone(), (*winner).into());
                    self.conflicts.push(Conflict::RenamedOnto { resource, former: key, object });
                    continue;
                }
                Some(_) => self.undeclared.extend(losers),
                None => self.twins.extend(losers),
            }
            self.bind(heir.unwrap_or(key), winner);
        }
    }

    fn bind_existing(&mut self, Existing { key, selector }: &Existing, world: World<'a>) {
        let selected = |object: &&Object| match selector {
            Selector::Id(id) => object.id == *id,
            Selector::Name(name) => object.name == *name,
        };
        let found: Vec<_> = world.objects.iter().filter(|object| object.kind == key.kind).filter(selected).collect();
        let resource = key.clone();
        let conflict = match found[..] {
            [] => Conflict::ExistingMissing { resource, selector: selector.clone(), scope: world.scope.to_owned() },
            [object] if matches!(world.claim(object), Claim::Ours(_)) => {
                Conflict::ExistingIsOurs { resource, object: object.into() }
            }
            [object] => return self.bind(resource, object),
            _ => Conflict::ExistingAmbiguous { resource, ids: found.iter().map(|object| object.id.clone()).collect() },
        };
        self.conflicts.push(conflict);
    }
}
