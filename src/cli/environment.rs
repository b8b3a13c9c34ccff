//! The variables through which `earmark run` tells its command about the stack.

use std::collections::HashMap;

use super::failure::Failure;
use crate::exec::Account;
use crate::model::{Identity, Key, Stack};
use crate::plan::Bindings;
use crate::report::Place;

/// `EARMARK_INSTANCE_WEB_1` for `instance.web-1`.
fn prefix(key: &Key) -> String {
    format!("EARMARK_{}_{}", key.kind, key.name).replace('-', "_").to_ascii_uppercase()
}

pub fn check_names(stack: &Stack) -> Result<(), Failure> {
    let mut seen = HashMap::new();
    stack.keys().try_for_each(|key| match seen.insert(prefix(key), key) {
        Some(other) => Err(Failure::SameVariable { keys: Box::new([other.clone(), key.clone()]), prefix: prefix(key) }),
        None => Ok(()),
    })
}

/// `before` binds what was there before the apply, which is the `existing` resources.
pub fn of(place: &Place, identity: &Identity, before: &Bindings<'_>, applied: &Account) -> Vec<(String, String)> {
    let of_stack = [
        ("PROVIDER", &place.provider),
        ("SCOPE", &place.scope),
        ("PROJECT", &identity.project),
        ("STACK", &identity.stack),
        ("OWNER", &identity.owner),
    ];
    let mut variables: Vec<_> = of_stack.map(|(name, value)| (format!("EARMARK_{name}"), value.clone())).into();
    let existing = before.live.iter().map(|(key, object)| (key, &object.id, &object.facts));
    let creates = applied.steps.iter().filter(|step| step.is_create());
    for (key, id, facts) in existing.chain(creates.filter_map(|it| Some((&it.resource, it.id.as_ref()?, &it.facts)))) {
        let values = facts.iter().map(|(name, value)| (*name, value)).chain([("id", id)]);
        variables
            .extend(values.map(|(name, value)| (format!("{}_{}", prefix(key), name.to_uppercase()), value.clone())));
    }
    variables
}
