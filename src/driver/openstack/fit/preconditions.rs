//! What would fail a create halfway through an apply. An object that is there already needs none of it.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value as Json;

use crate::driver::openstack::api::Api;
use crate::driver::openstack::port::{ROUTER, SUBNET};
use crate::driver::openstack::wanted::ADDRESS;
use crate::driver::openstack::{codec, image, network};
use crate::driver::{CloudError, Prerequisite, Reason};
use crate::kinds::disk::Disk;
use crate::kinds::network::{Network, Vlan};
use crate::kinds::{address, implied};
use crate::model::{Claim, Flaw, Key, Kind, Link, Object, Resource, Selector, Stack, Value};

/// `stack` has been fitted.
pub fn unmet(api: &Api<'_>, stack: &Stack) -> Result<Vec<(Key, Flaw)>, CloudError> {
    let (mut check, mut flaws) = (Check { api, stack, images: BTreeMap::new(), live: HashMap::new() }, Vec::new());
    for resource in &stack.resources {
        if let Some(flaw) = check.lack(resource)?
            && check.object(&resource.key)?.is_none()
        {
            flaws.push((resource.key.clone(), flaw));
        }
    }
    Ok(flaws)
}

struct Check<'a> {
    api: &'a Api<'a>,
    stack: &'a Stack,
    images: BTreeMap<Prerequisite, Option<Json>>,
    live: HashMap<Kind, Vec<Object>>,
}

fn flaw(error: CloudError) -> Flaw {
    Flaw::new(error.message, error.remedy.unwrap_or_default())
}

impl Check<'_> {
    fn lack(&mut self, resource: &Resource) -> Result<Option<Flaw>, CloudError> {
        if let Some(wanted) = image::prerequisites(resource).pop() {
            return self.of_image(resource, wanted);
        }
        if let Some(vlan) = resource.spec.downcast::<Network>().and_then(|it| it.vlan.as_ref()) {
            return self.of_vlan(vlan);
        }
        match resource.key.kind {
            kind if kind == implied::PORT => self.of_route(resource),
            kind if [implied::ROUTER, address::KIND].contains(&kind) => match network::external(self.api) {
                Err(error) if error.reason == Reason::Invalid => Ok(Some(flaw(error))),
                result => result.map(|_| None),
            },
            _ => Ok(None),
        }
    }

    fn of_image(&mut self, resource: &Resource, wanted: Prerequisite) -> Result<Option<Flaw>, CloudError> {
        if !self.images.contains_key(&wanted) {
            self.images.insert(wanted.clone(), image::resolve(self.api, &wanted)?);
        }
        let Some(least) = self.images[&wanted].as_ref().map(image::least_disk_gib) else {
            return Ok(Some(flaw(image::missing(&wanted))));
        };
        let is_too_small = resource.spec.downcast::<Disk>().and_then(|it| it.size).is_some_and(|it| it >> 30 < least);
        Ok(is_too_small.then(|| Flaw::new(format!("its image needs {least} GiB"), "raise `size_gib`, or leave it out")))
    }

    fn of_vlan(&self, Vlan { physical_network, id }: &Vlan) -> Result<Option<Flaw>, CloudError> {
        Ok(match id {
            Some(id) => network::taken_ids(self.api, physical_network)?.get(id).map(|holder| {
                Flaw::new(
                    format!("the network {holder} has the VLAN {id}"),
                    "choose another `vlan_id`, or leave it out",
                )
            }),
            None => network::ranges(self.api, physical_network).is_empty().then(|| {
                let message = format!("the provider has no VLAN range on the physical network \"{physical_network}\"");
                Flaw::new(message, "add one to its `vlan_ranges`, or set `vlan_id`")
            }),
        })
    }

    /// A public address needs a router in the port's subnet: the stack's own, or one that is there.
    fn of_route(&mut self, port: &Resource) -> Result<Option<Flaw>, CloudError> {
        let fields = port.spec.fields();
        let Some(link @ Value::Link(Link::Resource(key))) = fields.get(ADDRESS).and(fields.get(SUBNET)) else {
            return Ok(None);
        };
        let mut first =
            self.stack.resources.iter().filter(|it| port.depends_on.contains(&it.key)).map(|it| it.spec.fields());
        if first.any(|it| it.get(ROUTER).is_some() && it.get(SUBNET) == Some(link)) {
            return Ok(None);
        }
        let subnet = self.object(key)?;
        let routes =
            |it: &Object| it.fields.get(ROUTER).is_some() && subnet.as_ref().is_some_and(|of| it.uses.contains(&of.id));
        // The routers of a shared subnet cannot be seen, and a missing one is the plan's to report.
        let is_unknown =
            subnet.as_ref().map_or(self.stack.existing.iter().any(|it| it.key == *key), |it| it.cloud_made);
        let is_routed = is_unknown || self.all(implied::PORT)?.iter().any(routes);
        let fix = "take out `router = false`, or join that subnet to a router, or do without the address";
        Ok((!is_routed).then(|| Flaw::new(format!("a public address needs a router in {key}, which has none"), fix)))
    }

    fn all(&mut self, kind: Kind) -> Result<&[Object], CloudError> {
        if !self.live.contains_key(&kind) {
            self.live.insert(kind, codec(kind)?.list(self.api, &[])?);
        }
        Ok(&self.live[&kind])
    }

    fn object(&mut self, key: &Key) -> Result<Option<Object>, CloudError> {
        let (stack, scope) = (self.stack, self.api.project());
        let former = stack.resources.iter().find(|it| it.key == *key).and_then(|it| it.renamed_from.as_ref());
        let is_it = |it: &&Object| match stack.existing.iter().find(|it| it.key == *key).map(|it| &it.selector) {
            Some(Selector::Id(id)) => it.id == *id,
            Some(Selector::Name(name)) => it.name == *name,
            None => matches!(it.claim(&stack.identity, scope), Claim::Ours(it) if it == *key || Some(&it) == former),
        };
        Ok(self.all(key.kind)?.iter().find(is_it).cloned())
    }
}
