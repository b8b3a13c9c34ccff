//! Nodes that are alike make one flavor.

use std::collections::{BTreeSet, HashMap};

use super::node::Node;
use crate::driver::discovery::Flavor;

/// Machines of one type differ a little in what their kernels keep back. Rounding would part those around a boundary.
const MEMORY_SPREAD: f64 = 1.02;

pub fn of(mut nodes: Vec<Node>) -> Vec<Flavor> {
    let traits = |it: &Node| {
        (it.instance_type.clone(), it.cores.to_bits(), it.gpus, it.gpu_model.clone(), it.architecture.clone())
    };
    nodes.sort_by_cached_key(|node| (traits(node), node.memory_gib.to_bits()));
    let (mut flavors, mut rest) = (Vec::new(), &nodes[..]);
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    while let Some(least) = rest.first() {
        let is_alike = |it: &&Node| traits(it) == traits(least) && it.memory_gib <= least.memory_gib * MEMORY_SPREAD;
        let (class, others) = rest.split_at(rest.iter().take_while(is_alike).count().max(1));
        let mut flavor = flavor(least, class);
        let rank = *namesakes.entry(flavor.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        // No label can hold a `#`, so this is no other type's name.
        flavor.id.extend((rank > 1).then(|| format!("#{rank}")));
        flavors.push(flavor);
        rest = others;
    }
    flavors
}

/// With the sizes that every member has.
fn flavor(least: &Node, class: &[Node]) -> Flavor {
    let to_a_tenth = |gib: f64| (gib * 10.0).round() / 10.0;
    let name = least.instance_type.clone().unwrap_or_else(|| {
        let gpus = if least.gpus == 0 { String::new() } else { format!("-{}gpus", least.gpus) };
        format!("{}cores-{:.0}gib{gpus}", least.cores, least.memory_gib)
    });
    Flavor {
        id: name.clone(),
        name,
        cores: least.cores,
        memory_gib: to_a_tenth(least.memory_gib),
        disk_gib: class.iter().filter_map(|node| node.disk_gib).reduce(f64::min).map(to_a_tenth),
        gpus: least.gpus,
        gpu_model: least.gpu_model.clone(),
        architecture: least.architecture.clone(),
        zones: class.iter().filter_map(|node| node.zone.clone()).collect::<BTreeSet<_>>().into_iter().collect(),
        machines: Some(class.len() as u64),
        usable_machines: Some(class.iter().filter(|node| node.is_usable).count() as u64),
    }
}
