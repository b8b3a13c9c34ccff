use serde_json::{Value as Json, json};

use super::{Kind, VPC, security_group};
use crate::sim::cloud::{Cloud, text};
use crate::sim::error::Error;
use crate::sim::session::Session;

pub const KIND: Kind = Kind {
    noun: "network",
    title: "Network",
    message: "Network",
    quota: "vpc.networks.count",
    create: |_, cloud, head| Ok(json!({ "default_security_group_id": security_group::create_default(cloud, head) })),
    obstacle,
    take_along: |cloud, network| cloud.remove(|other| other["id"] == network["default_security_group_id"]),
    not_found: |id| format!("Network {id} not found"),
    ..VPC
};

fn obstacle(_: &Session<'_>, cloud: &Cloud, network: &Json) -> Option<String> {
    let is_member = |body: &Json| body["network_id"] == network["id"] && body["default_for_network"] != true;
    let occupied = cloud.objects.iter().any(|record| is_member(&record.body));
    occupied.then(|| format!("Network {} is not empty", text(&network["id"])))
}

/// The id of the network that `--network-id` or `--network-name` names.
pub fn chosen(session: &Session<'_>, cloud: &Cloud) -> Result<String, Error> {
    let id = session.resolve(cloud, &KIND, session.line.text("--network-id"), session.line.text("--network-name"))?;
    cloud.get_idle(&KIND, &id)?;
    Ok(id)
}
