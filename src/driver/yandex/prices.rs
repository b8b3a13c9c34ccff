//! The vendor's list prices for the Russia region: roubles per hour, with VAT.

use std::collections::BTreeMap;

use crate::model::Prices;

const AS_OF: &str = "2026-04-30";

/// The regular price, and that for a preemptible instance.
const MACHINES: [(&str, f64, f64); 13] = [
    ("cores/standard-v3/100", 1.24, 0.34),
    ("cores/standard-v3/50", 0.75, 0.2371),
    ("cores/standard-v3/20", 0.52, 0.166),
    ("memory/standard-v3", 0.33, 0.083),
    ("cores/standard-v2/100", 1.41, 0.3794),
    ("cores/standard-v2/50", 0.85, 0.26),
    ("cores/standard-v2/20", 0.58, 0.1897),
    ("cores/standard-v2/5", 0.1897, 0.1185),
    ("memory/standard-v2", 0.3676, 0.083),
    ("cores/standard-v1/100", 1.26, 0.38),
    ("cores/standard-v1/20", 0.99, 0.3053),
    ("cores/standard-v1/5", 0.35, 0.2148),
    ("memory/standard-v1", 0.44, 0.1357),
];

const OTHERS: [(&str, f64); 10] = [
    ("disk/network-hdd", 0.0048),
    ("disk/network-ssd", 0.0199),
    ("disk/network-ssd-nonreplicated", 0.0147),
    ("disk/network-ssd-io-m3", 0.0332),
    ("snapshot", 0.0051),
    ("image", 0.0051),
    ("address", 0.26352),
    ("address/idle", 0.6039),
    ("nat_gateway", 0.39528),
    // It is billed once a route table names it.
    ("nat_gateway/idle", 0.0),
];

pub fn list_prices() -> Prices {
    let mut hourly = BTreeMap::from(OTHERS.map(|(product, price)| (product.to_owned(), price)));
    for (product, regular, preemptible) in MACHINES {
        hourly.extend([(product.to_owned(), regular), (format!("{product}/preemptible"), preemptible)]);
    }
    Prices {
        currency: "RUB".to_owned(),
        as_of: Some(AS_OF.to_owned()),
        region: Some("ru-central1".to_owned()),
        hourly,
        fallback: None,
    }
}
