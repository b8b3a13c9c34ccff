//! List prices, and the estimates that follow from them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;

use super::Usage;

/// Thirty days, as clouds count a month in their price lists.
pub const HOURS_PER_MONTH: f64 = 720.0;

#[derive(Clone, Debug, Default)]
pub struct Prices {
    pub currency: String,
    /// The day from which they are in force.
    pub as_of: Option<String>,
    /// They hold only for zones whose names start with this.
    pub region: Option<String>,
    /// For one unit of each product, whose name is in lower case.
    pub hourly: BTreeMap<String, f64>,
    /// For what `hourly` has no price for. It is in the same currency.
    pub fallback: Option<Box<Prices>>,
}

/// An amount of which a part may not be known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cost {
    pub known: f64,
    /// The products whose price or quantity is not known.
    pub unknown: BTreeSet<String>,
}

impl Prices {
    /// For an hour. A product without a price of its own takes that of the more general one: `disk` for `disk/ssd`.
    pub fn of(&self, product: &str, zone: Option<&str>) -> Option<f64> {
        let holds = self.region.as_deref().zip(zone).is_none_or(|(region, zone)| zone.starts_with(region));
        let lower = product.to_lowercase();
        let mut names = std::iter::successors(Some(lower.as_str()), |name| Some(name.rsplit_once('/')?.0));
        let own = names.find_map(|name| self.hourly.get(name).copied()).filter(|_| holds);
        own.or_else(|| self.fallback.as_ref()?.of(product, zone))
    }

    pub fn per_hour(&self, usage: &Usage, zone: Option<&str>) -> Cost {
        let mut cost = Cost::default();
        if let Some(known) = usage.bundle.as_deref().and_then(|bundle| self.of(bundle, zone)) {
            return Cost { known, ..cost };
        }
        for product in &usage.products {
            match (self.of(&product.name, zone), product.quantity) {
                (Some(price), Some(quantity)) => cost.known += price * quantity,
                (Some(0.0), _) | (_, Some(0.0)) => {}
                _ => _ = cost.unknown.insert(product.name.clone()),
            }
        }
        cost
    }

    /// Its own, and then that of its fallback.
    pub fn dates(&self) -> Vec<&str> {
        let layers = std::iter::successors(Some(self), |prices| prices.fallback.as_deref());
        let mut dates: Vec<_> = layers.filter_map(|prices| prices.as_of.as_deref()).collect();
        dates.dedup();
        dates
    }
}

impl Cost {
    pub fn exact(&self) -> Option<f64> {
        self.unknown.is_empty().then_some(self.known)
    }

    #[must_use]
    pub fn times(self, factor: f64) -> Self {
        Self { known: self.known * factor, ..self }
    }
}

impl AddAssign<&Self> for Cost {
    fn add_assign(&mut self, more: &Self) {
        self.known += more.known;
        self.unknown.extend(more.unknown.iter().cloned());
    }
}
