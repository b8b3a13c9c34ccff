//! A simulated cloud without its ids, its times and the addresses that it chose, so that two can be compared.

use std::collections::{BTreeSet, HashMap};

use earmark::sim::Cloud;
use serde_json::{Value as Json, json};

/// These tell of an object's past, or of the data in it, and not of its settings.
const PAST: &[&str] = &[
    "created_at",
    "earmark-operation",
    "earmark-expires",
    "mac_address",
    "source_disk_id",
    "source_image_id",
    "source_snapshot_id",
    "disk_size",
    "min_disk_size",
    "storage_size",
];

/// A line for each object. An address that `file` spells out stays as it is.
pub fn likeness(cloud: &Cloud, file: &str) -> Vec<String> {
    let mut names = HashMap::new();
    let mut name = |value: &Json, name: String| {
        let chosen = value.as_str().filter(|it| !file.replace('"', "'").contains(&format!("'{it}'")));
        chosen.map(|it| names.entry(it.to_owned()).or_insert(name).len())
    };
    for (kind, body) in cloud.objects.iter().map(|record| (&record.kind, &record.body)) {
        let own = format!("{kind}.{}", body["labels"]["earmark-resource"].as_str().unwrap_or("unnamed"));
        name(&body["id"], own.clone());
        name(&body["external_ipv4_address"]["address"], format!("ip of {own}"));
        for (at, interface) in body["network_interfaces"].as_array().into_iter().flatten().enumerate() {
            name(&interface["primary_v4_address"]["address"], format!("ip {at} of {own}"));
        }
        for listener in body["listeners"].as_array().into_iter().flatten().filter(|_| body["type"] == "INTERNAL") {
            name(&listener["address"], format!("ip of {own}"));
        }
    }
    let objects = cloud.objects.iter().filter(|record| record.body["default_for_network"] != true);
    let mut lines: Vec<_> = objects.map(|it| format!("{} {}", it.kind, plain(&it.body, &names))).collect();
    lines.sort();
    lines
}

/// What only one of the two has.
pub fn difference(one: &[String], other: &[String]) -> Option<String> {
    let only = |sign: char, these: &[String], those: &[String]| -> String {
        these.iter().filter(|line| !those.contains(line)).map(|line| format!("{sign} {line}\n")).collect()
    };
    (one != other).then(|| {
        format!("{} objects against {}\n{}{}", one.len(), other.len(), only('-', one, other), only('+', other, one))
    })
}

fn plain(value: &Json, names: &HashMap<String, String>) -> Json {
    match value {
        Json::String(mark) if mark.contains("earmark-values=") => {
            let is_past = |word: &&str| {
                ["operation=", "expires=", "created=", "tag=", "values="].iter().any(|it| word.contains(it))
            };
            mark.split(' ').filter(|word| !is_past(word)).collect()
        }
        Json::String(text) if text.ends_with(".auto.internal") => json!("auto"),
        Json::String(text) => json!(names.get(text).unwrap_or(text)),
        Json::Array(members) => {
            let members: BTreeSet<_> = members.iter().map(|member| plain(member, names).to_string()).collect();
            members.into_iter().map(|text| serde_json::from_str::<Json>(&text).unwrap()).collect()
        }
        Json::Object(fields) => {
            let is_unset = |it: &Json| [Json::Null, json!(false), json!(""), json!([]), json!({})].contains(it);
            let kept = fields.iter().filter(|(key, _)| !PAST.contains(&key.as_str()) && *key != "id");
            let mut kept: Vec<_> =
                kept.map(|(key, it)| (key, plain(it, names))).filter(|(_, it)| !is_unset(it)).collect();
            kept.sort_by_key(|(key, _)| *key);
            kept.into_iter().collect()
        }
        other => other.clone(),
    }
}
