//! A state of Terraform or OpenTofu, as the objects that the Yandex provider last saw.

mod attributes;
mod state;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value as Json;

use self::attributes::{kind_of, list, text};
use self::state::{Entry, State};
use super::{Decoder, Error, Inventory, Note, Pick, Stance, settings};
use crate::kinds::dns_record::{self, DnsRecord};
use crate::kinds::origin::{IMAGE_FAMILY, IMAGE_ID};
use crate::kinds::{disk, dns_zone, grammar, image, instance, role_binding, service_account};
use crate::model::{Kind, Link, Object, Value};

const RULE: &str = "yandex_vpc_security_group_rule";
const RECORD: &str = "yandex_dns_recordset";
const ROLES: [&str; 2] = ["yandex_resourcemanager_folder_iam_member", "yandex_resourcemanager_folder_iam_binding"];
const MISSHAPEN: &str = "its attributes are not as the provider writes them";
const PUBLIC_IMAGES: &str = "standard-images";

/// Without a `scope`, takes the folder that holds the most.
pub fn read(path: &Path, scope: Option<&str>, decoder: Decoder) -> Result<Inventory, Error> {
    let state = State::read(path)?;
    let (deposed, mut entries): (Vec<_>, Vec<_>) = state.entries().partition(|entry| entry.is_deposed);
    // What is both managed and read is managed.
    entries.sort_by_key(|entry| entry.is_data);
    let scope = scope.or_else(|| main_folder(&entries));
    let scope = scope.ok_or_else(|| Error::Nothing(format!("{} has no object that earmark knows", path.display())))?;
    let mut reader = Reader { inventory: Inventory { scope: scope.to_owned(), ..Inventory::default() }, decoder };

    let mut rules: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| entry.type_name == RULE && !entry.is_data) {
        rules.entry(text(&entry.attributes["security_group_binding"])).or_default().push(entry.attributes);
    }
    for (entry, kind) in entries.iter().filter_map(|entry| Some((entry, kind_of(entry.type_name)?))) {
        reader.add_whole(entry, kind, rules.get(&text(&entry.attributes["id"])).map_or(&[], Vec::as_slice));
    }
    entries.iter().for_each(|entry| reader.add_rest(entry));
    let mut inventory = reader.inventory;
    for entry in deposed {
        let id = text(&entry.attributes["id"]).filter(|id| grammar::is_cloud_id(id)).unwrap_or("its old object");
        inventory.note(entry.address, format!("{id} is deposed, and still Terraform's to delete"));
    }
    if !state.outputs.is_empty() {
        let names = state.outputs.keys().cloned().collect::<Vec<_>>().join(", ");
        inventory.note(format!("outputs {names}"), "a state does not hold their expressions; write them in [outputs]");
    }
    name_families(&mut inventory);
    inventory.link(decoder);
    Ok(inventory)
}

fn main_folder<'a>(entries: &[Entry<'a>]) -> Option<&'a str> {
    let mut counts: BTreeMap<_, (usize, usize)> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| kind_of(entry.type_name).is_some()) {
        let folder = text(&entry.attributes["folder_id"]).filter(|it| grammar::is_cloud_id(it) && *it != PUBLIC_IMAGES);
        if let Some((managed, read)) = folder.map(|folder| counts.entry(folder).or_default()) {
            *if entry.is_data { read } else { managed } += 1;
        }
    }
    counts.into_iter().max_by_key(|(_, counts)| *counts).map(|(folder, _)| folder)
}

struct Reader {
    inventory: Inventory,
    decoder: Decoder,
}

impl Reader {
    fn add_whole(&mut self, entry: &Entry<'_>, kind: Kind, rules: &[&Json]) {
        let document = attributes::document(kind, entry.type_name, entry.attributes, rules);
        let Some(mut object) = (self.decoder.decode)(kind, &document) else {
            return self.inventory.misses.push(Note::new(&entry.address, MISSHAPEN));
        };
        if kind == image::KIND && !entry.is_data {
            set_source(&mut object, entry.attributes);
        }
        let remarks = settings::remark(entry.attributes, settings::OF_TERRAFORM).into_iter().collect();
        self.add(object, Pick { remarks, ..pick(entry) });
    }

    fn add(&mut self, object: Object, pick: Pick) {
        let inventory = &mut self.inventory;
        if inventory.objects.contains_key(&object.id) {
            return;
        }
        if object.scope == inventory.scope {
            inventory.picks.insert(object.id.clone(), pick);
        } else if object.scope != PUBLIC_IMAGES {
            let why = format!("it is in folder {}, and a stack has one; import that with --scope", object.scope);
            inventory.misses.push(Note::new(pick.subject(&object), why));
        }
        inventory.objects.insert(object.id.clone(), object);
    }

    /// What can be read only once the whole objects are known.
    fn add_rest(&mut self, entry: &Entry<'_>) {
        let it = entry.attributes;
        let why = match entry.type_name {
            name if kind_of(name) == Some(instance::KIND) && !entry.is_data => return self.add_boot_disk(entry),
            name if kind_of(name).is_some() => return,
            _ if entry.is_data => "a data source that a stack file has no use for",
            RECORD if self.add_record(entry).is_some() => return,
            RECORD => MISSHAPEN,
            RULE if text(&it["security_group_binding"]).is_some_and(|id| self.inventory.wants_to_own(id)) => return,
            RULE => "its group is not this state's, and a stack owns whole groups only",
            name if ROLES.contains(&name) && self.add_roles(it) => return,
            name if ROLES.contains(&name) => "a stack gives roles only to its own service accounts, on its own folder",
            name if name.starts_with("yandex_") => "earmark has no such kind",
            _ => "it is another provider's",
        };
        self.inventory.note(&entry.address, why);
    }

    fn add_boot_disk(&mut self, instance: &Entry<'_>) {
        let document =
            attributes::boot_disk(instance.attributes).map(|it| attributes::document(disk::KIND, "", &it, &[]));
        let Some(object) = document.and_then(|it| (self.decoder.decode)(disk::KIND, &it)) else { return };
        let mut pick = pick(instance);
        pick.hint += " boot";
        pick.parents.extend(text(&instance.attributes["id"]).map(str::to_owned));
        pick.address = Some(format!("{}.boot_disk", instance.address));
        // The provider fills in `initialize_params` for a disk that it was given, too.
        if instance.attributes["boot_disk"][0]["auto_delete"] == false {
            pick.stance = Stance::Leave("it outlives its instance, and may be another state's".to_owned());
        }
        self.add(object, pick);
    }

    fn add_record(&mut self, entry: &Entry<'_>) -> Option<()> {
        let it = entry.attributes;
        let (zone_id, record_type) = (text(&it["zone_id"])?, text(&it["type"])?.to_ascii_uppercase());
        let zone = self.inventory.objects.get(zone_id);
        let name = full_name(text(&it["name"])?, zone);
        let scope = zone.map_or(&self.inventory.scope, |zone| &zone.scope).clone();
        let mut object = Object::new(dns_record::KIND, format!("{zone_id}/{name}/{record_type}"), scope);
        (object.name, object.uses) = (name.clone(), vec![zone_id.to_owned()]);
        let spelled = |value: &str| dns_record::canonical(&record_type, value).unwrap_or_else(|| value.to_owned());
        let values = list(&it["data"]).iter().filter_map(text).map(spelled).collect();
        let (zone, ttl) = (Some(Link::Id(zone_id.to_owned())), it["ttl"].as_u64()?);
        object.describe(&DnsRecord { zone, name, is_in_full: true, record_type, ttl, values });
        let remarks = text(&it["description"]).map(|_| "the file has no place for its description".to_owned());
        self.add(object, Pick { remarks: remarks.into_iter().collect(), ..pick(entry) });
        Some(())
    }

    /// Whether all of them could be.
    fn add_roles(&mut self, it: &Json) -> bool {
        let inventory = &mut self.inventory;
        let Some(role) = text(&it["role"]).filter(|_| it["folder_id"] == inventory.scope) else { return false };
        let mut is_whole = true;
        for member in list(&it["members"]).iter().chain([&it["member"]]).filter_map(text) {
            let is_account = |id: &&str| inventory.of_kind(service_account::KIND).any(|account| account.id == *id);
            match member.strip_prefix("serviceAccount:").filter(is_account).filter(|id| inventory.wants_to_own(id)) {
                Some(account) => {
                    let binding = Object::new(role_binding::KIND, format!("{account}/{role}"), inventory.scope.clone());
                    let binding = Object { name: role.to_owned(), uses: vec![account.to_owned()], ..binding };
                    inventory.objects.insert(binding.id.clone(), binding);
                }
                None => is_whole = false,
            }
        }
        is_whole
    }
}

fn pick(entry: &Entry<'_>) -> Pick {
    let stance = match (entry.is_data, entry.is_tainted) {
        (true, _) => Stance::Read,
        (_, true) => Stance::Leave("Terraform has it as tainted; `terraform untaint` it if it is sound".to_owned()),
        _ => Stance::Own,
    };
    Pick { hint: entry.hint.clone(), address: Some(entry.address.clone()), stance, ..Pick::default() }
}

/// The provider keeps a record's name as it was written.
pub(super) fn full_name(name: &str, zone: Option<&Object>) -> String {
    let name = name.to_ascii_lowercase();
    match zone.and_then(|zone| zone.facts.get(dns_zone::DOMAIN)) {
        Some(domain) if name == "@" => domain.clone(),
        Some(domain) if !name.ends_with('.') => format!("{name}.{domain}"),
        _ => name,
    }
}

fn set_source(object: &mut Object, it: &Json) {
    let link = |key: &str| text(&it[key]).map(|id| Value::from(Link::Id(id.to_owned())));
    let sources = [
        (IMAGE_FAMILY, text(&it["source_family"]).map(Value::from)),
        (IMAGE_ID, text(&it["source_image"]).map(Value::from)),
        ("snapshot", link("source_snapshot")),
        ("disk", link("source_disk")),
    ];
    if let Some((field, value)) = sources.into_iter().find_map(|(field, value)| Some((field, value?))) {
        object.fields.set(field, value);
    }
}

/// A disk whose image a data source took from a public family is written with that family.
fn name_families(inventory: &mut Inventory) {
    let public = inventory.of_kind(image::KIND).filter(|image| image.scope == PUBLIC_IMAGES);
    let families: BTreeMap<_, _> =
        public.filter_map(|it| Some((it.id.clone(), it.fields.get("family")?.clone()))).collect();
    for object in inventory.objects.values_mut().filter(|object| object.kind == disk::KIND) {
        if let Some(family) = object.fields.text(IMAGE_ID).and_then(|id| families.get(id)) {
            object.fields.set(IMAGE_FAMILY, family.clone());
        }
    }
}
