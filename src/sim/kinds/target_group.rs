use serde_json::{Value as Json, json};

use super::{BALANCER, Kind, load_balancer, subnet};
use crate::sim::cloud::{Cloud, items, text};
use crate::sim::error::{Code, Error};
use crate::sim::session::Session;
use crate::sim::verbs::{TARGET_FLAGS, alter};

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
    alter(session, kind, "Update", 1.0, |cloud, group| {
        let removed = specs(session, cloud)?;
        group["targets"] = items(&group["targets"]).iter().filter(|it| !removed.contains(it)).cloned().collect();
        Ok(())
    })
}

fn given(session: &Session<'_>, cloud: &Cloud) -> Result<Vec<Json>, Error> {
    let targets = specs(session, cloud)?;
    for (id, address) in targets.iter().map(|it| (text(&it["subnet_id"]), text(&it["address"]))) {
        if !subnet::holds(cloud.get_idle(&subnet::KIND, id)?, address) {
            return Err(Code::InvalidArgument.says(format!("Address \"{address}\" is not in subnet {id}")));
        }
    }
    Ok(targets)
}

fn specs(session: &Session<'_>, cloud: &Cloud) -> Result<Vec<Json>, Error> {
    let mut targets = Vec::new();
    for spec in session.line.properties("--target", &["subnet-id", "subnet-name", "address"])? {
        let id = session.resolve(cloud, &subnet::KIND, spec.text("subnet-id"), spec.text("subnet-name"))?;
        targets.push(json!({ "subnet_id": id, "address": spec.text("address").unwrap_or_default() }));
    }
    Ok(targets)
}
