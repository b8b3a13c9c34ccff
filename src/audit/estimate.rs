//! What listed objects cost, at today's prices and sizes.

use std::ops::AddAssign;

use jiff::Timestamp;

use super::Entry;
use crate::model::{Cost, HOURS_PER_MONTH, Prices, Status};

#[derive(Clone, Default)]
pub struct Estimate {
    pub hourly: Cost,
    /// As if each object had always been as it is now.
    pub so_far: Cost,
}

impl Estimate {
    pub fn of(entry: &Entry, prices: Option<&Prices>, now: Timestamp) -> Self {
        let unknown = || Cost { known: 0.0, unknown: [entry.kind.clone()].into() };
        let hourly = prices.map_or_else(unknown, |prices| prices.per_hour(&entry.usage, entry.zone.as_deref()));
        let so_far = match entry.created_at() {
            // Nothing tells for how long it ran.
            _ if entry.status == Status::Stopped && entry.usage.products.is_empty() => unknown(),
            _ if entry.usage.products.is_empty() => hourly.clone(),
            Some(start) => hourly.clone().times(now.duration_since(start).as_secs_f64().max(0.0) / 3600.0),
            None => unknown(),
        };
        Self { hourly, so_far }
    }

    pub fn monthly(&self) -> Cost {
        self.hourly.clone().times(HOURS_PER_MONTH)
    }
}

impl AddAssign<&Self> for Estimate {
    fn add_assign(&mut self, more: &Self) {
        self.hourly += &more.hourly;
        self.so_far += &more.so_far;
    }
}
