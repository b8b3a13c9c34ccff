//! A zone, and its records. Each value of a record is stored as an object of its own.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, Ipv6Addr};

use serde_json::{Value as Json, json};

use super::{Kind, VPC, WIDE_LABELS, network};
use crate::sim::cloud::{Cloud, Record, text};
use crate::sim::error::{Code, Error};
use crate::sim::operation::Parts;
use crate::sim::reading::Reading;
use crate::sim::session::{Pending, Session};
use crate::sim::verbs::{self, ADD_LABELS, REMOVE_LABELS, TARGET_FLAGS};

pub const KIND: Kind = Kind {
    service: "dns",
    noun: "zone",
    title: "DNS zone",
    message: "DnsZone",
    id_prefix: "dns",
    quota: "dns.zones.count",
    label_punctuation: WIDE_LABELS,
    create_flags: &["--zone", "--public-visibility", "--private-visibility", "--network-ids", "--deletion-protection"],
    update_flags: &["--network-ids", "--clear-network-ids"],
    verbs: &[
        ADD_LABELS,
        REMOVE_LABELS,
        ("list-records", list_records),
        ("add-records", |session, _| upsert(session, Upsert::Merge)),
        ("replace-records", |session, _| upsert(session, Upsert::Replace)),
        ("delete-records", |session, _| upsert(session, Upsert::Delete)),
    ],
    create,
    update: |session, cloud, zone| {
        if session.line.text("--network-ids").is_some() || session.line.switch("--clear-network-ids") {
            zone["private_visibility"] = json!({ "network_ids": networks(session, cloud)? });
        }
        Ok(())
    },
    obstacle: |_, _, it| (it["deletion_protection"] == true).then(|| "Deletion protection is enabled".to_owned()),
    take_along: |cloud, zone| cloud.remove(|other| other["dns_zone_id"] == zone["id"]),
    not_found: |id| format!("DNS zone {id} not found"),
    ..VPC
};

const RECORD: &str = "record";
const TYPES: &[&str] = &["A", "AAAA", "ANAME", "CAA", "CNAME", "MX", "NS", "PTR", "SRV", "TXT"];

#[derive(Clone, Copy, PartialEq)]
enum Upsert {
    Merge,
    Replace,
    Delete,
}

fn networks(session: &Session<'_>, cloud: &Cloud) -> Result<Vec<Json>, Error> {
    session.line.list("--network-ids").iter().map(|id| Ok(cloud.get_idle(&network::KIND, id)?["id"].clone())).collect()
}

fn create(session: &Session<'_>, cloud: &mut Cloud, head: &Json) -> Result<Json, Error> {
    let line = session.line;
    let domain = line.text("--zone").filter(|domain| is_name(domain, ""));
    let domain = domain.ok_or_else(|| Error::invalid("Zone", "must be a domain that ends with a dot"))?;
    let (is_public, is_private) = (line.switch("--public-visibility"), line.switch("--private-visibility"));
    if !is_public && !is_private {
        return Err(Error::invalid("Visibility", "at least one of the two must be set"));
    }
    let networks = networks(session, cloud)?;
    let server = if is_public { "ns1.yandexcloud.net." } else { "ns.internal." };
    let authority = format!("{server} mx.cloud.yandex.net. 1 10800 900 604800 900");
    let own = [("NS", server), ("SOA", &authority)].map(|(kind, data)| record(&head["id"], domain, "3600", kind, data));
    cloud.objects.extend(own);
    Ok(json!({
        "zone": domain,
        "private_visibility": is_private.then(|| json!({ "network_ids": networks })),
        "public_visibility": is_public.then(|| json!({})),
        "deletion_protection": line.switch("--deletion-protection"),
    }))
}

fn is_name(name: &str, more: &str) -> bool {
    let is_label = |label: &str| {
        let is_allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-') || more.contains(c);
        (1..=63).contains(&label.len()) && label.chars().all(is_allowed)
    };
    name.len() <= 254 && name.strip_suffix('.').is_some_and(|labels| labels.split('.').all(is_label))
}

fn record(zone: &Json, name: &str, ttl: &str, kind: &str, data: &str) -> Record {
    let id = format!("{} {name} {kind} {data}", text(zone));
    let body = json!({ "id": id, "dns_zone_id": zone, "name": name, "type": kind, "ttl": ttl, "data": data });
    Record { kind: RECORD.to_owned(), body }
}

fn records<'a>(cloud: &'a Cloud, zone: &'a Json) -> impl Iterator<Item = &'a Json> {
    cloud.of_noun(RECORD).filter(|record| record["dns_zone_id"] == zone["id"])
}

fn list_records(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    let line = session.line;
    line.allow_only(&[&["--id", "--name", "--limit", "--page-token"]])?;
    let cloud = session.read()?;
    let mut sets: BTreeMap<_, (_, Vec<_>)> = BTreeMap::new();
    for it in records(&cloud, cloud.get(kind, &session.target(&cloud, kind)?)?) {
        sets.entry((text(&it["name"]), text(&it["type"]))).or_insert((&it["ttl"], Vec::new())).1.push(&it["data"]);
    }
    let (start, limit) = (line.number("--page-token")?.unwrap_or(0) as usize, verbs::limit(session)?);
    let next = Some(start.saturating_add(limit)).filter(|next| *next < sets.len());
    let view = |((name, kind), (ttl, data))| json!({ "name": name, "type": kind, "ttl": ttl, "data": data });
    let page: Json = sets.into_iter().skip(start).take(limit).map(view).collect();
    Ok(match next {
        _ if session.settings.reads(Reading::OtherWrapping) => page,
        Some(next) => json!({ "record_sets": page, "next_page_token": next.to_string() }),
        None => json!({ "record_sets": page }),
    })
}

/// None of the three minds whether a record is there already, or whose it is.
fn upsert(session: &Session<'_>, how: Upsert) -> Result<Json, Error> {
    session.line.allow_only(&[TARGET_FLAGS, &["--record"]])?;
    session.mutate(&KIND, |cloud| {
        let id = session.target(cloud, &KIND)?;
        let zone = cloud.get_idle(&KIND, &id)?;
        let given = session.line.all("--record").map(|spec| parse(zone, spec)).collect::<Result<Vec<_>, _>>()?;
        let is_given = |old: &&Json| given.iter().any(|new| ["id", "ttl"].iter().all(|it| new.body[it] == old[it]));
        let removed = records(cloud, zone).filter(|old| how == Upsert::Delete && is_given(old));
        let removed = removed.map(|old| text(&old["id"]).to_owned()).collect();
        let set_of = |new: &Record| format!("{id} {} {} ", text(&new.body["name"]), text(&new.body["type"]));
        let cleared = given.iter().filter(|_| how == Upsert::Replace).map(set_of).collect();
        let added = if how == Upsert::Delete { Vec::new() } else { given };
        let is_rival = |one: &Json, other: &Json| {
            one["name"] == other["name"] && (one["type"] == "CNAME") != (other["type"] == "CNAME")
        };
        if added.iter().any(|new| records(cloud, zone).any(|old| is_rival(old, &new.body))) {
            return Err(Code::InvalidArgument.says("CNAME record cannot share its name with another record"));
        }
        let metadata = json!({ "@type": "type.googleapis.com/yandex.cloud.dns.v1.UpsertRecordSetsMetadata" });
        Ok(Pending {
            parts: Some(Parts { removed, cleared, added, metadata, result: None }),
            ..Pending::new("UpsertRecordSets", id, 1.0)
        })
    })
}

/// `NAME [TTL] TYPE DATA`.
fn parse(zone: &Json, spec: &str) -> Result<Record, Error> {
    let malformed = || Error::usage(format!("invalid argument \"{spec}\" for \"--record\" flag"));
    let (name, rest) = spec.split_once(' ').ok_or_else(malformed)?;
    let (ttl, rest) = rest.split_once(' ').filter(|(ttl, _)| ttl.parse::<u32>().is_ok()).unwrap_or(("600", rest));
    let (kind, data) = rest.split_once(' ').filter(|(kind, _)| TYPES.contains(kind)).ok_or_else(malformed)?;
    let domain = text(&zone["zone"]);
    let name = match name {
        "@" => domain.to_owned(),
        _ if name.ends_with('.') => name.to_owned(),
        _ => format!("{name}.{domain}"),
    };
    if !is_name(name.trim_start_matches("*."), "_") || !format!(".{name}").ends_with(&format!(".{domain}")) {
        return Err(Error::invalid("Name", format!("\"{name}\" is not a name in the zone")));
    }
    // Text in quotes is one string, and elsewhere a space ends one.
    let mut strings = data.split('"').enumerate().flat_map(|(at, it)| it.split(move |c| c == ' ' && at % 2 == 0));
    let data = match kind {
        "A" => data.parse::<Ipv4Addr>().ok().map(|ip| ip.to_string()),
        "AAAA" => data.parse::<Ipv6Addr>().ok().map(|ip| ip.segments().map(|part| format!("{part:x}")).join(":")),
        _ => (data.is_ascii() && data.len() <= 1024 && strings.all(|it| it.len() <= 255)).then(|| data.to_owned()),
    };
    Ok(record(&zone["id"], &name, ttl, kind, &data.ok_or_else(|| Error::invalid("Data", "invalid value"))?))
}
