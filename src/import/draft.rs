//! Decides what the stack owns and what it only reads, and lays out the file.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde_json::{Value as Json, json};

use super::links::{self, Need};
use super::table::Writer;
use super::text::{self, Table, literal};
use super::{Error, Files, Inventory, Note, Pick, Stance, naming};
use crate::kinds::grammar::{is_cloud_id, is_made_of};
use crate::kinds::{self, address, dns_record, image, instance, load_balancer, target_group};
use crate::model::{Claim, Identity, Key, Object, Value};

pub struct Heading {
    pub identity: Identity,
    pub provider: String,
    /// The stack file's name without its extension, which those beside it share.
    pub stem: String,
}

pub struct Member {
    pub key: Key,
    pub id: String,
    pub is_owned: bool,
    /// What the source calls it.
    pub address: Option<String>,
    /// Of its table, in the stack file.
    pub span: Range<usize>,
}

#[derive(Default)]
pub struct Draft {
    pub files: Files,
    pub members: Vec<Member>,
    pub notes: Vec<Note>,
}

/// `judge` gives the id of each owned member that a draft gets wrong, and what is wrong.
pub fn compose(
    inventory: &mut Inventory,
    heading: &Heading,
    judge: impl Fn(&Inventory, &Draft) -> Result<BTreeMap<String, String>, Error>,
) -> Result<Draft, Error> {
    add_stubs(inventory);
    // Each round but the last leaves at least one more object alone.
    loop {
        let owned = inventory.objects.values().filter(|object| inventory.wants_to_own(&object.id));
        let obstacles = owned.filter_map(|it| Some((it.id.clone(), obstacle(inventory, &heading.identity, it)?)));
        let mut faults: BTreeMap<_, _> = obstacles.collect();
        if faults.is_empty() {
            let draft = lay_out(inventory, heading);
            if draft.members.is_empty() {
                let first = draft.notes.first().map(|note| format!("; {}: {}", note.subject, note.why));
                let why = format!("no object of folder {} is selected{}", inventory.scope, first.unwrap_or_default());
                return Err(Error::Nothing(why));
            }
            faults = judge(inventory, &draft)?;
            if faults.is_empty() {
                return Ok(draft);
            }
        }
        for (id, why) in faults {
            if let Some(object) = inventory.objects.get(&id).filter(|it| is_ours(inventory, &heading.identity, it)) {
                return Err(Error::Ours { object: object.to_string(), why });
            }
            inventory.picks.entry(id).or_default().stance = Stance::Leave(why);
        }
    }
}

pub(super) fn is_ours(inventory: &Inventory, identity: &Identity, object: &Object) -> bool {
    matches!(object.claim(identity, &inventory.scope), Claim::Ours(_) | Claim::Unreadable)
}

/// A file can refer to what an offline source knows only by id.
fn add_stubs(inventory: &mut Inventory) {
    let links = inventory.objects.values().filter(|_| !inventory.is_live).flat_map(links::of);
    let needed = links.filter(|(_, id, need)| *need == Need::Declared && is_cloud_id(id));
    let stubs: Vec<_> = needed.map(|(kind, id, _)| Object::new(kind, id.to_owned(), inventory.scope.clone())).collect();
    for stub in stubs {
        inventory.objects.entry(stub.id.clone()).or_insert(stub);
    }
}

fn in_scope<'a>(inventory: &'a Inventory, id: &str) -> Option<&'a Object> {
    inventory.objects.get(id).filter(|object| object.scope == inventory.scope)
}

/// What forbids owning it, that no check of the file would find or explain.
fn obstacle(inventory: &Inventory, identity: &Identity, object: &Object) -> Option<String> {
    let beyond = links::of(object).into_iter().find(|it| it.2 == Need::Declared && in_scope(inventory, it.1).is_none());
    let mut kin = inventory.of_kind(object.kind).filter(|it| it.id != object.id && it.scope == object.scope);
    let is_twin = |it: &Object| match object.kind {
        dns_record::KIND => (&it.uses, it.fields.get("type")) == (&object.uses, object.fields.get("type")),
        _ => !object.name.is_empty(),
    };
    let is_left = |it: &&Object| !inventory.wants_to_own(&it.id);
    let mut left = inventory.of_kind(instance::KIND).filter(is_left);
    let ips: BTreeSet<_> = object.facts.values().collect();
    Some(match object.claim(identity, &inventory.scope) {
        Claim::Other(other) => format!("it belongs to the stack {other}"),
        Claim::Unreadable => "its ownership labels are incomplete, or of a later format".to_owned(),
        _ if object.cloud_made => "the cloud made it, and removes it by itself".to_owned(),
        _ if !object.status.is_usable() => format!("its status is {}", object.status),
        _ if let Some((kind, id, _)) = beyond => format!("it refers to {kind} {id}, which is not in this folder"),
        Claim::Ours(_) => return None,
        _ if object.labels.keys().any(|key| key.starts_with("managed-kubernetes-")) => {
            "Managed Kubernetes looks after it".to_owned()
        }
        _ if let Some(twin) = kin.find(|it| it.name == object.name && is_twin(it)) => {
            format!("{} {} has the same name", twin.kind, twin.id)
        }
        _ if let Some(user) = left.find(|it| it.takes_along.iter().any(|(_, id)| *id == object.id)) => {
            format!("it is deleted together with {user}, which is not taken in")
        }
        _ => match object.kind {
            image::KIND if image::SOURCES.iter().all(|it| object.fields.get(it) == Some(&Value::Unknown)) => {
                "the cloud does not tell what an image was made from"
            }
            address::KIND if !address::is_reserved(&object.fields) => "it is not reserved",
            address::KIND if object.zone.is_none() => "it is an internal address",
            target_group::KIND if !target_group::TargetGroup::from_fields(&object.fields).strays.is_empty() => {
                "one of its targets is not the first interface of a known instance"
            }
            load_balancer::KIND if object.fields.get(load_balancer::ADDRESS).is_some() && ips.len() > 1 => {
                "its listeners do not all share its reserved address"
            }
            _ => return None,
        }
        .to_owned(),
    })
}

/// All that is picked, and what the owned objects refer to.
fn declared(inventory: &Inventory) -> Vec<&Object> {
    let mut ids = BTreeSet::new();
    for (id, object) in inventory.picks.keys().filter_map(|id| Some((id, in_scope(inventory, id)?))) {
        if inventory.wants_to_own(id) {
            ids.extend(links::of(object).into_iter().filter(|it| it.2 != Need::Origin).map(|it| it.1));
        } else if object.kind.is_part() {
            continue;
        }
        ids.insert(id);
    }
    ids.into_iter().filter_map(|id| in_scope(inventory, id)).collect()
}

fn lay_out(inventory: &Inventory, heading: &Heading) -> Draft {
    let mut objects = declared(inventory);
    let keys = &naming::assign(inventory, &heading.identity, &objects);
    let rank = |object: &Object| kinds::ALL.iter().position(|definition| definition.kind == object.kind);
    objects.sort_by_key(|object| (rank(object), keys.get(&object.id)));
    let mut zones: BTreeMap<_, usize> = BTreeMap::new();
    for zone in objects.iter().filter(|it| inventory.wants_to_own(&it.id)).filter_map(|it| it.zone.as_deref()) {
        *zones.entry(zone).or_default() += 1;
    }
    let zone = zones.into_iter().rev().max_by_key(|(_, count)| *count).map(|(zone, _)| zone);
    let (files, secrets, remarks) = Default::default();
    let mut writer = Writer { inventory, heading, keys, zone, files, secrets, remarks };

    let (mut draft, mut tables, unpicked) = (Draft::default(), String::new(), Pick::default());
    for (object, key) in objects.into_iter().filter_map(|object| Some((object, keys.get(&object.id)?))) {
        let (pick, is_owned) =
            (inventory.picks.get(&object.id).unwrap_or(&unpicked), inventory.wants_to_own(&object.id));
        let table = if is_owned { writer.owned(object, key) } else { existing(inventory, object) };
        let mut remarks = std::mem::take(&mut writer.remarks);
        match &pick.stance {
            Stance::Leave(why) | Stance::Unsure(why) => remarks.push(format!("left as `existing`: {why}")),
            _ if is_owned => remarks.extend(pick.remarks.iter().cloned().chain(cautions(inventory, object))),
            _ => {}
        }
        let start = tables.len();
        tables += "\n";
        tables.extend(remarks.iter().map(|why| text::comment(why)));
        tables += &format!("[{key}]\n{}", text::body(&table));
        let (id, address) = (object.id.clone(), pick.address.clone());
        draft.members.push(Member { key: key.clone(), id, is_owned, address, span: start..tables.len() });
        let note = |why| Note { subject: key.to_string(), resource: Some(key.clone()), why };
        draft.notes.extend(remarks.into_iter().map(note));
    }

    let mut notes = inventory.notes.clone();
    for (id, pick) in inventory.picks.iter().filter(|(id, _)| !keys.contains_key(*id)) {
        if let (Stance::Leave(why), Some(object)) = (&pick.stance, inventory.objects.get(id)) {
            let subject = pick.address.clone().unwrap_or_else(|| format!("{} {id}", object.kind));
            notes.push(Note { subject, resource: None, why: why.clone() });
        }
    }
    draft.files.private = writer.files;
    if !writer.secrets.is_empty() {
        let name = format!("{}.secrets.toml", heading.stem);
        draft.files.private.push((name.clone(), text::body(&writer.secrets)));
        draft.files.variables = Some(name);
    }
    let top = top(inventory, heading, zone, &notes) + &variables(&writer.secrets, &draft.files);
    draft.members.iter_mut().for_each(|it| it.span = it.span.start + top.len()..it.span.end + top.len());
    draft.files.stack = top + &tables;
    draft.notes.extend(notes);
    draft
}

fn existing(inventory: &Inventory, object: &Object) -> Table {
    let is_plain = !object.name.is_empty() && is_made_of(&object.name.to_ascii_lowercase(), "-_");
    let is_unique = inventory.of_kind(object.kind).filter(|it| it.name == object.name).count() == 1;
    let selector = if is_plain && is_unique { json!({ "name": object.name }) } else { json!({ "id": object.id }) };
    Table::from_iter([("existing".to_owned(), selector)])
}

/// What owning it will mean.
fn cautions(inventory: &Inventory, object: &Object) -> Vec<String> {
    let tool = object.labels.get("managed-by").filter(|tool| *tool != "earmark");
    let tool = tool.map(|tool| format!("adoption overwrites its label managed-by={tool}"));
    let expiry =
        object.expires_at().map(|_| "it has an expiry, which apply removes unless [stack] gets a `ttl`".into());
    let foreign = object.takes_along.iter().filter(|(kind, id)| !kind.borrows_labels() && !inventory.wants_to_own(id));
    let foreign: BTreeSet<_> = foreign.map(|(kind, id)| format!("{kind} {id}")).collect();
    let foreign = foreign.first().map(|first| {
        let more = if foreign.len() > 1 { format!(" and {} more", foreign.len() - 1) } else { String::new() };
        format!("earmark will refuse to delete it while that would take along {first}{more}")
    });
    [tool, expiry, foreign].into_iter().flatten().collect()
}

fn top(inventory: &Inventory, heading: &Heading, zone: Option<&str>, notes: &[Note]) -> String {
    let Identity { project, stack, owner } = &heading.identity;
    let settings = [
        ("project", Some(project.as_str())),
        ("name", Some(stack)),
        ("owner", (owner != project).then_some(owner)),
        ("provider", Some(&heading.provider)),
        ("scope", Some(&inventory.scope)),
        ("zone", zone),
    ];
    let settings = settings.into_iter().filter_map(|(key, value)| Some((key.to_owned(), literal(value?)))).collect();
    let mut text = text::comment("Written by `earmark import`.");
    if !notes.is_empty() {
        text += "#\n# Not in this file:\n";
        text.extend(notes.iter().map(|note| text::comment(&format!("- {}: {}", note.subject, note.why))));
    }
    format!("{text}\n[stack]\n{}", text::body(&settings))
}

fn variables(secrets: &Table, files: &Files) -> String {
    let Some(file) = &files.variables else { return String::new() };
    let declare = |name: &String| -> (String, Json) { (name.clone(), json!({ "required": true, "secret": true })) };
    let comment = text::comment(&format!("Metadata that may be secret. Give it with --var-file {file}"));
    format!("\n{comment}[variables]\n{}", text::body(&secrets.keys().map(declare).collect()))
}
