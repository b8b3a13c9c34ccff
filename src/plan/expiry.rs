//! When a stack's time is up, and what renews it.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use super::{Bindings, Change, Work, World};
use crate::model::{ChangeMode, FieldChange, Identity, Key, Object, Stack, Value, mark};

/// The stacks whose every object has a past expiry, each with the latest. `objects` must be a complete listing.
pub fn expired_stacks(objects: &[Object], scope: &str, now: Timestamp) -> Vec<(Identity, Timestamp)> {
    let candidates: BTreeSet<_> =
        objects.iter().filter(|it| it.has_expired(now)).filter_map(Object::identity).collect();
    let with_expiry = |identity: Identity| {
        let world = World { identity: &identity, scope, capabilities: &[], objects };
        let expiries: Option<Vec<_>> =
            world.members().map(|it| it.expires_at().filter(|_| it.has_expired(now))).collect();
        Some((identity, expiries?.into_iter().max()?))
    };
    candidates.into_iter().filter_map(with_expiry).collect()
}

/// Users come first, as they do in a reap, so that a reap that has begun meets a renewed object early.
pub fn renewals(stack: &Stack, bindings: &Bindings<'_>) -> Vec<Change> {
    let ttl = stack.ttl.and_then(|ttl| SignedDuration::try_from(ttl).ok()).map(|ttl| Value::from(format!("{ttl:#}")));
    let renewal = |key: &Key| {
        let object = bindings.live.get(key).filter(|it| it.status.is_usable() && !it.kind.borrows_labels())?;
        let mode = Some(ChangeMode::InPlace);
        let fields = match (object.labels.get(mark::EXPIRES), &ttl) {
            (None, None) => return None,
            (Some(_), Some(_)) => Vec::new(),
            (None, Some(_)) => vec![FieldChange { field: "ttl".to_owned(), old: None, new: ttl.clone(), mode }],
            (Some(label), None) => {
                let old = Some(object.expires_at().map_or_else(|| label.clone(), |time| time.to_string()).into());
                vec![FieldChange { field: "expires_at".to_owned(), old, new: None, mode }]
            }
        };
        Some(Change { fields, ..Change::new(key, Work::Renew { id: object.id.clone() }) })
    };
    stack.resources.iter().rev().filter_map(|resource| renewal(&resource.key)).collect()
}
