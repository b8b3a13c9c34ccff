//! One declared resource in OpenStack's terms, or why it cannot be had there.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::offer::Offer;
use super::{Context, balancer, machine};
use crate::driver::openstack::security_group::{DEFAULT, DIRECTIONS, gist};
use crate::driver::openstack::service::Service;
use crate::driver::openstack::wanted::Wanted;
use crate::driver::openstack::{codec, image, mark, snapshot};
use crate::kinds::security_group::{Peer, Ports, Rule, SecurityGroup};
use crate::kinds::subnet::Subnet;
use crate::kinds::{self, disk, instance, target_group};
use crate::model::{Fields, Flaw, Resource, Value, ZONE, Zone};
use crate::source::suggestion;

/// Of Neutron's 50 tags, the rest hold the record of which labels are the file's.
const MOST_TAGS: usize = 45;

pub fn restate(context: &Context, declared: &Resource) -> Result<Resource, Flaw> {
    let mut resource = Resource { agreements: Vec::new(), ..declared.clone() };
    let Some(offer) = &context.offer else { return Ok(resource) };
    let (kind, spec) = (declared.key.kind, &declared.spec);
    check_head(context, &mut resource)?;
    place(context, offer, &mut resource)?;
    if let Some(instance) = spec.downcast() {
        machine::restate(context, offer, &mut resource, instance)?;
    } else if let Some(balancer) = spec.downcast() {
        balancer::restate(context, &mut resource, balancer)?;
    } else if let Some(group) = spec.downcast() {
        resource.spec = Arc::new(rules(context, &resource, group)?);
    } else if let Some(subnet) = spec.downcast::<Subnet>() {
        resource.spec = Arc::new(Wanted { checks: Some(Arc::clone(spec)), ..Wanted::like(subnet) });
    } else if let Some(name) = spec.downcast::<disk::Disk>().and_then(|it| it.disk_type.as_ref()) {
        require("disk type", name, &offer.volume_types)?;
    } else if kind == kinds::snapshot::KIND {
        const REMARKS: &[(&str, &str)] = &[(snapshot::DISK, "Cinder keeps no snapshot without its disk")];
        resource.spec = Arc::new(Wanted { inputs: Vec::new(), remarks: REMARKS, ..Wanted::like(spec.as_ref()) });
    } else if kind == kinds::image::KIND {
        let fields = spec.fields().with(image::UPLOADED, true);
        resource.labels_follow = fields.get(disk::KIND.name).is_some();
        resource.spec = Arc::new(Wanted { fields, later: vec![image::UPLOADED], ..Wanted::like(spec.as_ref()) });
    }
    Ok(resource)
}

/// The services' databases take three bytes for a character, and answer 500 to more.
pub fn is_beyond_mysql(c: char) -> bool {
    c.len_utf8() > 3
}

fn check_head(context: &Context, resource: &mut Resource) -> Result<(), Flaw> {
    let Resource { key, description, labels, .. } = &*resource;
    let is_neutrons = codec(key.kind).is_ok_and(|codec| codec.collection.service == Service::Neutron);
    if let Some(group) = resource.reads.iter().find(|key| key.kind == target_group::KIND) {
        return Err(Flaw::new(
            format!("it names {group}, which is no object on OpenStack"),
            "name its balancer instead",
        ));
    }
    if description.chars().any(is_beyond_mysql) {
        return Err(Flaw::new("OpenStack cannot store an emoji in a `description`", "take it out"));
    }
    if description.chars().count() > mark::LONGEST
        || (is_neutrons && !mark::has_room(&context.identity, &key.name, description))
    {
        let why = if is_neutrons { ", which it shares with earmark's mark" } else { "" };
        return Err(Flaw::new(format!("its `description` does not fit into 255 characters{why}"), "shorten it"));
    }
    if is_neutrons && labels.len() > MOST_TAGS {
        return Err(Flaw::new(format!("Neutron has room for {MOST_TAGS} labels"), "leave some out"));
    }
    resource.labels_follow = is_neutrons;
    Ok(())
}

/// Only servers and volumes have zones, and Cinder need not have Nova's.
fn place(context: &Context, offer: &Offer, resource: &mut Resource) -> Result<(), Flaw> {
    let kind = resource.key.kind;
    if ![instance::KIND, disk::KIND].contains(&kind) {
        resource.zone = None;
        resource.pending.remove(ZONE);
        return Ok(());
    }
    let named = match &resource.zone {
        Some(Zone::Of(host)) => context.declared.get(host).and_then(Resource::zone_name),
        _ => resource.zone_name(),
    };
    resource.zone = Some(match named.map(str::to_owned) {
        Some(name) if kind == disk::KIND && offer.volume_zones.contains(&name) => Zone::Named(name),
        Some(name) => {
            require(ZONE, &name, &offer.server_zones)?;
            if kind == disk::KIND { Zone::Any } else { Zone::Named(name) }
        }
        None => Zone::Any,
    });
    Ok(())
}

fn require(what: &str, name: &String, offered: &[String]) -> Result<(), Flaw> {
    if offered.contains(name) {
        return Ok(());
    }
    let names: Vec<_> = offered.iter().map(String::as_str).collect();
    Err(Flaw::new(
        format!("the cloud has no {what} \"{name}\""),
        format!("{}, or leave it out", suggestion(name, &names)),
    ))
}

/// A new group lets all out, so its rules are always set after the create.
fn rules(context: &Context, resource: &Resource, group: &SecurityGroup) -> Result<Wanted, Flaw> {
    if resource.name.eq_ignore_ascii_case(DEFAULT) {
        return Err(Flaw::new("Neutron keeps the name \"default\" for itself", "choose another `name`"));
    }
    let mut fields = Fields::default();
    for (direction, rules) in DIRECTIONS.into_iter().zip([&group.ingress, &group.egress]) {
        let mut seen = BTreeSet::new();
        let split = rules.iter().map(|rule| split(context, group, rule)).collect::<Result<Vec<_>, _>>()?.concat();
        fields =
            fields.with_some(direction, Value::set(split.iter().map(Value::from).filter(|it| seen.insert(gist(it)))));
    }
    Ok(Wanted { fields, later: DIRECTIONS.into(), ..Wanted::default() })
}

/// A Neutron rule has one range, and ports only with a protocol that has them.
fn split(context: &Context, group: &SecurityGroup, rule: &Rule) -> Result<Vec<Rule>, Flaw> {
    if rule.description.chars().any(is_beyond_mysql) || rule.description.chars().count() > mark::LONGEST {
        return Err(Flaw::new(
            "Neutron cannot store the description of one of its rules",
            "keep it to 255 characters, without emoji",
        ));
    }
    let each = |ranges: Vec<String>| ranges.into_iter().map(|range| Peer::Cidrs([range].into())).collect();
    let peers: Vec<_> = match &rule.peer {
        Peer::Cidrs(ranges) => each(ranges.iter().cloned().collect()),
        // Octavia checks from within the members' own subnets.
        Peer::HealthChecks => {
            let subnets = context.declared.values().filter_map(|it| it.spec.downcast::<Subnet>());
            let subnets: Vec<_> = subnets.filter(|subnet| subnet.network == group.network).collect();
            if subnets.is_empty() {
                let message =
                    "on OpenStack `health_checks` means the stack's own subnets in that network, and it has none";
                return Err(Flaw::new(message, "give the members' ranges in `cidrs`"));
            }
            each(subnets.iter().flat_map(|subnet| &subnet.cidrs).map(ToString::to_string).collect())
        }
        other => vec![other.clone()],
    };
    let ports = match rule.ports {
        Ports { first: 0 | 1, last: u16::MAX } => Ports::ALL,
        Ports { first, last } => Ports { first: first.max(1), last },
    };
    let protocols =
        if rule.protocol == "any" && ports != Ports::ALL { vec!["tcp", "udp"] } else { vec![&*rule.protocol] };
    let rule = |(peer, protocol): (&Peer, &&str)| Rule {
        protocol: (*protocol).to_owned(),
        ports,
        peer: peer.clone(),
        ..rule.clone()
    };
    Ok(peers.iter().flat_map(|peer| protocols.iter().map(move |protocol| (peer, protocol))).map(rule).collect())
}
