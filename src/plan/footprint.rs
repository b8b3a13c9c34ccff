//! What a stack takes of the cloud, before and after a plan.

use std::collections::{HashMap, HashSet};

use super::{Change, Plan, Work, World};
use crate::model::{
    ChangeMode, Claim, Counting, InUse, Key, Kind, Link, Object, Resource, STATE, STOPPED, Status, Usage, Value,
};

/// What one object takes.
pub struct Share {
    /// For messages.
    pub name: String,
    pub kind: Kind,
    pub zone: Option<String>,
    pub usage: Usage,
}

/// An object whose usage changes is both freed and taken.
#[derive(Default)]
pub struct Footprint {
    pub kept: Vec<Share>,
    pub freed: Vec<Share>,
    pub taken: Vec<Share>,
}

impl Share {
    fn of(name: String, object: &Object, usage: Usage) -> Self {
        Self { name, kind: object.kind, zone: object.zone.clone(), usage }
    }

    /// Those of the stack's project, but for the stack's own in `home`. Its namesake in another scope is another stack.
    pub fn of_siblings(world: World<'_>, home: &str) -> Vec<Self> {
        let in_use = InUse::counting(world.objects, Counting::ForLimits);
        let others =
            world.objects.iter().filter(|object| world.scope != home || !matches!(world.claim(object), Claim::Ours(_)));
        let siblings = others.filter(|it| it.identity().is_some_and(|it| it.project == world.identity.project));
        siblings.map(|object| Self::of(object.to_string(), object, in_use.usage(object))).collect()
    }
}

impl Footprint {
    pub fn of(plan: &Plan, world: World<'_>, counting: Counting) -> Self {
        let (now, later) = (InUse::counting(world.objects, counting), Afterwards::new(plan, world, counting));
        let mut footprint = Self::default();
        let mut goals = HashMap::new();
        for (change, resource) in plan.changes.iter().filter_map(|change| Some((change, goal(change)?))) {
            match change.work.id() {
                Some(id) => _ = goals.insert(id, (change, resource)),
                None => footprint.taken.push(later.share(resource, None, None)),
            }
        }
        let keys: HashMap<_, _> = plan.bindings.iter().map(|binding| (binding.id.as_str(), &binding.key)).collect();
        for (key, object) in world.ours() {
            let (id, name) = (object.id.as_str(), key.to_string());
            let before = Share::of(name.clone(), object, now.usage(object));
            let after = match goals.get(id) {
                Some((change, resource)) if change.work.creates() => {
                    // Made from the same settings, it comes out the same size. A rerun after its delete could not know that.
                    let is_alike = counting == Counting::AsBilled
                        && !change.fields.iter().any(|field| field.takes(ChangeMode::Replace));
                    Some(later.share(resource, Some(object).filter(|_| is_alike), None))
                }
                Some((_, resource)) => Some(later.share(resource, Some(object), Some(object))),
                None if later.changed.contains(id) || object.status == Status::Deleting => None,
                None => {
                    let key = keys.get(id).copied().unwrap_or(&key);
                    Some(Share::of(name, object, later.billed(object.usage.clone(), key, Some(object))))
                }
            };
            match after {
                Some(after) if (&after.usage, &after.zone) == (&before.usage, &before.zone) => {
                    footprint.kept.push(before)
                }
                after => {
                    footprint.freed.push(before);
                    footprint.taken.extend(after);
                }
            }
        }
        footprint
    }

    /// For a plan that only takes objects in.
    pub fn of_adoption(plan: &Plan, world: World<'_>) -> Self {
        let in_use = InUse::counting(world.objects, Counting::ForLimits);
        let share = |key: &Key, object| Share::of(key.to_string(), object, in_use.usage(object));
        let keys: HashMap<_, _> =
            plan.relabellings.iter().filter_map(|it| Some((it.work.id()?, &it.resource))).collect();
        let newcomers = world.objects.iter().filter(|object| !matches!(world.claim(object), Claim::Ours(_)));
        Self {
            kept: world.ours().map(|(key, object)| share(&key, object)).collect(),
            freed: Vec::new(),
            taken: newcomers.filter_map(|object| Some(share(keys.get(object.id.as_str())?, object))).collect(),
        }
    }
}

fn goal(change: &Change) -> Option<&Resource> {
    match &change.work {
        Work::Create { resource, .. } => Some(resource),
        Work::Update(update) => Some(&update.resource),
        _ => None,
    }
}

/// What something at work will use once the plan has been carried out.
struct Afterwards<'a> {
    /// The ids of what is deleted or updated.
    changed: HashSet<&'a str>,
    by_the_rest: InUse<'a>,
    by_goals: HashSet<Key>,
    counting: Counting,
}

impl<'a> Afterwards<'a> {
    fn new(plan: &'a Plan, world: World<'a>, counting: Counting) -> Self {
        let changes = plan.changes.iter().filter(|it| matches!(it.work, Work::Delete(_) | Work::Update(_)));
        let changed: HashSet<_> = changes.filter_map(|change| change.work.id()).collect();
        let mut by_goals = HashSet::new();
        for fields in plan.changes.iter().filter_map(goal).map(|resource| resource.spec.fields()) {
            if counting.is_at_work(fields.text(STATE) == Some(STOPPED)) {
                fields.iter().for_each(|(_, value)| gather_links(value, &mut by_goals));
            }
        }
        let by_the_rest = InUse::counting(world.objects, counting).without(world.objects, &changed);
        Self { changed, by_the_rest, by_goals, counting }
    }

    /// `model` tells what the file leaves to the cloud, and `own` is the object that stays.
    fn share(&self, resource: &Resource, model: Option<&Object>, own: Option<&Object>) -> Share {
        let usage = self.billed(resource.usage(model.map(|object| &object.usage)), &resource.key, own);
        let zone = model.map_or_else(|| resource.zone_name().map(str::to_owned), |object| object.zone.clone());
        Share { name: resource.key.to_string(), kind: resource.key.kind, zone, usage }
    }

    fn billed(&self, usage: Usage, key: &Key, own: Option<&Object>) -> Usage {
        let is_busy = self.by_goals.contains(key) || own.is_some_and(|object| self.by_the_rest.keeps_busy(object));
        let usage = self.counting.of(usage);
        if is_busy { usage } else { usage.idle() }
    }
}

fn gather_links(value: &Value, keys: &mut HashSet<Key>) {
    match value {
        Value::Link(Link::Resource(key)) => _ = keys.insert(key.clone()),
        Value::Set(members) => members.iter().for_each(|member| gather_links(member, keys)),
        Value::Record(fields) => fields.iter().for_each(|(_, value)| gather_links(value, keys)),
        _ => {}
    }
}
