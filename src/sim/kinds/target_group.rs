use serde_json::{Value as Json, json};

use super::{BALANCER, Kind, load_balancer, subnet};
use crate::sim::cloud::{Cloud, items, text};
use crate::sim::error::{Code, Error};
use crate::sim::session::{Pending, Session};
use crate::sim::verbs::TARGET_FLAGS;

pub const KIND: Kind = Kind {
    noun: "target-group",
    title: "Target group",
    message: "TargetGroup",
    quota: "ylb.targetGroups.count",
    create_flags: &["--region-id", "--target"],
    update_flags: &["--target"],
    verbs: &[("remove-targets", remove_targets)],
    create: |session, cloud, _| Ok(json!({ "region_id": "ru-central1", "targets": given(session, cloud)? })),
    update: |session, cloud, group| {
        if session.line.text("--target").is_some() {
            group["targets"] = given(session, cloud)?.into();
        }
        Ok(())
    },
    obstacle: |_, cloud, group| {
        let mut attached = cloud.of_kind(&load_balancer::KIND).flat_map(|it| items(&it["attached_target_groups"]));
        let is_attached = attached.any(|attachment| attachment["target_group_id"] == group["id"]);
        is_attached.then(|| format!("Target group {} is attached to a network load balancer", text(&group["id"])))
    },
    not_found: |id| format!("Target group {id} not found"),
    ..BALANCER
};

pub fn targets(cloud: &Cloud) -> impl Iterator<Item = &Json> {
    cloud.of_kind(&KIND).flat_map(|group| items(&group["targets"]))
}

fn remove_targets(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[TARGET_FLAGS, &["--target"]])?;
    session.mutate(kind, |cloud| {
        let (id, removed) = (session.target(cloud, kind)?, given(session, cloud)?);
        let kept = items(&cloud.get_idle(kind, &id)?["targets"]).iter().filter(|it| !removed.contains(it));
        let kept = kept.cloned().collect();
        cloud.edit(&id, |group| group["targets"] = kept);
        Ok(Pending::new("Update", id, 1.0))
    })
}

fn given(session: &Session<'_>, cloud: &Cloud) -> Result<Vec<Json>, Error> {
    let mut targets = Vec::new();
    for spec in session.line.properties("--target", &["subnet-id", "subnet-name", "address"])? {
        let id = session.resolve(cloud, &subnet::KIND, spec.text("subnet-id"), spec.text("subnet-name"))?;
        let address = spec.text("address").unwrap_or_default();
        if !subnet::holds(cloud.get_idle(&subnet::KIND, &id)?, address) {
            return Err(Code::InvalidArgument.says(format!("Address \"{address}\" is not in subnet {id}")));
        }
        targets.push(json!({ "subnet_id": id, "address": address }));
    }
    Ok(targets)
}
