//! Picks among the live objects of a scope: by network, by label, or as an offline source describes them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::draft::is_ours;
use super::{Error, Inventory, Pick, Stance, links, settings, terraform};
use crate::kinds::origin::{IMAGE_FAMILY, IMAGE_ID};
use crate::kinds::{self, disk, dns_record, image, network, role_binding};
use crate::model::{Identity, Kind, Link, Object, PRIVATE_IP, Value};

/// Each kind joins a network's stack by using what is in it already. They stand in that order.
const USERS: [&str; 7] =
    ["subnet", "security_group", "route_table", "dns_zone", "instance", "target_group", "load_balancer"];
/// These join by being used, unless something outside uses them too.
const USED: [&str; 3] = ["disk", "address", "nat_gateway"];

impl Inventory {
    pub fn of_the_cloud(scope: &str, objects: Vec<Object>, searched: &[Kind]) -> Self {
        let mut inventory = Self { scope: scope.to_owned(), is_live: true, ..Self::default() };
        inventory.set_objects(objects);
        let skipped: Vec<_> =
            kinds::ALL.iter().filter(|it| !searched.contains(&it.kind)).map(|it| it.kind.name).collect();
        if !skipped.is_empty() {
            inventory.note(skipped.join(", "), "not searched, because of --services");
        }
        inventory
    }

    pub fn pick_network(&mut self, wanted: &str) -> Result<(), Error> {
        let Some(network) = self.of_kind(network::KIND).find(|it| it.id == wanted || it.name == wanted) else {
            let known = self.of_kind(network::KIND).map(Object::to_string).collect();
            return Err(Error::NoNetwork { wanted: wanted.to_owned(), scope: self.scope.clone(), known });
        };
        let (mut ids, mut shared) = (BTreeSet::from([network.id.clone()]), Vec::new());
        for kind in USERS.into_iter().filter_map(kinds::by_name).map(|it| it.kind) {
            let is_inside = |it: &&Object| !it.cloud_made && it.uses.iter().any(|id| ids.contains(id));
            let inside: Vec<_> = self.of_kind(kind).filter(is_inside).collect();
            for object in inside {
                let spans_more = |(kind, id, _): &(Kind, &str, _)| {
                    matches!(kind.name, "network" | "subnet" | "target_group") && !ids.contains(*id)
                };
                if links::of(object).iter().any(spans_more) || object.fields.get("public") == Some(&true.into()) {
                    shared.push(object.id.clone());
                } else {
                    ids.insert(object.id.clone());
                }
            }
        }
        let used_by = |is_inside: bool| -> BTreeSet<_> {
            self.objects
                .values()
                .filter(|it| ids.contains(&it.id) == is_inside)
                .flat_map(|it| it.uses.clone())
                .collect()
        };
        let (from_inside, from_outside) = (used_by(true), used_by(false));
        for object in from_inside.iter().filter_map(|id| self.objects.get(id)).filter(|it| USED.contains(&it.kind.name))
        {
            if from_outside.contains(&object.id) {
                shared.push(object.id.clone());
            } else {
                ids.insert(object.id.clone());
            }
        }
        let left = Pick { stance: Stance::Leave("it serves more than this network".to_owned()), ..Pick::default() };
        self.picks.extend(shared.into_iter().map(|id| (id, left.clone())));
        self.pick_with_contents(ids);
        Ok(())
    }

    pub fn pick_labelled(&mut self, labels: &[(String, String)], identity: &Identity) {
        let has = |object: &Object, (key, value): &(String, String)| {
            // An adoption that was cut short has overwritten this label on some.
            object.labels.get(key) == Some(value) || (key == "managed-by" && is_ours(self, identity, object))
        };
        let chosen = self.objects.values().filter(|it| !it.cloud_made && labels.iter().all(|label| has(it, label)));
        self.pick_with_contents(chosen.filter(|it| !it.kind.borrows_labels()).map(|it| it.id.clone()).collect());
    }

    /// A zone's records and an instance's auto-delete disks go where it goes.
    fn pick_with_contents(&mut self, mut ids: BTreeSet<String>) {
        let contents = ids.iter().filter_map(|id| self.objects.get(id)).flat_map(|it| it.takes_along.clone());
        ids.extend(contents.filter(|(kind, _)| !kind.borrows_labels()).map(|(_, id)| id).collect::<Vec<_>>());
        self.picks.extend(ids.into_iter().map(|id| (id, Pick::default())));
    }

    /// A file that lacked one of the stack's objects would have apply delete it.
    pub fn pick_ours(&mut self, identity: &Identity) {
        let ours = self.objects.values().filter(|it| !it.kind.borrows_labels() && is_ours(self, identity, it));
        for id in ours.map(|object| object.id.clone()).collect::<Vec<_>>() {
            self.picks.entry(id).or_default().stance = Stance::Own;
        }
    }

    /// Picks the live counterpart of each of the source's picks, and gives their ids by those of the source.
    pub fn pick_like(&mut self, source: &Self) -> BTreeMap<String, String> {
        self.notes.extend(source.notes.iter().cloned());
        let mut found = BTreeMap::new();
        for (described, pick) in source.picks.iter().filter_map(|(id, pick)| Some((source.objects.get(id)?, pick))) {
            let subject = pick.address.clone().unwrap_or_else(|| described.to_string());
            match self.counterparts(described, source.has_made_up_ids)[..] {
                [live] => {
                    let id = live.id.clone();
                    found.insert(described.id.clone(), id.clone());
                    let stance = if let Stance::Unsure(_) = pick.stance { Stance::Own } else { pick.stance.clone() };
                    self.picks.insert(id, Pick { stance, remarks: Vec::new(), ..pick.clone() });
                }
                [] => self.note(subject, format!("folder {} does not have it", self.scope)),
                _ => self.note(subject, "several live objects answer to it"),
            }
        }
        found
    }

    fn counterparts(&self, described: &Object, has_made_up_id: bool) -> Vec<&Object> {
        let kin = self.of_kind(described.kind);
        if described.kind == dns_record::KIND {
            let name =
                terraform::full_name(&described.name, described.uses.first().and_then(|it| self.objects.get(it)));
            let place = |it: &Object| (it.uses.clone(), it.fields.get("type").cloned());
            return kin.filter(|it| it.name == name && place(it) == place(described)).collect();
        }
        if !has_made_up_id {
            return kin.filter(|it| it.id == described.id).collect();
        }
        // A name counts only where the labels are gone, and not where they name something else.
        let labels = || described.labels.iter().filter(|(key, _)| *key != "managed-by");
        let is_labelled = |it: &&Object| labels().all(|(key, value)| it.labels.get(key) == Some(value));
        let is_named =
            |it: &&Object| it.name == described.name && labels().all(|(key, _)| !it.labels.contains_key(key));
        let (labelled, others): (Vec<_>, Vec<_>) = kin.partition(is_labelled);
        if labelled.is_empty() { others.into_iter().filter(is_named).collect() } else { labelled }
    }

    /// Names what differs from the source, and takes from it what the cloud never tells.
    pub fn compare_with(&mut self, source: &Self, counterparts: &BTreeMap<String, String>) {
        let as_live = |link: &Link| match link {
            Link::Id(id) => counterparts.get(id).cloned().map(Link::Id),
            Link::Resource(_) => None,
        };
        for (theirs, id) in counterparts.iter().filter_map(|(theirs, id)| Some((source.objects.get(theirs)?, id))) {
            let roles = |of: &Self| -> Vec<_> {
                of.of_kind(role_binding::KIND).filter(|it| it.uses.contains(id)).map(|it| it.name.clone()).collect()
            };
            let same_roles = roles(self) == roles(source);
            let (Some(live), Some(pick)) = (self.objects.get_mut(id), self.picks.get_mut(id)) else { continue };
            take_origin(live, theirs);
            // What the source leaves to the cloud, the file does too.
            if theirs.fields.get(PRIVATE_IP) == Some(&Value::Unknown) {
                live.fields.set(PRIVATE_IP, Value::Unknown);
            }
            let (old, new) = (theirs.fields.relinked(&as_live), &live.fields);
            let differs = |field: &&str| {
                let pair = [old.get(field), new.get(field)];
                let is_recorded = matches!(pair[1], Some(Value::Link(Link::Resource(_))));
                pair[0] != pair[1] && !pair.contains(&Some(&Value::Unknown)) && !is_recorded && *field != "name"
            };
            let mut fields: BTreeSet<_> = old.iter().chain(new.iter()).map(|it| it.0).filter(differs).collect();
            fields.extend((live.name != theirs.name && !live.kind.is_part()).then_some("name"));
            fields.extend((live.description != theirs.description).then_some("description"));
            fields.extend((!same_roles).then_some("roles"));
            if !fields.is_empty() {
                let fields = fields.into_iter().collect::<Vec<_>>().join(", ");
                pick.remarks.push(format!("the cloud differs from the source in {fields}; the file follows the cloud"));
            }
        }
    }

    /// Those of which [`Self::remark_on`] wants the cloud's own description.
    pub fn kinds_to_own(&self) -> BTreeSet<Kind> {
        self.objects.values().filter(|it| self.wants_to_own(&it.id) && !it.kind.is_part()).map(|it| it.kind).collect()
    }

    pub fn remark_on(&mut self, document: &Json) {
        if let Some(pick) = document["id"].as_str().and_then(|id| self.picks.get_mut(id)) {
            pick.remarks.extend(settings::remark(document, settings::OF_THE_API));
        }
    }
}

fn take_origin(live: &mut Object, described: &Object) {
    let fields: &[&str] = match live.kind {
        disk::KIND if live.fields.get(IMAGE_ID) == described.fields.get(IMAGE_ID) => &[IMAGE_FAMILY],
        image::KIND => &image::SOURCES,
        _ => &[],
    };
    for &field in fields {
        // A recorded name would not bring its object into the file.
        let is_open = matches!(live.fields.get(field), Some(Value::Unknown | Value::Link(_)));
        if let Some(value) = described.fields.get(field).filter(|value| is_open && **value != Value::Unknown) {
            live.fields.set(field, value.clone());
        }
    }
}
