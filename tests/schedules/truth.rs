//! The invariants. They read the simulator's stored objects, and use none of earmark's own judgement.

use std::collections::BTreeMap;

use earmark::exec::{Account, Outcome};
use earmark::sim::Cloud;
use serde_json::Value as Json;

use crate::blueprint::{Blueprint, Name, TWEAKS, Tweak};
use crate::bystanders::FOLDER;

pub type Check = Result<(), String>;

/// Each labelled kind's noun on the command line, and its name in a file.
const KINDS: [(&str, &str); 14] = [
    ("network", "network"),
    ("subnet", "subnet"),
    ("security-group", "security_group"),
    ("address", "address"),
    ("gateway", "nat_gateway"),
    ("route-table", "route_table"),
    ("disk", "disk"),
    ("instance", "instance"),
    ("snapshot", "snapshot"),
    ("image", "image"),
    ("target-group", "target_group"),
    ("network-load-balancer", "load_balancer"),
    ("zone", "dns_zone"),
    ("service-account", "service_account"),
];

pub fn ensure(holds: bool, complaint: impl FnOnce() -> String) -> Check {
    if holds { Ok(()) } else { Err(complaint()) }
}

pub fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn find<'c>(cloud: &'c Cloud, id: &str) -> Option<&'c Json> {
    cloud.objects.iter().map(|record| &record.body).find(|body| body["id"] == id)
}

/// No request is on its way, and no listing lags.
pub fn is_calm(cloud: &Cloud) -> bool {
    cloud.delayed.is_empty() && cloud.stale.is_empty()
}

pub fn is_busy(cloud: &Cloud) -> bool {
    cloud.operations.iter().any(|operation| !operation.done)
}

pub fn ours(cloud: &Cloud) -> impl Iterator<Item = (Name, &Json)> {
    let identity =
        [("managed-by", "earmark"), ("earmark-project", "shop"), ("earmark-stack", "pr"), ("earmark-owner", "shop")];
    let is_ours =
        move |it: &Json| it["folder_id"] == FOLDER && identity.iter().all(|(key, value)| it["labels"][key] == *value);
    cloud.objects.iter().filter(move |record| is_ours(&record.body)).map(|record| {
        let (_, kind) = KINDS.into_iter().find(|(noun, _)| *noun == record.kind).unwrap();
        ((kind, text(&record.body["labels"]["earmark-resource"]).to_owned()), &record.body)
    })
}

pub fn expiry(body: &Json) -> Option<i64> {
    body["labels"]["earmark-expires"].as_str().map(|label| label.parse().unwrap())
}

/// And whatever else there is, is the stack's by its labels or its holder's, or was made by the cloud itself.
///
/// Where operations cannot be listed, a role that is on its way may land after its account has gone.
pub fn foreign_is_untouched(cloud: &Cloud, foreign: &BTreeMap<String, Json>, is_blind: bool) -> Check {
    for (id, body) in foreign {
        ensure(find(cloud, id) == Some(body), || format!("the foreign {id} was changed: {:?}", find(cloud, id)))?;
    }
    let is_known = |body: &Json| {
        let is_cloud_made = body["default_for_network"] == true || body["reserved"] == false;
        let holder = body.get("dns_zone_id").or(body.pointer("/subject/id")).unwrap_or(&body["id"]);
        let is_late_role = is_blind && body["subject"].is_object() && find(cloud, text(holder)).is_none();
        is_cloud_made
            || is_late_role
            || foreign.contains_key(text(holder))
            || ours(cloud).any(|(_, it)| it["id"] == *holder)
    };
    cloud.objects.iter().try_for_each(|it| ensure(is_known(&it.body), || format!("unmarked: {}", it.body)))
}

pub fn is_gone(cloud: &Cloud) -> Check {
    ours(cloud).next().map_or(Ok(()), |(name, body)| Err(format!("{name:?} is left: {}", body["id"])))
}

pub fn matches(cloud: &Cloud, blueprint: &Blueprint, now: i64) -> Check {
    let mut live = BTreeMap::new();
    for (name, body) in ours(cloud) {
        ensure(live.insert(name.clone(), body).is_none(), || format!("there are two of {name:?}"))?;
    }
    let (records, labelled): (Vec<_>, Vec<_>) = blueprint.parts.iter().partition(|part| part.name.0 == "dns_record");
    let values = |kind: &str| cloud.of_noun("record").filter(|record| record["type"] == kind).count();
    let (found, wanted) = ([values("A"), values("TXT")], [records.len(); 2]);
    ensure(found == wanted, || format!("the records and their marks number {found:?}, not {wanted:?}"))?;
    let (roles, accounts) =
        (cloud.of_noun("access-binding").count(), live.keys().filter(|it| it.0 == "service_account"));
    ensure(roles == 2 * accounts.count(), || format!("there are {roles} roles"))?;
    for part in &labelled {
        let body = live.get(&part.name).ok_or_else(|| format!("{:?} is missing", part.name))?;
        let is_well = matches!(text(&body["status"]), "" | "READY" | "ACTIVE" | "RUNNING");
        let has_its_expiry = expiry(body).map_or(!blueprint.has_ttl, |time| blueprint.has_ttl && time > now);
        let shows = |tweak: &Tweak| body.pointer(tweak.pointer).is_some_and(|it| text(it).ends_with(tweak.value));
        let has_its_tweak =
            TWEAKS.iter().all(|it| shows(it) == part.tweak.is_some_and(|own| own.pointer == it.pointer));
        ensure(is_well && has_its_expiry && has_its_tweak, || format!("{:?} is not as asked: {body}", part.name))?;
        for used in &part.uses {
            let addresses = ["/external_ipv4_address/address", "/network_interfaces/0/primary_v4_address/address"];
            let handle = addresses.iter().find_map(|it| live[used].pointer(it)).unwrap_or(&live[used]["id"]);
            ensure(body.to_string().contains(&handle.to_string()), || {
                format!("{:?} does not use {used:?}", part.name)
            })?;
        }
    }
    ensure(live.len() == labelled.len(), || format!("there is more than the file has: {:?}", live.keys()))
}

/// A step that is called failed or skipped changed nothing, or names what it left. A delete that is done is gone.
///
/// `before` is the future as it stood before the run. Without it, something else may have deleted or renewed an object.
pub fn steps_are_true(account: &Account, operation: &str, before: Option<&Cloud>, after: &Cloud) -> Check {
    account.steps.iter().try_for_each(|step| {
        let in_cloud = |cloud| step.id.as_deref().and_then(|id| find(cloud, id));
        let is_made_by_it = |((kind, name), body): &(Name, &Json)| {
            format!("{kind}.{name}") == step.resource.to_string() && body["labels"]["earmark-operation"] == operation
        };
        let is_true = match (step.action, &step.outcome, before.and_then(in_cloud)) {
            (_, Outcome::Uncertain(_), _) => true,
            ("delete", Outcome::Done, _) => in_cloud(after).is_none(),
            (_, Outcome::Done, _) => true,
            ("create", _, _) => ours(after).filter(is_made_by_it).all(|(_, it)| {
                // Where the operation failed, "failed" is true even of a wreck whose id nothing would tell.
                step.id.as_deref() == it["id"].as_str() || (it["status"] == "ERROR" && step.loose_end.is_some())
            }),
            ("delete", _, Some(_)) => in_cloud(after).is_some(),
            ("renew", _, Some(old)) => in_cloud(after).is_none_or(|new| expiry(new) == expiry(old)),
            _ => true,
        };
        ensure(is_true, || format!("this is not so: {step:?}"))
    })
}
