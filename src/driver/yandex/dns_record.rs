//! The cloud merges what is added into any record of that name and type. So a create looks first, and a delete takes
//! only the values that its own mark names.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use serde::Deserialize;

use super::codec::{self, Request};
use super::companion::{self, Mark};
use super::paging::List;
use super::part::{Call, PartCodec, parent_id};
use super::reply::{self, Int};
use crate::driver::{CloudError, Creation, Driver, Edit, Reason};
use crate::kinds::dns_record::{DnsRecord, KIND, canonical, companion_name, subject_of};
use crate::kinds::dns_zone::{self, DOMAIN};
use crate::model::{Capability, Labels, Link, Object, Status, mark};

const TXT: &str = "TXT";
const COMPANION_TTL: u64 = 300;
const LONGEST_STRING: usize = 255;

/// The cloud refuses no namesake, so a late request would leave a second mark.
pub const CODEC: PartCodec = PartCodec {
    capability: Capability {
        parent: Some(dns_zone::KIND),
        replace_fields: &["dns_zone", "name", "type"],
        ..Capability::of(KIND)
    },
    list,
    create,
    delete,
    edit,
    id_with_labels,
    operations: |_, id| request("list-operations", parent_id(id)),
};

#[derive(Deserialize)]
struct RecordSet {
    name: String,
    #[serde(rename = "type")]
    record_type: String,
    #[serde(default)]
    ttl: Int,
    #[serde(default)]
    data: Vec<String>,
}

/// By name and type.
type Sets = BTreeMap<(String, String), RecordSet>;

/// A mark, in the companion that holds it.
struct Marked<'a> {
    id: String,
    subject: (String, String),
    mark: Mark,
    companion: &'a RecordSet,
    value: &'a String,
}

fn request(verb: &'static str, zone: &str) -> Request {
    Request::of(super::dns_zone::CODEC.command, verb).flag("--id", zone)
}

fn line(name: &str, ttl: impl Display, record_type: &str, value: &str) -> String {
    format!("{name} {ttl} {record_type} {value}")
}

impl RecordSet {
    fn line(&self, value: &str) -> String {
        line(&self.name, self.ttl.unsigned(), &self.record_type, value)
    }
}

/// Empty where the zone is gone.
fn read_sets(call: Call<'_>, zone: &str) -> Result<Sets, CloudError> {
    let list =
        List { request: &|| request("list-records", zone), wrapper: Some("record_sets"), takes_page_token: true };
    let keyed = |set: RecordSet| ((set.name.to_ascii_lowercase(), set.record_type.to_ascii_uppercase()), set);
    match call.driver.list_to_the_end(&list, call.timeout) {
        (items, None) => items.parsed().map(|item| reply::read(&item?).map(keyed)).collect(),
        (_, Some(gap)) if gap.reason != Reason::NotFound => Err(gap),
        (_, Some(gap)) => call.driver.get(dns_zone::KIND, zone, call.timeout)?.map_or(Ok(Sets::new()), |_| Err(gap)),
    }
}

fn marks<'a>(zone: &str, sets: &'a Sets) -> Vec<Marked<'a>> {
    let mut found = Vec::new();
    for ((name, _), companion) in sets.iter().filter(|((_, record_type), _)| record_type == TXT) {
        let Some(subject) = subject_of(name) else { continue };
        found.extend(companion.data.iter().filter_map(|value| {
            let mark = Mark::parse(value)?;
            Some(Marked { id: id_of(zone, &subject, Some(&mark)), subject: subject.clone(), mark, companion, value })
        }));
    }
    found
}

fn id_of(zone: &str, (name, record_type): &(String, String), mark: Option<&Mark>) -> String {
    format!("{zone}/{name}/{record_type}{}", mark.map(|mark| format!("/{}", mark.tag())).unwrap_or_default())
}

fn list(call: Call<'_>, zones: &[&Object]) -> Result<Vec<Object>, CloudError> {
    let mut records = Vec::new();
    for zone in zones {
        records.extend(decode(zone, &read_sets(call, &zone.id)?));
    }
    Ok(records)
}

/// An object for each mark, with the values that it names, and one without labels for the rest of each record.
fn decode(zone: &Object, sets: &Sets) -> Vec<Object> {
    let record = |subject: &(String, String), values: &[&String], mark: Option<&Mark>| {
        let (name, record_type) = subject.clone();
        let mut object = Object::new(KIND, id_of(&zone.id, subject, mark), zone.scope.clone());
        let values = values.iter().map(|&it| canonical(&record_type, it).unwrap_or_else(|| it.clone())).collect();
        object.cloud_made = zone.facts.get(DOMAIN) == Some(&name) && matches!(record_type.as_str(), "SOA" | "NS");
        (object.name, object.uses) = (name.clone(), vec![zone.id.clone()]);
        let (zone, ttl) = (Some(Link::Id(zone.id.clone())), sets.get(subject).map_or(0, |set| set.ttl.unsigned()));
        object.describe(&DnsRecord { zone, name, is_in_full: true, record_type, ttl, values });
        object
    };
    let (mut records, mut claimed) = (BTreeMap::new(), BTreeSet::new());
    let mut marks = marks(&zone.id, sets);
    // A send that landed late leaves a second mark of one run. The later expiry stands.
    marks.sort_by_key(|it| it.mark.labels.get(mark::EXPIRES).cloned());
    for Marked { id, subject, mark, companion, value } in marks {
        let all = sets.get(&subject).into_iter().flat_map(|set| &set.data);
        let (ours, theirs): (Vec<_>, Vec<_>) =
            all.partition(|it| mark.digests.contains(&companion::digest(&subject.1, it)));
        let mut object = Object { created_at: mark.created_at, ..record(&subject, &ours, Some(&mark)) };
        object.fields = object.fields.with_some("joined_by_another", (!theirs.is_empty()).then_some(true));
        object.labels = mark.labels;
        // With none of its values left, it is only a mark, and holds nothing to protect.
        if ours.is_empty() {
            object.status = Status::Failed;
            object.labels.remove(mark::PROTECT);
        }
        records.insert(id, object);
        claimed.insert(((companion.name.to_ascii_lowercase(), TXT.to_owned()), value));
        claimed.extend(ours.into_iter().map(|value| (subject.clone(), value)));
    }
    let others = sets.iter().filter_map(|(subject, set)| {
        let rest: Vec<_> = set.data.iter().filter(|&value| !claimed.contains(&(subject.clone(), value))).collect();
        (!rest.is_empty()).then(|| record(subject, &rest, None))
    });
    records.into_values().chain(others).collect()
}

fn create(call: Call<'_>, creation: &Creation<'_>) -> Result<(Request, String), CloudError> {
    let DnsRecord { zone, name, record_type, ttl, values, .. } = creation.spec()?;
    let (zone, subject) = (creation.id(zone.as_ref())?, (name.clone(), record_type.clone()));
    let companion = companion_name(name, record_type);
    let sets = read_sets(call, &zone)?;
    if sets.contains_key(&subject) || sets.contains_key(&(companion.clone(), TXT.to_owned())) {
        let message = format!("the zone already has the {record_type} record {name}, or its companion {companion}");
        return Err(CloudError::new(Reason::AlreadyExists, message).with_remedy("`earmark plan` shows whose it is"));
    }
    let digests = values.iter().map(|value| companion::digest(record_type, value)).collect();
    let mark = Mark::new(creation.labels.clone(), digests, Some(creation.now));
    let lines = values.iter().map(|value| line(name, *ttl, record_type, &spell(record_type, value)));
    let lines = lines.chain([line(&companion, COMPANION_TTL, TXT, &mark.write())]);
    Ok((request("add-records", &zone).flags("--record", lines), id_of(&zone, &subject, Some(&mark))))
}

/// Outside quotes, a space would split a text and a semicolon would end it.
fn spell(record_type: &str, value: &str) -> String {
    if record_type != TXT {
        return value.to_owned();
    }
    let strings = value.as_bytes().chunks(LONGEST_STRING).map(|it| format!("\"{}\"", String::from_utf8_lossy(it)));
    strings.collect::<Vec<_>>().join(" ")
}

fn delete(call: Call<'_>, id: &str) -> Result<Option<Request>, CloudError> {
    let sets = read_sets(call, parent_id(id))?;
    let (ours, others): (Vec<_>, Vec<_>) = marks(parent_id(id), &sets).into_iter().partition(|it| it.id == id);
    let Some(Marked { subject, .. }) = ours.first() else { return Ok(None) };
    let is_ours_alone = |value: &&String| {
        let digest = companion::digest(&subject.1, value);
        let names_it = |it: &Marked<'_>| it.subject == *subject && it.mark.digests.contains(&digest);
        ours.iter().any(names_it) && !others.iter().any(names_it)
    };
    let values =
        sets.get(subject).into_iter().flat_map(|set| set.data.iter().filter(is_ours_alone).map(|it| set.line(it)));
    let lines = values.chain(ours.iter().map(|it| it.companion.line(it.value)));
    Ok(Some(request("delete-records", parent_id(id)).flags("--record", lines)))
}

/// A record's id ends in its mark's tag, if it has a mark.
fn id_with_labels(record: &Object, labels: &Labels) -> Option<String> {
    match (record.labels.is_empty(), labels.is_empty()) {
        (true, false) => Some(format!("{}/{}", record.id, Mark::new(labels.clone(), BTreeSet::new(), None).tag())),
        (false, true) => Some(record.id.rsplit_once('/')?.0.to_owned()),
        _ => None,
    }
}

/// Writes, rewrites or removes its mark, and with it its values if those are to change.
fn edit(call: Call<'_>, record: &Object, edit: &Edit<'_>) -> Result<Request, CloudError> {
    let (labels, wanted) = match edit {
        Edit::Labels(changes) => (mark::changed(&record.labels, changes), None),
        Edit::Amend(amendment) => (record.labels.clone(), Some(record.fields.after(amendment.changes))),
        Edit::Start | Edit::Stop => return Err(codec::unsendable("a record neither starts nor stops")),
    };
    let (zone, name, record_type) = (parent_id(&record.id), &record.name, &codec::part(&record.fields, "type")?);
    let values = codec::words(wanted.as_ref().unwrap_or(&record.fields).members("values"));
    let digests = values.iter().map(|value| companion::digest(record_type, value)).collect();
    if record.labels.is_empty() {
        let mark = Mark::new(labels, digests, None).write();
        return Ok(request("add-records", zone)
            .flag("--record", line(&companion_name(name, record_type), COMPANION_TTL, TXT, &mark)));
    }
    let sets = read_sets(call, zone)?;
    let mut ours: Vec<_> = marks(zone, &sets).into_iter().filter(|it| it.id == record.id).collect();
    let old: Vec<_> = ours.iter().map(|it| it.value).collect();
    let gone = || CloudError::new(Reason::NotFound, "it is gone");
    let Marked { subject, mut mark, companion, .. } = ours.pop().ok_or_else(gone)?;
    if labels.is_empty() {
        return Ok(request("delete-records", zone).flags("--record", old.iter().map(|value| companion.line(value))));
    }
    let mut lines = Vec::new();
    if let Some(wanted) = &wanted {
        let is_ours = |value: &String| mark.digests.contains(&companion::digest(record_type, value));
        if !sets.get(&subject).is_none_or(|set| set.data.iter().all(is_ours)) {
            let message = format!("someone has added a value to {name}, which replacing the record would remove");
            return Err(CloudError::new(Reason::Precondition, message));
        }
        let ttl = codec::part(wanted, "ttl")?;
        mark.digests = digests;
        lines.extend(values.iter().map(|value| line(name, &ttl, record_type, &spell(record_type, value))));
    }
    mark.relabel(labels);
    let kept = companion.data.iter().filter(|value| !old.contains(value)).cloned();
    lines.extend(kept.chain([mark.write()]).map(|value| companion.line(&value)));
    Ok(request("replace-records", zone).flags("--record", lines))
}
