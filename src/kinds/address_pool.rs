//! Gives a range to each subnet that asks only for a size. The live subnets are the record of what is taken.

use std::net::Ipv4Addr;
use std::sync::Arc;

use ipnet::Ipv4Net;
use sha2::{Digest, Sha256};

use super::subnet::{self, Subnet, overlap, ranges};
use crate::model::{Flaw, Key, Object, Resource, Stack};

pub fn is_needed(stack: &Stack) -> bool {
    stack.resources.iter().any(|resource| wanted_length(resource).is_some())
}

fn wanted_length(resource: &Resource) -> Option<u8> {
    resource.spec.downcast::<Subnet>()?.prefix_length
}

/// `own` gives the live object of a resource, whose range it keeps as long as the size is right.
pub fn allot<'a>(
    stack: &mut Stack,
    pool: &[Ipv4Net],
    objects: &[Object],
    own: impl Fn(&Key) -> Option<&'a Object>,
) -> Result<(), (Key, Flaw)> {
    let live = objects.iter().filter(|it| it.kind == subnet::KIND).flat_map(|it| ranges(&it.fields));
    let declared = stack.resources.iter().filter_map(|it| it.spec.downcast::<Subnet>()).flat_map(|it| it.cidrs.clone());
    let mut taken: Vec<_> = live.chain(declared).collect();
    for resource in &mut stack.resources {
        let Some(length) = wanted_length(resource) else { continue };
        let key = resource.key.clone();
        let held = own(&key).map(|it| ranges(&it.fields)).unwrap_or_default();
        let kept = held.iter().copied().find(|range| range.prefix_len() == length);
        let seed = Sha256::digest(stack.identity.default_name(&key.name));
        let seed = u32::from_be_bytes([seed[0], seed[1], seed[2], seed[3]]);
        let range = kept.or_else(|| first_free(pool, length, &taken, seed)).or_else(|| {
            // Its own range is free once it is replaced, unless another subnet has the same.
            let mut others = taken.clone();
            for range in &held {
                others.iter().position(|it| it == range).into_iter().for_each(|at| _ = others.swap_remove(at));
            }
            first_free(pool, length, &others, seed)
        });
        let range = range.ok_or_else(|| (key.clone(), shortage(pool, length)))?;
        taken.push(range);
        let with_range = move |resource: &Resource| {
            let subnet = resource.spec.downcast::<Subnet>().map(|it| Subnet { cidrs: vec![range], ..it.clone() });
            Ok(subnet.map_or_else(|| resource.clone(), |it| Resource { spec: Arc::new(it), ..resource.clone() }))
        };
        *resource = resource.restated(with_range).map_err(|flaw| (key, flaw))?;
    }
    Ok(())
}

/// No cloud refuses an overlap between two networks, so stacks that are applied at one moment start in different places.
fn first_free(pool: &[Ipv4Net], length: u8, taken: &[Ipv4Net], seed: u32) -> Option<Ipv4Net> {
    pool.iter().filter(|it| it.prefix_len() <= length).find_map(|within| {
        let (count, size) = (1_u64 << (length - within.prefix_len()), 1_u64 << (32 - length));
        let mut passed = 0;
        while passed < count {
            let start = u64::from(within.network().to_bits()) + (u64::from(seed) + passed) % count * size;
            let range = Ipv4Net::new(Ipv4Addr::from_bits(start.try_into().ok()?), length).ok()?;
            let Some(obstacle) = taken.iter().find(|it| overlap(it, &range)) else { return Some(range) };
            let end = obstacle.broadcast().min(within.broadcast());
            passed += (u64::from(end.to_bits()) - start) / size + 1;
        }
        None
    })
}

fn shortage(pool: &[Ipv4Net], length: u8) -> Flaw {
    let shown = pool.iter().map(Ipv4Net::to_string).collect::<Vec<_>>().join(", ");
    let (message, fix) = match pool {
        [] => (
            "it asks for a `prefix_length`, but the provider has no `address_pool`".to_owned(),
            "give it a `cidr`, or use a provider with a pool: earmark provider add NAME --driver DRIVER --address-pool 10.64.0.0/12",
        ),
        _ => (
            format!("the provider's address pool ({shown}) has no free /{length}"),
            "ask for a longer prefix, widen `address_pool`, or destroy what is no longer needed",
        ),
    };
    Flaw { message, fix: fix.to_owned() }
}
