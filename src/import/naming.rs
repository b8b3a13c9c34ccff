//! Logical names. They come out the same however many of the objects have been adopted already.

use std::collections::{BTreeMap, BTreeSet};

use super::links::{self, Need};
use super::{Inventory, table};
use crate::kinds::{dns_record, instance};
use crate::model::{Claim, Identity, Key, Link, Object, Value};

/// Leaves room for a number that tells namesakes apart.
const LONGEST: usize = 56;

/// By id.
pub fn assign(inventory: &Inventory, identity: &Identity, objects: &[&Object]) -> BTreeMap<String, Key> {
    let ours = objects.iter().filter_map(|object| match object.claim(identity, &inventory.scope) {
        Claim::Ours(key) => Some((object.id.clone(), key)),
        _ => None,
    });
    let mut keys: BTreeMap<_, _> = ours.collect();
    let mut taken: BTreeSet<_> = keys.values().cloned().collect();
    let rest = objects.iter().filter(|object| !keys.contains_key(&object.id));
    let mut wishes: Vec<_> = rest.map(|&object| (wish(inventory, identity, object), object)).collect();
    // Only these lend a name, since the others may have theirs or not, by how far an adoption has come.
    let is_lender = |it: &&Object| it.kind == instance::KIND || !wish(inventory, identity, it).is_empty();
    let lenders: Vec<_> =
        objects.iter().copied().filter(|it| inventory.wants_to_own(&it.id)).filter(is_lender).collect();
    wishes.sort_by_cached_key(|(wish, it)| (wish.is_empty(), !is_lender(it), !inventory.wants_to_own(&it.id), &it.id));
    for (wish, object) in wishes {
        let derived = || {
            after_its_user(object, &lenders, &keys)
                .filter(|_| !is_lender(&object))
                .unwrap_or_else(|| object.kind.name.to_owned())
        };
        let base = if wish.is_empty() { derived() } else { wish };
        let names = [base.clone()].into_iter().chain((2..).map(|number| format!("{base}-{number}")));
        let free = names.map(|name| object.kind.key(name)).find(|key| !taken.contains(key));
        taken.extend(free.clone());
        keys.extend(free.map(|key| (object.id.clone(), key)));
    }
    keys
}

fn wish(inventory: &Inventory, identity: &Identity, object: &Object) -> String {
    let hint = inventory.picks.get(&object.id).map(|pick| readable(&pick.hint));
    hint.filter(|hint| !hint.is_empty()).unwrap_or_else(|| {
        if object.kind == dns_record::KIND {
            let name = table::relative_name(inventory, object).replace('@', "apex").replace('*', "any");
            let record_type = object.fields.text("type").filter(|it| *it != "A").unwrap_or_default();
            return readable(&format!("{name}-{record_type}"));
        }
        let prefixes = [format!("{}-{}-", identity.project, identity.stack), format!("{}-", identity.project)];
        let name = if object.cloud_made { "default" } else { &object.name };
        readable(prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name))
    })
}

/// For what has no name, such as a subnet of which a state holds only the id.
fn after_its_user(object: &Object, users: &[&Object], keys: &BTreeMap<String, Key>) -> Option<String> {
    let uses_it = |user: &&&Object| links::of(user).iter().any(|it| it.1 == object.id && it.2 != Need::Origin);
    let (key, user) =
        users.iter().filter(uses_it).filter_map(|it| Some((keys.get(&it.id)?, it))).min_by_key(|it| it.0)?;
    let link = Value::Link(Link::Id(object.id.clone()));
    let field = user.fields.iter().find(|(_, value)| **value == link).map_or("", |(field, _)| field);
    let role = if field == "boot_disk" { "boot" } else { field.strip_prefix("disks.").unwrap_or_default() };
    Some(readable(&format!("{}-{}", key.name, if role == object.id { "data" } else { role })))
}

fn readable(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    joined.chars().take(LONGEST).collect::<String>().trim_matches(['-', '_']).to_owned()
}
