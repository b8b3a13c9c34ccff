use std::sync::Arc;

use super::grammar::Names;
use super::{Definition, Draft, grammar, network};
use crate::model::{Attribute, Facts, Fields, Kind, Link, Shape, Spec, Usage, Value};
use crate::source::{Item, Table};

pub const KIND: Kind = Kind::new("dns_zone", "dns");
pub const DEFINITION: Definition = Definition {
    attributes: &[Attribute::new(DOMAIN, Shape::Domain)],
    names: Names::SHORT,
    ..Definition::of(KIND, read)
};

pub const DOMAIN: &str = "domain";
/// The field of a live zone that the cloud keeps for a network.
pub const IS_THE_CLOUDS: &str = "service_zone";

#[derive(Debug)]
pub struct DnsZone {
    /// With its final dot.
    pub domain: Option<String>,
    pub public: bool,
    pub networks: Vec<Link>,
}

impl Spec for DnsZone {
    fn fields(&self) -> Fields {
        Fields::default()
            .with_some(DOMAIN, self.domain.clone())
            .with("public", self.public)
            .with_some("networks", Value::set(self.networks.iter().cloned()))
    }

    fn usage(&self, _: &Fields) -> Usage {
        Usage::of(KIND.name, Some(1.0))
    }

    fn facts(&self) -> Facts {
        [(DOMAIN.to_owned(), self.domain.clone())].into()
    }
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
    table.suggest_for(DOMAIN, &["zone"]);
    table.suggest_for("networks", &["private_networks"]);
    let domain = table.require(DOMAIN, "\"example.com\"").and_then(read_domain);
    let public = table.get("public").map_or(Some(false), |item| item.boolean());
    let networks = table.get("networks").map(|item| draft.refer_to_each(item, network::KIND));
    if public == Some(false) && networks.as_ref().is_none_or(Vec::is_empty) {
        let fix = "say who sees it: `networks = [\"main\"]`, or `public = true` for the whole internet";
        table.report_missing("networks", fix);
    }
    let networks = networks.into_iter().flatten().map(Link::Resource).collect();
    Arc::new(DnsZone { domain, public: public.unwrap_or_default(), networks })
}

fn read_domain(item: Item<'_>) -> Option<String> {
    let domain = item.keyword()?;
    if is_domain(&domain, "-") {
        return Some(absolute(&domain));
    }
    item.reject(format!("\"{domain}\" cannot be a domain"), DOMAIN_FIX)
}

pub(super) const DOMAIN_FIX: &str =
    "use parts of up to 63 of a-z, 0-9 and `-`, joined by dots; write other alphabets in Punycode (xn--...)";

/// With or without its final dot.
pub(super) fn is_domain(text: &str, punctuation: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && grammar::is_made_of(label, punctuation)
            && !(label.starts_with('-') || label.ends_with('-'))
    };
    text.len() <= 254 && text.strip_suffix('.').unwrap_or(text).split('.').all(is_label)
}

pub(super) fn absolute(domain: &str) -> String {
    format!("{}.", domain.trim_end_matches('.'))
}
