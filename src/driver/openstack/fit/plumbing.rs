//! The ports, public addresses and routers that a stack's instances and balancers imply.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Context, balancer, restate};
use crate::driver::openstack::port::{GROUPS, ROUTER, SUBNET};
use crate::driver::openstack::wanted::{ADDRESS, Wanted};
use crate::driver::openstack::{mark, router};
use crate::kinds::address::{self, Address};
use crate::kinds::grammar::LONGEST_NAME;
use crate::kinds::interface::{PublicAddress, fact_names};
use crate::kinds::load_balancer::{self, IP};
use crate::kinds::subnet::Subnet;
use crate::kinds::{implied, instance, target_group};
use crate::model::mark::{RESOURCE, digest};
use crate::model::{
    Facts, Fields, Flaw, Key, Kind, LABELS, Link, PRIVATE_IP, PUBLIC_IP, Resource, Spec, Usage, Value, derived,
};

const INTERFACE: &str = "nic";
pub const VIP: &str = "vip";

/// One place where a resource meets a subnet.
pub struct Attachment {
    /// What the names of its port and its address end in.
    pub suffix: String,
    pub subnet: Key,
    /// `Unknown` leaves them to the cloud.
    pub groups: Option<Value>,
    pub private_ip: Option<String>,
    pub public: PublicAddress,
}

pub fn interface_suffix(index: usize) -> String {
    format!("{INTERFACE}{index}")
}

fn suffix_of(description: &str) -> Option<String> {
    Some(mark::read(description).0.get(RESOURCE)?.rsplit_once('-')?.1.to_owned())
}

/// Which of its instance's interfaces the port with this description is.
pub fn interface_of(description: &str) -> Option<usize> {
    suffix_of(description)?.strip_prefix(INTERFACE)?.parse().ok()
}

pub fn is_a_balancers_port(description: &str) -> bool {
    suffix_of(description).is_some_and(|suffix| suffix == VIP)
}

/// It is stored in the cloud, so it never changes.
pub fn implied_key(kind: Kind, host: &Key, suffix: &str) -> Key {
    let whole = format!("{}-{suffix}", host.name);
    let end = format!("-{}-{suffix}", digest(&host.name));
    let cut = || host.name.chars().take(LONGEST_NAME - end.len()).collect::<String>() + &end;
    kind.key(if whole.len() <= LONGEST_NAME { whole } else { cut() })
}

pub struct Plumbing<'a> {
    context: &'a Arc<Context>,
    /// The stack's own subnets that are joined to the outside.
    routed: HashSet<Key>,
    /// The networks whose router has been declared.
    has_router: HashSet<Key>,
}

impl<'a> Plumbing<'a> {
    pub fn new(context: &'a Arc<Context>, all: &[Resource]) -> Self {
        let attachments = all.iter().flat_map(|resource| context.attachments(resource));
        let public: HashSet<_> =
            attachments.filter(|it| !matches!(it.public, PublicAddress::None)).map(|it| it.subnet).collect();
        let is_routed = |it: &&Resource| {
            it.spec.downcast::<Subnet>().is_some_and(|subnet| subnet.router.unwrap_or(public.contains(&it.key)))
        };
        Self {
            context,
            routed: all.iter().filter(is_routed).map(|it| it.key.clone()).collect(),
            has_router: HashSet::new(),
        }
    }

    /// Its network's router, unless an earlier subnet has brought it, and its own interface there.
    pub fn routing(&mut self, subnet: &Resource) -> Vec<Result<Resource, Flaw>> {
        let network = subnet.spec.downcast::<Subnet>().and_then(|it| it.network.clone());
        let Some(Link::Resource(network)) = network.filter(|_| self.routed.contains(&subnet.key)) else {
            return Vec::new();
        };
        let key = implied::ROUTER.key(&network.name);
        let router = self.has_router.insert(network.clone()).then(|| {
            let former = self.context.declared.get(&network).and_then(|it| it.renamed_from.as_ref());
            let (key, former) = (key.clone(), former.map(|it| implied::ROUTER.key(&it.name)));
            restate(self.context, subnet, move |context, subnet| {
                let usage = Usage::of(implied::ROUTER.name, Some(1.0));
                let wanted =
                    Wanted { fields: Fields::default().with(router::EXTERNAL, true), usage, ..Wanted::default() };
                Ok(Resource { renamed_from: former.clone(), ..implied(context, subnet, key.clone(), Arc::new(wanted)) })
            })
        });
        let interface = restate(self.context, subnet, move |context, subnet| {
            let fields = Fields::default()
                .with(SUBNET, Link::Resource(subnet.key.clone()))
                .with(GROUPS, Value::Unknown)
                .with(PRIVATE_IP, Value::Unknown)
                .with(ROUTER, Link::Resource(key.clone()));
            let wanted = Wanted { fields, later: vec![ROUTER], ..Wanted::default() };
            Ok(part(context, subnet, implied::PORT, ROUTER, Arc::new(wanted)))
        });
        router.into_iter().chain([interface]).collect()
    }

    /// Each after the address that it needs.
    pub fn ports(&self, host: &Resource) -> Vec<Result<Resource, Flaw>> {
        let mut all = Vec::new();
        for (index, Attachment { suffix, subnet, public, .. }) in self.context.attachments(host).into_iter().enumerate()
        {
            if matches!(public, PublicAddress::Dynamic) {
                all.push(restate(self.context, host, move |context, host| {
                    Ok(part(context, host, address::KIND, &suffix, Arc::new(Address { reserved: true })))
                }));
            }
            let is_routed = self.routed.contains(&subnet) && !matches!(public, PublicAddress::None);
            let interface = is_routed.then(|| implied_key(implied::PORT, &subnet, ROUTER));
            let port = restate(self.context, host, move |context, host| port(context, host, index));
            // Of what its host waits for, only a port that takes a fixed address must come first.
            let first = host
                .depends_on
                .iter()
                .filter_map(|key| self.context.declared.get(key))
                .flat_map(|it| self.port_keys(it));
            all.push(port.map(|port| Resource { depends_on: first.chain(interface).collect(), ..port }));
        }
        all
    }

    fn port_keys(&self, host: &Resource) -> Vec<Key> {
        self.context.attachments(host).iter().map(|it| implied_key(implied::PORT, &host.key, &it.suffix)).collect()
    }

    /// Addresses belong to ports here, so an expression that reads one must see what becomes of the port.
    pub fn reading_from_ports(&self, resource: &Resource) -> Resource {
        let mut resource = resource.clone();
        let targets = |key: &Key| match self.context.declared.get(key).filter(|_| key.kind == target_group::KIND) {
            Some(group) => balancer::instances(group).collect(),
            None => vec![key.clone()],
        };
        resource.depends_on = resource.depends_on.iter().flat_map(targets).collect();
        let hosts = resource.reads.iter().filter(|key| [instance::KIND, load_balancer::KIND].contains(&key.kind));
        let ports: HashMap<_, _> =
            hosts.filter_map(|key| Some((key.clone(), self.port_keys(self.context.declared.get(key)?)))).collect();
        let Some(inner) = resource.formula.clone().filter(|_| !ports.is_empty()) else { return resource };
        for list in [&mut resource.reads, &mut resource.uses] {
            list.extend(ports.values().flatten().cloned());
            list.sort();
        }
        resource.formula = Some(derived(move |facts_of| {
            inner.evaluate(&|key| {
                let of_ports = ports.get(key).into_iter().flatten().filter_map(facts_of);
                Some(
                    of_ports
                        .enumerate()
                        .fold(facts_of(key)?, |facts, (index, port)| with_addresses(key, facts, index, &port)),
                )
            })
        }));
        resource
    }
}

fn with_addresses(host: &Key, mut facts: Facts, index: usize, port: &Facts) -> Facts {
    if host.kind == load_balancer::KIND {
        let ip = port.get(PUBLIC_IP).or(port.get(PRIVATE_IP)).cloned().flatten();
        facts.iter_mut().filter(|(name, _)| name.ends_with(IP)).for_each(|(_, value)| value.clone_from(&ip));
        return facts;
    }
    for (fact, name) in
        [PRIVATE_IP, PUBLIC_IP].into_iter().flat_map(|fact| fact_names(index, fact).map(move |name| (fact, name)))
    {
        facts.remove(&name);
        facts.extend(port.get(fact).map(|value| (name, value.clone())));
    }
    facts
}

fn port(context: &Context, host: &Resource, index: usize) -> Result<Resource, Flaw> {
    let attachment = context.attachments(host).into_iter().nth(index);
    let Attachment { suffix, subnet, groups, private_ip, public } =
        attachment.ok_or_else(|| Flaw::new("its interfaces depend on what the cloud assigns", "write them out"))?;
    let address = match public {
        PublicAddress::None => None,
        PublicAddress::Dynamic => Some(Link::Resource(implied_key(address::KIND, &host.key, &suffix))),
        PublicAddress::Reserved(link) => Some(link),
    };
    let wanted = Wanted {
        fields: Fields::default()
            .with(SUBNET, Link::Resource(subnet))
            .with_some(GROUPS, groups)
            .with_or_unknown(PRIVATE_IP, private_ip.clone())
            .with_some(ADDRESS, address.clone()),
        facts: address
            .iter()
            .map(|_| (PUBLIC_IP.to_owned(), None))
            .chain([(PRIVATE_IP.to_owned(), private_ip.clone())])
            .collect(),
        later: address.iter().map(|_| ADDRESS).collect(),
        remarks: &[(ADDRESS, "the floating IP that it has now is taken off it, whoever owns that")],
        exclusive: Some((implied::PORT, address.into_iter().collect())),
        ..Wanted::default()
    };
    let mut port = part(context, host, implied::PORT, &suffix, Arc::new(wanted));
    if private_ip.is_none() && [PRIVATE_IP, "interfaces"].iter().any(|field| host.pending.get(field).is_some()) {
        port.pending.set(PRIVATE_IP, Value::Pending);
    }
    Ok(port)
}

fn part(context: &Context, host: &Resource, kind: Kind, suffix: &str, spec: Arc<dyn Spec>) -> Resource {
    let renamed_from = host.renamed_from.as_ref().map(|old| implied_key(kind, old, suffix));
    Resource { renamed_from, ..implied(context, host, implied_key(kind, &host.key, suffix), spec) }
}

/// It has its host's labels. It needs no protection of its own, since what a protected object uses is kept.
fn implied(context: &Context, host: &Resource, key: Key, spec: Arc<dyn Spec>) -> Resource {
    let of_labels = host.pending.iter().filter(|(field, _)| field.starts_with(LABELS));
    Resource {
        name: context.identity.default_name(&key.name),
        key,
        is_named: false,
        description: String::new(),
        labels_follow: true,
        protect: false,
        zone: None,
        uses: uses(spec.as_ref(), &host.reads),
        spec,
        pending: of_labels.fold(Fields::default(), |all, (field, value)| all.with(field, value.clone())),
        depends_on: Vec::new(),
        agreements: Vec::new(),
        replaces_along: None,
        ..host.clone()
    }
}

/// What its fields refer to, and what its expressions name.
pub fn uses(spec: &dyn Spec, reads: &[Key]) -> Vec<Key> {
    let fields = spec.fields();
    let values = fields.iter().flat_map(|(_, value)| Value::members(Some(value)).chain([value]));
    let keys = values.filter_map(|value| if let Value::Link(Link::Resource(key)) = value { Some(key) } else { None });
    keys.chain(reads).cloned().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
