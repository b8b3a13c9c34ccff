//! Sums over listed objects.

use jiff::Timestamp;

use super::{Entry, Estimate};
use crate::model::Capacity;

#[derive(Default)]
pub struct Total {
    pub objects: usize,
    pub capacity: Capacity,
    pub estimate: Estimate,
    /// When its oldest object was made.
    pub since: Option<Timestamp>,
    latest_expiry: Option<Timestamp>,
    has_a_lasting_object: bool,
}

impl Total {
    pub fn add(&mut self, entry: &Entry, estimate: &Estimate) {
        self.objects += 1;
        self.capacity += entry.usage.capacity;
        self.estimate += estimate;
        self.since = self.since.into_iter().chain(entry.created_at()).min();
        self.latest_expiry = self.latest_expiry.max(entry.expires_at());
        self.has_a_lasting_object |= entry.expires_at().is_none();
    }

    /// When all of it will have expired.
    pub fn expires_at(&self) -> Option<Timestamp> {
        self.latest_expiry.filter(|_| !self.has_a_lasting_object)
    }
}
