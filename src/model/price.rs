//! List prices, and the estimates that follow from them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;

use super::Usage;

/// Thirty days, as clouds count a month in their price lists.
pub const HOURS_PER_MONTH: f64 = 720.0;

#[derive(Clone, Debug)]
pub struct Prices {
    pub currency: String,
    /// The day from which they are in force.
    pub as_of: Option<String>,
    /// They hold only for zones whose names start with this.
    pub region: Option<String>,
    /// For one unit of each product.
    pub hourly: BTreeMap<String, f64>,
}

/// An amount of which a part may not be known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cost {
    pub known: f64,
    /// The products whose price or quantity is not known.
    pub unknown: BTreeSet<String>,
}

impl Prices {
    /// A product without a price of its own takes that of the more general one: `disk` for `disk/ssd`.
    fn of(&self, product: &str) -> Option<f64> {
        let mut names = std::iter::successors(Some(product), |name| Some(name.rsplit_once('/')?.0));
        names.find_map(|name| self.hourly.get(name).copied())
    }

    pub fn per_hour(&self, usage: &Usage, zone: Option<&str>) -> Cost {
        let holds = self.region.as_deref().zip(zone).is_none_or(|(region, zone)| zone.starts_with(region));
        let price = |product: &str| self.of(product).filter(|_| holds);
        let mut cost = Cost::default();
        if let Some(known) = usage.bundle.as_deref().and_then(price) {
            return Cost { known, ..cost };
        }
        for product in &usage.products {
            match price(&product.name).zip(product.quantity) {
                Some((price, quantity)) => cost.known += price * quantity,
                None => _ = cost.unknown.insert(product.name.clone()),
            }
        }
        cost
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
