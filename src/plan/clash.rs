//! Live objects that stand in the way of a change, such as a subnet that has its range or an instance that has its disk.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::decision::Decision;
use super::deletion::Doomed;
use super::{Bindings, Conflict, World};
use crate::model::{ChangeMode, Claim, Fields, Kind, Link, NAME, Object, Resource, Stack, Value};

pub struct Neighbourhood<'a> {
    pub world: World<'a>,
    pub bindings: &'a Bindings<'a>,
    /// By the id of what they use.
    users: HashMap<&'a str, Vec<&'a Object>>,
    by_id: HashMap<&'a str, &'a Object>,
    undeclared: HashSet<&'a str>,
    /// By each text and link among their fields. Most plans never ask.
    bearers: OnceCell<BTreeMap<&'a Value, Vec<&'a Object>>>,
}

/// One of our own objects has what a change needs, and gives it up in this plan.
pub struct Obstacle<'a> {
    /// The position of the decision that waits.
    pub waiter: usize,
    pub holder: &'a Object,
    pub held: Held<'a>,
}

pub enum Held<'a> {
    Name,
    Objects(Vec<&'a Object>),
    Setting,
}

impl<'a> Neighbourhood<'a> {
    pub fn new(bindings: &'a Bindings<'a>, world: World<'a>) -> Self {
        let mut users: HashMap<_, Vec<&Object>> = HashMap::new();
        for object in world.objects.iter().filter(|object| !object.cloud_made) {
            for id in object.uses.iter().collect::<HashSet<_>>() {
                users.entry(id.as_str()).or_default().push(object);
            }
        }
        let undeclared = bindings.undeclared.iter().chain(&bindings.twins).map(|(_, it)| it.id.as_str()).collect();
        let by_id = world.objects.iter().map(|object| (object.id.as_str(), object)).collect();
        Self { world, bindings, users, by_id, undeclared, bearers: OnceCell::new() }
    }

    pub fn users(&self, id: &str) -> &[&'a Object] {
        self.users.get(id).map_or(&[], Vec::as_slice)
    }

    /// Without those that have left the file.
    pub fn staying_users(&self, id: &str) -> Vec<&'a Object> {
        self.users(id).iter().copied().filter(|user| !self.undeclared.contains(user.id.as_str())).collect()
    }

    /// What it holds, and tells only by other marks than their ids.
    pub fn linked_with(&self, object: &Object) -> impl Iterator<Item = &'a Object> {
        let held = object.uses.iter().filter_map(|id| self.by_id.get(id.as_str()).copied());
        held.filter(|it| Some(it.kind) == object.may_take_along)
    }

    /// The users of `used` that could clash with `wanted`, in the order of their ids.
    fn rivals(&self, wanted: &Resource, used: &[&Object]) -> Vec<&'a Object> {
        let mut rivals: Vec<_> = match wanted.spec.contested() {
            None => used.iter().flat_map(|object| self.users(&object.id)).copied().collect(),
            Some(values) => {
                let id_of = |link: &Link| match link {
                    Link::Resource(key) => Some(Link::Id(self.bindings.live.get(key)?.id.clone())),
                    Link::Id(_) => None,
                };
                let bearers = values.iter().flat_map(|value| self.bearers(&value.relinked(&id_of)));
                bearers.copied().filter(|it| used.iter().any(|object| it.uses.contains(&object.id))).collect()
            }
        };
        rivals.sort_by_key(|object| &object.id);
        rivals.dedup_by_key(|object| &object.id);
        rivals
    }

    fn bearers(&self, value: &Value) -> &[&'a Object] {
        let index = || {
            let mut bearers: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for object in self.world.objects.iter().filter(|object| !object.cloud_made && !object.uses.is_empty()) {
                let values = object.fields.iter().filter(|(_, it)| matches!(it, Value::Text(_) | Value::Link(_)));
                values.for_each(|(_, value)| bearers.entry(value).or_default().push(object));
            }
            bearers
        };
        self.bearers.get_or_init(index).get(value).map_or(&[], Vec::as_slice)
    }

    /// What has to wait for what, and a conflict for all that would wait in vain.
    pub fn obstacles(
        &self,
        stack: &Stack,
        changed: &[Decision<'a>],
        doomed: &[Doomed<'a>],
    ) -> (Vec<Obstacle<'a>>, Vec<Conflict>) {
        let updates = changed.iter().filter_map(|decision| Some((decision.updated()?.id.as_str(), decision)));
        let mut search = Search {
            around: self,
            updates: updates.collect(),
            doomed: doomed.iter().map(|entry| entry.object.id.as_str()).collect(),
            fields: HashMap::new(),
            obstacles: Vec::new(),
            conflicts: Vec::new(),
        };
        search.claim_names(stack, changed);
        for (waiter, decision) in changed.iter().enumerate() {
            search.make_room(waiter, decision);
        }
        (search.obstacles, search.conflicts)
    }
}

struct Search<'a, 's> {
    around: &'s Neighbourhood<'a>,
    updates: HashMap<&'s str, &'s Decision<'a>>,
    doomed: HashSet<&'s str>,
    /// Those of the neighbours met so far, with resources for ids.
    fields: HashMap<&'a str, Fields>,
    obstacles: Vec<Obstacle<'a>>,
    conflicts: Vec<Conflict>,
}

impl<'a> Search<'a, '_> {
    fn claim_names(&mut self, stack: &Stack, changed: &[Decision<'a>]) {
        let world = self.around.world;
        let mut by_name: HashMap<(Kind, &str), Vec<&Object>> = HashMap::new();
        for object in world.objects.iter().filter(|object| !object.kind.is_part()) {
            by_name.entry((object.kind, &object.name)).or_default().push(object);
        }
        let waiters: HashMap<_, _> = changed.iter().enumerate().map(|(at, it)| (&it.resource.key, at)).collect();
        for Resource { key, name, .. } in &stack.resources {
            let own = self.around.bindings.live.get(key).map(|object| &object.id);
            for &holder in by_name.get(&(key.kind, name)).into_iter().flatten().filter(|it| Some(&it.id) != own) {
                let owner = match world.claim(holder) {
                    Claim::Other(identity) => Some(identity),
                    Claim::Unlabelled => None,
                    Claim::Ours(_) | Claim::Unreadable => {
                        let waiter = waiters.get(key).filter(|&&at| changed[at].takes_a_name());
                        self.obstacles.extend(waiter.map(|&waiter| Obstacle { waiter, holder, held: Held::Name }));
                        continue;
                    }
                };
                self.conflicts.push(Conflict::NameTaken { resource: key.clone(), holder: holder.into(), owner });
            }
        }
    }

    fn make_room(&mut self, waiter: usize, decision: &Decision<'a>) {
        let (around, resource) = (self.around, &decision.resource);
        for &holder in decision.updated().map_or(&[][..], |object| around.users(&object.id)) {
            let is_stranded = |it: &Object| resource.spec.outgrows(&it.fields, &[holder]).is_some();
            if self.doomed.contains(holder.id.as_str()) && decision.updated().is_some_and(is_stranded) {
                self.obstacles.push(Obstacle { waiter, holder, held: Held::Setting });
            }
        }
        if !decision.takes_room() {
            return;
        }
        if let Some(own) = decision.updated() {
            let why = resource.spec.clash_within(&own.fields.with_keys(&|id| around.bindings.key_of(id)));
            self.conflicts.extend(why.map(|why| clash(resource, own, why)));
        }
        let used = resource.uses.iter().filter_map(|key| Some((key, *around.bindings.live.get(key)?)));
        for (key, host) in used.clone().filter(|(_, it)| !matches!(around.world.claim(it), Claim::Ours(_))) {
            let why = resource.spec.misfit(key, &host.fields);
            self.conflicts.extend(why.map(|why| clash(resource, host, why)));
        }
        let used: Vec<_> = used.map(|(_, object)| object).collect();
        for holder in
            around.rivals(resource, &used).into_iter().filter(|it| decision.live.is_none_or(|own| own.id != it.id))
        {
            match self.held_by(holder, resource, &used) {
                Ok(held) => self.obstacles.extend(held.map(|held| Obstacle { waiter, holder, held })),
                Err(why) => self.conflicts.push(clash(resource, holder, why)),
            }
        }
    }

    /// Fails with why, where it keeps what is wanted.
    fn held_by(
        &mut self,
        holder: &'a Object,
        wanted: &Resource,
        used: &[&'a Object],
    ) -> Result<Option<Held<'a>>, String> {
        let bindings = self.around.bindings;
        let key_of = |id: &str| bindings.key_of(id);
        let fields = self.fields.entry(&holder.id).or_insert_with(|| holder.fields.with_keys(&key_of));
        let Some(why) = wanted.spec.clash(holder.kind, fields) else { return Ok(None) };
        if self.doomed.contains(holder.id.as_str()) {
            return Ok(Some(Held::Setting));
        }
        let Some(update) = self.updates.get(holder.id.as_str()) else {
            // What is not at rest, and parts that the file has twice, are told of elsewhere.
            let is_ours = matches!(self.around.world.claim(holder), Claim::Ours(_));
            return if is_ours && (!holder.status.is_settled() || holder.kind.is_part()) { Ok(None) } else { Err(why) };
        };
        wanted.spec.clash(holder.kind, &fields.after(&update.fields)).map_or(Ok(()), Err)?;
        let is_handed_over = |it: &&Object| {
            holder.uses.contains(&it.id) && key_of(&it.id).is_some_and(|key| !update.resource.uses.contains(&key))
        };
        let mut objects: Vec<_> = used.iter().copied().filter(is_handed_over).collect();
        let capability = self.around.world.capability(holder.kind);
        objects.retain(|it| capability.detachment(holder, &[&it.id]).iter().all(|it| it.takes(ChangeMode::InPlace)));
        let ids: Vec<_> = objects.iter().map(|object| object.id.as_str()).collect();
        let detached = holder.fields.after(&capability.detachment(holder, &ids)).with_keys(&key_of);
        Ok(Some(if wanted.spec.clash(holder.kind, &detached).is_none() {
            Held::Objects(objects)
        } else {
            Held::Setting
        }))
    }
}

fn clash(resource: &Resource, object: &Object, why: String) -> Conflict {
    Conflict::Clash { resource: resource.key.clone(), object: object.into(), why }
}

impl Decision<'_> {
    fn takes_a_name(&self) -> bool {
        self.updated().is_none() || self.fields.iter().any(|it| it.field == NAME)
    }

    /// Numbers and hidden texts cannot clash. The cloud lets others add to a part, which no change may take away.
    fn takes_room(&self) -> bool {
        let can_clash = |it: &Value| matches!(it, Value::Link(_) | Value::Set(_) | Value::Text(_));
        self.updated().is_none_or(|it| it.kind.is_part())
            || self.fields.iter().filter_map(|it| it.new.as_ref()).any(can_clash)
    }
}
