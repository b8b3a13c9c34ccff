//! An instance's network interfaces. The settings of a single one stand in the instance's own table.

use std::net::Ipv4Addr;

use ipnet::Ipv4Net;

use super::{Draft, Draw, address, grammar, security_group, subnet};
use crate::model::{Facts, FieldChange, Fields, Key, Link, Object, PRIVATE_IP, PUBLIC_IP, Value, ZONE};
use crate::source::Table;

const MOST_GROUPS: usize = 5;
pub const MOST_INTERFACES: usize = 8;
pub const ADDRESS: &str = "address";

#[derive(Clone, Debug)]
pub struct Interface {
    pub subnet: Option<Link>,
    pub security_groups: Vec<Link>,
    pub private_ip: Option<Ipv4Addr>,
    pub public_address: PublicAddress,
}

#[derive(Clone, Debug)]
pub enum PublicAddress {
    None,
    Dynamic,
    Reserved(Link),
}

/// The name of a field of the interface with this index.
pub fn field(index: usize, name: &str) -> String {
    if index == 0 { name.to_owned() } else { format!("interfaces.{index}.{name}") }
}

/// The names under which a fact of the interface with this index is known.
pub fn fact_names(index: usize, name: &str) -> impl Iterator<Item = String> + use<> {
    [format!("interfaces.{index}.{name}")].into_iter().chain((index == 0).then(|| name.to_owned()))
}

/// Corrects a live instance's fields, once its public address turns out to be a reserved one.
pub fn set_reserved(fields: &mut Fields, index: usize, address: Link) {
    fields.set(&field(index, PUBLIC_IP), false.into());
    fields.set(&field(index, ADDRESS), address.into());
}

/// The dynamic public addresses that a live instance gives up: all of them if it `stops`.
pub(super) fn given_up<'a>(live: &'a Object, changes: &[FieldChange], stops: bool) -> Vec<&'a String> {
    let lost = |index| {
        let name = field(index, PUBLIC_IP);
        let is_lost = stops || FieldChange::find(changes, &name).is_some();
        live.facts.get(&name).filter(|_| is_lost && live.fields.get(&name) == Some(&true.into()))
    };
    (0..MOST_INTERFACES).filter_map(lost).collect()
}

impl Interface {
    pub(super) fn fields(&self, index: usize) -> Fields {
        Fields::default()
            .with_some(&field(index, "subnet"), self.subnet.clone())
            .with_some(&field(index, "security_groups"), Value::set(self.security_groups.iter().cloned()))
            .with_or_unknown(&field(index, PRIVATE_IP), self.private_ip.map(|ip| ip.to_string()))
            .with(&field(index, PUBLIC_IP), self.is_dynamic())
            .with_some(&field(index, ADDRESS), self.reserved().cloned())
    }

    pub(super) fn facts(&self, index: usize, is_running: bool) -> Facts {
        let private = fact_names(index, PRIVATE_IP).map(|name| (name, self.private_ip.map(|ip| ip.to_string())));
        let is_public = self.reserved().is_some() || (self.is_dynamic() && is_running);
        private.chain(fact_names(index, PUBLIC_IP).filter(|_| is_public).map(|name| (name, None))).collect()
    }

    pub(super) fn loses(&self, index: usize, fact: &str, changes: &[FieldChange], stops: bool) -> bool {
        let is = |name| fact_names(index, name).any(|it| it == fact);
        let changes = |name| FieldChange::find(changes, &field(index, name)).is_some();
        (is(PRIVATE_IP) && (changes(PRIVATE_IP) || changes("subnet")))
            || (is(PUBLIC_IP) && (changes(PUBLIC_IP) || changes(ADDRESS) || (stops && self.is_dynamic())))
    }

    fn is_dynamic(&self) -> bool {
        matches!(self.public_address, PublicAddress::Dynamic)
    }

    pub(super) fn reserved(&self) -> Option<&Link> {
        if let PublicAddress::Reserved(address) = &self.public_address { Some(address) } else { None }
    }

    /// Whether a live instance has this one's fixed address.
    pub(super) fn clash(&self, other: &Fields) -> Option<String> {
        self.holder_in(other).map(|(_, ip)| format!("it already has the address {ip}"))
    }

    /// An interface that stays in its subnet and sets no address keeps the one that it has.
    pub(super) fn clash_within(&self, siblings: &[Self], own: &Fields) -> Option<String> {
        let (index, ip) = self.holder_in(own)?;
        siblings.get(index).filter(|holder| holder.subnet == self.subnet && holder.private_ip.is_none())?;
        Some(format!("its interface {index} keeps the address {ip} unless the file gives it another"))
    }

    fn holder_in(&self, live: &Fields) -> Option<(usize, String)> {
        let (ip, subnet) = (self.private_ip?.to_string(), Value::from(self.subnet.clone()?));
        let has_it = |&at: &usize| {
            live.get(&field(at, "subnet")) == Some(&subnet) && live.text(&field(at, PRIVATE_IP)) == Some(&ip)
        };
        Some(((0..MOST_INTERFACES).find(has_it)?, ip))
    }
}

pub(super) fn read_all(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Vec<Interface> {
    let Some(list) = table.get("interfaces") else { return vec![read(table, draft)] };
    for key in ["subnet", "security_groups", PRIVATE_IP, PUBLIC_IP, ADDRESS] {
        table.refuse(key, &format!("`{key}` and `interfaces` exclude each other"), "move it into an interface");
    }
    let Some(items) = list.known().and_then(|list| list.list()) else { return Vec::new() };
    if items.is_empty() || items.len() > MOST_INTERFACES {
        list.error(format!("there are {} interfaces", items.len()), format!("give 1 to {MOST_INTERFACES}"));
        return Vec::new();
    }
    let read_one = |mut table: Table<'_>| {
        let interface = read(&mut table, draft);
        table.expect_repetition();
        table.finish("the interface");
        interface
    };
    items.into_iter().filter_map(|item| item.table()).map(read_one).collect()
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Interface {
    let subnet = table.require("subnet", "\"main\"").and_then(|item| draft.refer(item, subnet::KIND));
    if let Some(subnet) = &subnet {
        draft.agree(ZONE, draft.key.clone(), subnet.clone());
        draft.draws.push(Draw { pool: subnet.clone(), is_exact: table.peek(PRIVATE_IP).is_some() });
    }
    table.suggest_for(PUBLIC_IP, &["nat"]);
    let security_groups = read_groups(table, subnet.as_ref(), draft);
    let private_ip = table.get(PRIVATE_IP).and_then(grammar::ipv4);
    let public_address = table.either(&[PUBLIC_IP, ADDRESS]).and_then(|item| match item.key {
        ADDRESS => draft.occupy(item, address::KIND).map(|key| PublicAddress::Reserved(Link::Resource(key))),
        _ => item.boolean()?.then_some(PublicAddress::Dynamic),
    });
    let public_address = public_address.unwrap_or(PublicAddress::None);
    Interface { subnet: subnet.map(Link::Resource), security_groups, private_ip, public_address }
}

fn read_groups(table: &mut Table<'_>, subnet: Option<&Key>, draft: &mut Draft<'_>) -> Vec<Link> {
    let errors = table.diagnostics.errors();
    let groups = table.get("security_groups").map(|item| draft.refer_to_each(item, security_group::KIND));
    let (groups, span) = (groups.unwrap_or_default(), table.span_of("security_groups"));
    if groups.is_empty() && errors == table.diagnostics.errors() {
        let group = if draft.dialect().has_catalog {
            "the network's default group, which admits SSH and RDP from anywhere"
        } else {
            "the cloud's default group, whose rules earmark does not look after"
        };
        table.diagnostics.warn(
            span,
            format!("{} is left in {group}", draft.key),
            "declare a [security_group.NAME], and add `security_groups = [\"NAME\"]`",
        );
    } else if groups.len() > MOST_GROUPS {
        table.diagnostics.error(span, format!("an instance takes {MOST_GROUPS} groups at most"), "merge some of them");
    } else if let Some(subnet) = subnet {
        groups.iter().for_each(|group| draft.agree("network", subnet.clone(), group.clone()));
    }
    groups.into_iter().map(Link::Resource).collect()
}

/// Why an instance cannot have this address in a subnet with these ranges.
pub(super) fn address_fault(ip: Ipv4Addr, ranges: &[Ipv4Net]) -> Option<String> {
    let first = ranges.first()?;
    match ranges.iter().find(|range| range.contains(&ip)) {
        None => Some(format!("{ip} is outside the subnet's range, {first}")),
        Some(range) if ip.to_bits() - range.network().to_bits() < 3 || ip == range.broadcast() => {
            Some(format!("the cloud keeps {ip} for itself"))
        }
        Some(_) => None,
    }
}
