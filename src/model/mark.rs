//! The ownership labels: writing them, and deciding from them whose an object is.

use std::collections::BTreeMap;

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::{Identity, Key, Object, Resource, is_slug};

pub type Labels = BTreeMap<String, String>;
/// `None` removes a label.
pub type LabelChanges = BTreeMap<String, Option<String>>;

pub const MANAGED_BY: &str = "managed-by";
pub const FORMAT: &str = "earmark-format";
pub const PROJECT: &str = "earmark-project";
pub const STACK: &str = "earmark-stack";
pub const OWNER: &str = "earmark-owner";
pub const RESOURCE: &str = "earmark-resource";
const INPUT_PREFIX: &str = "earmark-in-";
pub const OPERATION: &str = "earmark-operation";
pub const EXPIRES: &str = "earmark-expires";
pub const PROTECT: &str = "earmark-protect";

/// Holds a digest of each label key that the file has set, and goes on in `-2`, `-3` and so on.
const KEYS: &str = "earmark-in-labels";
pub const DIGEST_LENGTH: usize = 6;
const DIGESTS_PER_LABEL: usize = 10;

pub const TOOL: &str = "earmark";
pub const CURRENT_FORMAT: &str = "1";

/// Whether a stack file may not set this label.
pub fn is_reserved(key: &str) -> bool {
    key == MANAGED_BY || key.starts_with("earmark-")
}

/// Every label that a create call carries.
pub fn for_create(identity: &Identity, resource: &Resource, operation: &str, expires_at: Option<Timestamp>) -> Labels {
    let mut labels = resource.labels.clone();
    labels.extend(of_ownership(identity, resource, operation));
    labels.extend(resource.spec.inputs().into_iter().map(|(field, value)| (input_key(field), value)));
    labels.extend(record_of_keys(resource.labels.keys()));
    labels.extend(expires_at.map(|time| (EXPIRES.to_owned(), expiry(time))));
    labels
}

pub fn of_ownership(identity: &Identity, resource: &Resource, operation: &str) -> Labels {
    naming(identity, &resource.key.name, operation, resource.protect)
}

pub fn naming(identity: &Identity, resource: &str, operation: &str, is_protected: bool) -> Labels {
    let own = [
        (MANAGED_BY, TOOL),
        (FORMAT, CURRENT_FORMAT),
        (PROJECT, &identity.project),
        (STACK, &identity.stack),
        (OWNER, &identity.owner),
        (RESOURCE, resource),
        (OPERATION, operation),
    ];
    let own = own.into_iter().chain(is_protected.then_some((PROTECT, "true")));
    own.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// What tells a label that has left the file from one of another tool.
pub fn record_of_keys<'a>(keys: impl Iterator<Item = &'a String>) -> Labels {
    let digests: Vec<_> = keys.map(|key| digest(key)).collect();
    let key = |at: usize| if at == 0 { KEYS.to_owned() } else { format!("{KEYS}-{}", at + 1) };
    digests.chunks(DIGESTS_PER_LABEL).enumerate().map(|(at, digests)| (key(at), digests.concat())).collect()
}

/// Stored in the cloud, so it never changes.
pub fn digest(key: &str) -> String {
    let digit = |byte: &u8| char::from_digit(u32::from(byte % 32), 32);
    Sha256::digest(key).iter().take(DIGEST_LENGTH).filter_map(digit).collect()
}

pub fn is_record_of_keys(key: &str) -> bool {
    key.starts_with(KEYS)
}

/// The keys of those labels that the record among them names.
pub fn set_by_file(labels: &Labels) -> Vec<&String> {
    let records = labels.iter().filter(|(key, _)| is_record_of_keys(key));
    let digests: Vec<_> = records.flat_map(|(_, value)| value.as_bytes().chunks(DIGEST_LENGTH)).collect();
    let is_recorded = |key: &&String| !is_reserved(key) && digests.contains(&digest(key).as_bytes());
    labels.keys().filter(|_| !digests.is_empty()).filter(is_recorded).collect()
}

/// Puts `new` in the place of the labels that `is_old` picks.
pub fn exchange(labels: &Labels, is_old: impl Fn(&str) -> bool, new: Labels) -> LabelChanges {
    let removed = labels.keys().filter(|key| is_old(key)).map(|key| (key.clone(), None));
    removed.chain(new.into_iter().map(|(key, value)| (key, Some(value)))).collect()
}

pub fn changed(labels: &Labels, changes: &LabelChanges) -> Labels {
    let kept = labels.clone().into_iter().filter(|(key, _)| !changes.contains_key(key));
    kept.chain(changes.clone().into_iter().filter_map(|(key, value)| Some((key, value?)))).collect()
}

pub fn of_name(key: &Key) -> (String, String) {
    (RESOURCE.to_owned(), key.name.clone())
}

/// A parent's labels, as they hold for a part that borrows them.
pub fn lend(labels: &Labels, part: &Key) -> Labels {
    labels.clone().into_iter().filter(|(key, _)| !is_record_of_keys(key)).chain([of_name(part)]).collect()
}

/// Whose it is, which resource, and from which run.
pub fn provenance(labels: &Labels) -> String {
    [PROJECT, STACK, OWNER, RESOURCE, OPERATION].map(|key| labels.get(key).map_or("", String::as_str)).join("/")
}

/// The value of the [`EXPIRES`] label.
pub fn expiry(time: Timestamp) -> String {
    time.as_second().to_string()
}

/// The recorded value of an input that the cloud never gives back.
pub fn input<'a>(labels: &'a Labels, field: &str) -> Option<&'a str> {
    labels.get(&input_key(field)).map(String::as_str)
}

pub fn input_key(field: &str) -> String {
    format!("{INPUT_PREFIX}{field}")
}

/// Whose an object is, seen from one stack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    Ours(Key),
    /// It names our identity, but in a later label format or with labels missing. Never changed.
    Unreadable,
    Other(Identity),
    Unlabelled,
}

fn identity_of(parts: [&str; 3]) -> Identity {
    let [project, stack, owner] = parts.map(str::to_owned);
    Identity { project, stack, owner }
}

impl Object {
    fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }

    /// The stack that the labels name. Labels on what the cloud made by itself were copied, and prove nothing.
    pub fn identity(&self) -> Option<Identity> {
        self.identity_parts().map(identity_of)
    }

    fn identity_parts(&self) -> Option<[&str; 3]> {
        if self.cloud_made || self.label(MANAGED_BY) != Some(TOOL) {
            return None;
        }
        let part = |key| self.label(key).filter(|value| !value.is_empty());
        Some([part(PROJECT)?, part(STACK)?, part(OWNER)?])
    }

    /// The resource that the labels name, whoever owns it.
    pub fn key(&self) -> Option<Key> {
        self.label(RESOURCE).filter(|name| is_slug(name)).map(|name| self.kind.key(name))
    }

    /// The one test of ownership. Access by id ignores the scope on some clouds, so it is part of the test.
    pub fn claim(&self, identity: &Identity, scope: &str) -> Claim {
        let ours = [&identity.project, &identity.stack, &identity.owner];
        match (self.identity_parts(), self.key()) {
            (None, _) if self.scope == scope && self.has_lost_a_part_of(identity) => Claim::Unreadable,
            (None, _) => Claim::Unlabelled,
            (Some(other), _) if other != ours || self.scope != scope => Claim::Other(identity_of(other)),
            (Some(_), Some(key)) if self.label(FORMAT) == Some(CURRENT_FORMAT) => Claim::Ours(key),
            (Some(_), _) => Claim::Unreadable,
        }
    }

    /// For an object without a whole identity: whether two of its three parts are there, and are this one's.
    fn has_lost_a_part_of(&self, identity: &Identity) -> bool {
        let parts = [(PROJECT, &identity.project), (STACK, &identity.stack), (OWNER, &identity.owner)];
        let matching = parts.iter().filter(|(key, value)| self.label(key) == Some(value)).count();
        !self.cloud_made && self.label(MANAGED_BY) == Some(TOOL) && matching == 2
    }

    /// Whether any label says that a stack owns it, if only in part.
    pub fn bears_a_mark(&self) -> bool {
        [PROJECT, STACK, OWNER].iter().any(|key| self.labels.contains_key(*key))
    }

    /// Anything but a plain `false` protects, so that a label typed by hand errs on the safe side.
    pub fn is_protected(&self) -> bool {
        self.label(PROTECT).is_some_and(|value| value != "false")
    }

    /// It has no labels at all, as one of ours may while it is being created.
    pub fn is_bare(&self) -> bool {
        self.labels.is_empty() && !self.cloud_made
    }

    /// The run that created it.
    pub fn operation(&self) -> Option<&str> {
        self.label(OPERATION)
    }

    /// A label that cannot be read is no expiry.
    pub fn has_expired(&self, now: Timestamp) -> bool {
        self.expires_at().is_some_and(|time| time < now)
    }

    pub fn expires_at(&self) -> Option<Timestamp> {
        // Someone who types -1 means "never".
        Timestamp::from_second(self.label(EXPIRES)?.parse().ok().filter(|seconds| *seconds >= 0)?).ok()
    }
}
