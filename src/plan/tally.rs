//! Sums over a footprint, which keep count of what they do not know.

use std::collections::BTreeSet;

use super::{Footprint, Share};
use crate::model::{HOURS_PER_MONTH, Measure, Prices};

/// Sums of fractions differ by less than this where they are equal.
pub const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Debug, Default)]
pub struct Amount {
    pub known: f64,
    /// Products.
    pub unpriced: BTreeSet<String>,
    /// The objects whose size is not known.
    pub unmeasured: BTreeSet<String>,
}

impl Amount {
    pub fn of<'a>(shares: impl IntoIterator<Item = &'a Share>, measure: Measure, prices: &Prices) -> Self {
        let mut amount = Self::default();
        shares.into_iter().for_each(|share| amount.add(share, measure, prices));
        amount
    }

    fn add(&mut self, Share { name, zone, usage, .. }: &Share, measure: Measure, prices: &Prices) {
        if let Some(capacity) = usage.capacity.of(measure) {
            self.known += capacity;
            return self.unmeasured.extend(usage.unmeasured.contains(&measure).then(|| name.clone()));
        }
        let cost = prices.per_hour(usage, zone.as_deref());
        self.known += cost.known * HOURS_PER_MONTH;
        for product in cost.unknown {
            match prices.of(&product, zone.as_deref()) {
                Some(_) => self.unmeasured.insert(name.clone()),
                None => self.unpriced.insert(product),
            };
        }
    }

    #[must_use]
    pub fn plus(&self, more: &Self) -> Self {
        Self {
            known: self.known + more.known,
            unpriced: &self.unpriced | &more.unpriced,
            unmeasured: &self.unmeasured | &more.unmeasured,
        }
    }

    pub fn is_exact(&self) -> bool {
        self.unpriced.is_empty() && self.unmeasured.is_empty()
    }
}

/// One measure of a footprint.
pub struct Tally {
    pub kept: Amount,
    pub freed: Amount,
    pub taken: Amount,
}

impl Tally {
    pub fn of(footprint: &Footprint, measure: Measure, prices: &Prices) -> Self {
        let [kept, freed, taken] =
            [&footprint.kept, &footprint.freed, &footprint.taken].map(|shares| Amount::of(shares, measure, prices));
        Self { kept, freed, taken }
    }

    pub fn before(&self) -> Amount {
        self.kept.plus(&self.freed)
    }

    pub fn after(&self) -> Amount {
        self.kept.plus(&self.taken)
    }

    /// What stays as it is need not be known for this.
    pub fn change(&self) -> Amount {
        Amount { known: self.taken.known - self.freed.known, ..self.taken.plus(&self.freed) }
    }

    pub fn may_grow(&self) -> bool {
        !self.taken.is_exact() || self.change().known > TOLERANCE
    }
}

/// How a project would stand against one limit of its allocation.
pub struct Standing {
    pub measure: Measure,
    pub limit: f64,
    /// Of all the project's stacks.
    pub after: Amount,
    pub added: f64,
}

impl Standing {
    pub fn is_over(&self) -> bool {
        self.after.known > self.limit + TOLERANCE
    }

    /// What is not known may be anything.
    pub fn is_within(&self) -> bool {
        !self.is_over() && self.after.is_exact()
    }
}
