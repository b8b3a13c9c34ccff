use std::net::Ipv4Addr;
use std::sync::Arc;

use ipnet::Ipv4Net;

use super::grammar::Names;
use super::{Declarations, Definition, Dialect, Draft, ZONE_ATTRIBUTE, grammar, network, route_table};
use crate::model::{Attribute, ChangeMode, Facts, FieldChange, Fields, Key, Kind, Link, Object, Shape, Spec, Value};
use crate::source::{Diagnostics, Item, Table};

pub const KIND: Kind = Kind::new("subnet", "network");
pub const DEFINITION: Definition = Definition {
    attributes: &[ZONE_ATTRIBUTE, Attribute::new("cidr", Shape::Range)],
    check: Some(check_overlaps),
    names: Names::WIDE,
    ..Definition::of(KIND, read)
};

#[derive(Clone, Debug, Default)]
pub struct Subnet {
    pub network: Option<Link>,
    pub cidrs: Vec<Ipv4Net>,
    /// It takes a range of this size from the provider's pool, which then stands in `cidrs`.
    pub prefix_length: Option<u8>,
    pub route_table: Option<Link>,
    /// Whether it is joined to the outside, where that takes a router. `None` is: if something in it needs that.
    pub router: Option<bool>,
}

impl Spec for Subnet {
    fn fields(&self) -> Fields {
        Fields::default()
            .with_some("network", self.network.clone())
            .with_some("cidrs", Value::set(self.cidrs.iter().map(Ipv4Net::to_string)))
            .with_some("route_table", self.route_table.clone())
    }

    /// The cloud keeps no order, so its `cidr` is the lowest.
    fn facts(&self) -> Facts {
        [("cidr".to_owned(), self.cidrs.iter().min().map(Ipv4Net::to_string))].into()
    }

    /// A range goes only while it is empty, and while another is there.
    fn outgrows(&self, live: &Fields, users: &[&Object]) -> Option<&'static str> {
        let old = ranges(live);
        let has_footing = self.cidrs.iter().any(|new| old.contains(new) || !old.iter().any(|it| overlap(it, new)));
        let mut addresses = users.iter().flat_map(|user| user.facts.values()).filter_map(|fact| fact.parse().ok());
        let is_dropped = |ip: Ipv4Addr| old.iter().any(|range| range.contains(&ip) && !self.cidrs.contains(range));
        (!has_footing || addresses.any(is_dropped)).then_some("cidrs")
    }

    fn remarks(&self, _: &Key, _: &Object, changes: &[FieldChange], _: ChangeMode) -> Vec<String> {
        let is_renumbered = FieldChange::find(changes, "cidrs").is_some_and(|it| it.takes(ChangeMode::Replace));
        let advice = "to keep it, first apply with the old ranges too and move all out of them, and then drop them";
        is_renumbered.then(|| advice.to_owned()).into_iter().collect()
    }

    fn clash(&self, kind: Kind, other: &Fields) -> Option<String> {
        if kind != KIND || other.get("network") != self.network.clone().map(Value::from).as_ref() {
            return None;
        }
        ranges(other).into_iter().find_map(|taken| {
            let wanted = self.cidrs.iter().find(|wanted| overlap(wanted, &taken))?;
            Some(format!("its range {taken} overlaps {wanted}"))
        })
    }
}

pub fn overlap(one: &Ipv4Net, other: &Ipv4Net) -> bool {
    one.contains(other) || other.contains(one)
}

/// Those of a live subnet.
pub fn ranges(fields: &Fields) -> Vec<Ipv4Net> {
    fields.members("cidrs").filter_map(|range| range.word()?.parse().ok()).collect()
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
    draft.read_zone(table);
    let network = table.require("network", "\"main\"").and_then(|item| draft.refer(item, network::KIND));
    let (dialect, mut prefix_length) = (draft.dialect(), None);
    let ranges = match table.either(&["cidr", "cidrs", "prefix_length"]) {
        Some(item) if item.key == "prefix_length" => {
            let length = item.known().and_then(|item| item.positive_integer());
            prefix_length = length.and_then(|length| check_length(item, length, dialect));
            None
        }
        Some(item) if item.key == "cidr" => Some(vec![item]),
        Some(item) => item.list(),
        None => Some(Vec::new()),
    };
    if ranges.as_ref().is_some_and(Vec::is_empty) {
        table.report_missing("cidr", "add `cidr = \"10.10.0.0/24\"`, or several in `cidrs`");
    }
    table.suggest_for("cidrs", &["v4_cidr_blocks"]);
    let route_table = table.get("route_table").and_then(|item| draft.link(item, route_table::KIND));
    if let Some(Link::Resource(key)) = &route_table {
        draft.agree("network", draft.key.clone(), key.clone());
    }
    Arc::new(Subnet {
        network: network.map(Link::Resource),
        cidrs: ranges.into_iter().flatten().filter_map(|item| read_range(item, dialect)).collect(),
        prefix_length,
        route_table,
        router: table.get("router").and_then(|item| item.boolean()),
    })
}

fn check_length(item: Item<'_>, length: u64, dialect: &Dialect) -> Option<u8> {
    let (shortest, longest) = if dialect.has_catalog { (16, 28) } else { (8, 29) };
    u8::try_from(length).ok().filter(|length| (shortest..=longest).contains(length)).or_else(|| {
        let fix = format!("use a prefix length from /{shortest} to /{longest}");
        item.reject(format!("a subnet cannot be a /{length}"), fix)
    })
}

fn read_range(item: Item<'_>, dialect: &Dialect) -> Option<Ipv4Net> {
    let range = grammar::cidr(item)?;
    check_length(item, range.prefix_len().into(), dialect)?;
    if dialect.has_catalog && !range.addr().is_private() {
        let fix = "use a part of 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16";
        item.reject(format!("{range} is not a private range"), fix)
    } else {
        Some(range)
    }
}

fn check_overlaps(declarations: &Declarations, diagnostics: &Diagnostics) {
    let mut ranges: Vec<_> = declarations
        .with_spec::<Subnet>()
        .filter_map(|(declaration, subnet)| Some((declaration, subnet.network.as_ref()?, &subnet.cidrs)))
        .flat_map(|(declaration, network, cidrs)| cidrs.iter().map(move |range| (network, *range, declaration)))
        .collect();
    // Ranges either nest or are apart, so in this order an outer range comes straight before all that it holds.
    ranges.sort_by_key(|(network, range, _)| (*network, *range));
    let Some((mut outer, rest)) = ranges.split_first() else { return };
    for entry in rest {
        if entry.0 != outer.0 || !outer.1.contains(&entry.1) {
            outer = entry;
            continue;
        }
        let (earlier, later) = if outer.2.span.start <= entry.2.span.start { (outer, entry) } else { (entry, outer) };
        let span = later.2.span_of(if later.2.span_of("cidr") == &later.2.span { "cidrs" } else { "cidr" });
        diagnostics.error(
            span,
            format!("{} of {} overlaps {} of {}", later.1, later.2.key, earlier.1, earlier.2.key),
            "ranges in one network must be apart: choose another",
        );
    }
}
