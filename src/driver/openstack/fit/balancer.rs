//! A balancer, with its target groups folded into it.

use std::sync::Arc;

use super::Context;
use super::plumbing::{self, Attachment, VIP, implied_key, interface_suffix};
use crate::driver::openstack::load_balancer::{LISTENERS, MEMBERS, POOLS, PORT};
use crate::driver::openstack::wanted::Wanted;
use crate::kinds::implied;
use crate::kinds::interface::PublicAddress;
use crate::kinds::load_balancer::{HealthCheck, LoadBalancer};
use crate::kinds::target_group::TargetGroup;
use crate::model::{Fields, Flaw, Key, Link, Resource, Spec, Usage, Value};

fn key(link: &Link) -> Option<Key> {
    if let Link::Resource(key) = link { Some(key.clone()) } else { None }
}

pub fn instances(group: &Resource) -> impl Iterator<Item = Key> {
    group.spec.downcast::<TargetGroup>().into_iter().flat_map(|it| &it.instances).filter_map(key)
}

fn targets(context: &Context, balancer: &LoadBalancer) -> Vec<Key> {
    let groups = balancer.target_groups.iter().filter_map(|(group, _)| context.declared.get(&key(group)?));
    groups.flat_map(instances).collect()
}

/// One that faces the outside stands in the subnet of its first target, behind a floating IP.
pub fn attachment(context: &Context, balancer: &LoadBalancer) -> Option<Attachment> {
    let (subnet, public) = match &balancer.subnet {
        Some(subnet) => (key(subnet)?, PublicAddress::None),
        None => {
            let first = context.declared.get(targets(context, balancer).first()?)?;
            let public = balancer.address.clone().map_or(PublicAddress::Dynamic, PublicAddress::Reserved);
            (context.attachments(first).into_iter().next()?.subnet, public)
        }
    };
    // Octavia gives the port a group of its own.
    Some(Attachment { suffix: VIP.to_owned(), subnet, groups: Some(Value::Unknown), private_ip: None, public })
}

pub fn restate(context: &Context, resource: &mut Resource, balancer: &LoadBalancer) -> Result<(), Flaw> {
    let targets = targets(context, balancer);
    if let Some(existing) = targets.iter().find(|key| !context.declared.contains_key(key)) {
        let message = format!("on OpenStack its targets must be the stack's own, and {existing} is `existing`");
        return Err(Flaw::new(message, "take it out of the target group"));
    }
    if attachment(context, balancer).is_none() {
        return Err(Flaw::new("it has no target, and so no subnet to stand in", "give it a target, or a `subnet`"));
    }
    let port = |host: &Key, suffix: &str| Link::Resource(implied_key(implied::PORT, host, suffix));
    let check = balancer.target_groups.first().map(|(_, check)| check.fields());
    let wanted = Wanted {
        fields: Fields::default()
            .with(PORT, port(&resource.key, VIP))
            .with_some(LISTENERS, balancer.fields().get(LISTENERS).cloned())
            .with_some(MEMBERS, Value::set(targets.iter().map(|target| port(target, &interface_suffix(0)))))
            .followed_by(check.unwrap_or_else(|| HealthCheck::on(1).fields())),
        facts: balancer.facts(),
        usage: Usage::of(resource.key.kind.name, Some(1.0)),
        later: [LISTENERS, MEMBERS, POOLS].into_iter().chain(HealthCheck::FIELDS).collect(),
        ..Wanted::default()
    };
    resource.uses = plumbing::uses(&wanted, &resource.reads);
    resource.spec = Arc::new(wanted);
    Ok(())
}
