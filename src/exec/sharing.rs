//! One read for all the steps that want it at the same time.
//!
//! Only a read that is still under way is shared, so its answer is as new on arrival as any other. The read that proves an
//! object ours before it is changed or deleted is never shared.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use super::Run;
use super::parallel::lock;
use crate::driver::{CloudError, Listing};
use crate::model::{Kind, Object};

#[derive(Default)]
pub struct SharedReads {
    objects: Flights<(Kind, String), Result<Option<Object>, CloudError>>,
    listings: Flights<Kind, Listing>,
}

impl SharedReads {
    /// A step has changed this object, which a read that began earlier may not show.
    pub fn outdate(&self, kind: Kind, id: &str) {
        lock(&self.objects.0).remove(&(kind, id.to_owned()));
        lock(&self.listings.0).remove(&kind);
    }
}

impl Run<'_> {
    pub(super) fn get_shared(&self, kind: Kind, id: &str) -> Result<Option<Object>, CloudError> {
        let read = || self.cloud.get(kind, id);
        self.shared.map_or_else(read, |shared| shared.objects.join_or(&(kind, id.to_owned()), read))
    }

    pub(super) fn list_shared(&self, kind: Kind) -> Listing {
        let read = || self.cloud.list(kind);
        self.shared.map_or_else(read, |shared| shared.listings.join_or(&kind, read))
    }
}

struct Flights<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Flights<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Flights<K, V> {
    fn join_or(&self, key: &K, read: impl FnOnce() -> V) -> V {
        let flight = Arc::clone(lock(&self.0).entry(key.clone()).or_default());
        let read_and_land = || {
            let answer = read();
            lock(&self.0).retain(|_, other| !Arc::ptr_eq(other, &flight));
            answer
        };
        flight.get_or_init(read_and_land).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No run of the binary can be made to ask at just this moment.
    #[test]
    fn a_read_that_began_before_a_change_is_not_joined_after_it() {
        let (shared, kind) = (&SharedReads::default(), Kind::new("thing", "service"));
        let key = &(kind, "id".to_owned());
        let is_under_way = || (lock(&shared.objects.0).len(), lock(&shared.listings.0).len());
        shared.listings.join_or(&kind, || {
            let _ = shared.objects.join_or(key, || {
                assert_eq!(is_under_way(), (1, 1));
                shared.outdate(kind, "id");
                assert_eq!(is_under_way(), (0, 0));
                Ok(None)
            });
            Listing { objects: Vec::new(), gap: None }
        });
    }
}
