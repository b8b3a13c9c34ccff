//! The variables through which `earmark run` tells its command about the stack.

use std::collections::HashMap;

use super::failure::Failure;
use crate::exec::Account;
use crate::model::{Identity, Key, OutputValue, Stack};
use crate::plan::Bindings;
use crate::report::{Place, outputs};

/// `EARMARK_INSTANCE_WEB_1` for `instance.web-1`.
fn prefix(key: &Key) -> String {
    capitals(&format!("EARMARK_{}_{}", key.kind, key.name))
}

fn capitals(name: &str) -> String {
    name.replace(['-', '.'], "_").to_ascii_uppercase()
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
        let values = facts.iter().map(|(name, value)| (name.as_str(), value)).chain([("id", id)]);
        variables.extend(values.map(|(name, value)| (format!("{}_{}", prefix(key), capitals(name)), value.clone())));
    }
    // One that has no value is set too, so that an outer run's cannot pass for it.
    variables.extend(applied.outputs.iter().map(|output| {
        let value = match &output.value {
            Ok(OutputValue::Secret(Some(secret))) => secret.expose().to_owned(),
            _ => outputs::text(output).unwrap_or_default(),
        };
        (outputs::variable(output), value)
    }));
    variables
}
