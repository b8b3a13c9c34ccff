//! The addresses and VLAN ids that a provider lets earmark choose from.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::ops::RangeInclusive;

use ipnet::Ipv4Net;

use crate::kinds::grammar;
use crate::source::{Content, Item};

const MOST_RANGES: usize = 256;
const VLAN_IDS: RangeInclusive<u16> = 1..=4094;
const PRIVATE: [Ipv4Net; 3] = [
    Ipv4Net::new_assert(Ipv4Addr::new(10, 0, 0, 0), 8),
    Ipv4Net::new_assert(Ipv4Addr::new(172, 16, 0, 0), 12),
    Ipv4Net::new_assert(Ipv4Addr::new(192, 168, 0, 0), 16),
];

pub fn address_pool(item: Item<'_>) -> Vec<Ipv4Net> {
    disjoint(item, private_range, |a, b| a.contains(b) || b.contains(a))
}

/// Single addresses to hand out, as on premises.
pub fn addresses(item: Item<'_>) -> Vec<RangeInclusive<Ipv4Addr>> {
    disjoint(item, address_range, overlap)
}

pub fn vlans(item: Item<'_>) -> BTreeMap<String, Vec<RangeInclusive<u16>>> {
    let of_network = |network: Item<'_>| {
        if network.key.trim().is_empty() || network.one_or_more().is_empty() {
            network.key_error("a physical network needs a name and a range", "write it like `physnet1 = \"100-199\"`");
        }
        let ranges = disjoint(network, vlan_range, overlap);
        (network.key.trim().to_owned(), ranges)
    };
    item.entries().unwrap_or_default().into_iter().map(of_network).collect()
}

fn overlap<T: Ord>(a: &RangeInclusive<T>, b: &RangeInclusive<T>) -> bool {
    a.start() <= b.end() && b.start() <= a.end()
}

fn disjoint<T>(item: Item<'_>, read: fn(Item<'_>) -> Option<T>, overlap: fn(&T, &T) -> bool) -> Vec<T> {
    let (members, mut ranges) = (item.one_or_more(), Vec::new());
    if members.len() > MOST_RANGES {
        item.key_error(format!("`{}` has more than {MOST_RANGES} ranges", item.key), "use fewer and wider ones");
        return ranges;
    }
    for member in members {
        let Some(range) = read(member) else { continue };
        if ranges.iter().any(|earlier| overlap(earlier, &range)) {
            member.error(format!("two ranges of `{}` overlap", item.key), "merge them, or take one out");
        }
        ranges.push(range);
    }
    ranges
}

fn private_range(item: Item<'_>) -> Option<Ipv4Net> {
    let text = item.text()?;
    let Ok(range) = text.parse::<Ipv4Net>() else {
        return item.reject(format!("\"{text}\" is not an IPv4 range"), "write each like \"10.64.0.0/12\"");
    };
    if range != range.trunc() {
        return item
            .reject(format!("{range} does not start at its range's first address"), format!("use {}", range.trunc()));
    }
    if !PRIVATE.iter().any(|private| private.contains(&range)) {
        let fix = "use a range within 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16";
        return item.reject(format!("{range} is not a private range"), fix);
    }
    Some(range)
}

fn address_range(item: Item<'_>) -> Option<RangeInclusive<Ipv4Addr>> {
    let text = item.text()?;
    if text.contains('/') {
        // Without the addresses of the network and of its broadcast.
        let mut hosts = grammar::cidr(item)?.hosts();
        let first = hosts.next()?;
        return Some(first..=hosts.next_back().unwrap_or(first));
    }
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Some(first..=last),
        _ => item.reject(
            format!("\"{text}\" is not a range of IPv4 addresses"),
            "write each like \"192.0.2.7\", \"192.0.2.10-192.0.2.19\" or \"192.0.2.32/28\"",
        ),
    }
}

fn vlan_range(item: Item<'_>) -> Option<RangeInclusive<u16>> {
    let text = if let Content::Integer(id) = item.content() { id.to_string() } else { item.text()?.to_owned() };
    // Neutron's own configuration has a colon, and a word processor makes a dash of the hyphen.
    let (first, last) = text.split_once(['-', ':', '–']).unwrap_or((&text, &text));
    let id = |text: &str| text.trim().parse().ok().filter(|id| VLAN_IDS.contains(id));
    match (id(first), id(last)) {
        (Some(first), Some(last)) if first <= last => Some(first..=last),
        _ => item.reject(
            format!("\"{text}\" is not a range of VLAN ids"),
            "write each like \"100-199\": the lower id first, and both from 1 to 4094",
        ),
    }
}
