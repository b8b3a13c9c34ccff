//! The ownership labels: writing them, and deciding from them whose an object is.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{Identity, Key, Object, Resource, is_slug};

pub type Labels = BTreeMap<String, String>;

const MANAGED_BY: &str = "managed-by";
const FORMAT: &str = "earmark-format";
const PROJECT: &str = "earmark-project";
const STACK: &str = "earmark-stack";
const OWNER: &str = "earmark-owner";
const RESOURCE: &str = "earmark-resource";
const INPUT_PREFIX: &str = "earmark-in-";
const OPERATION: &str = "earmark-operation";
pub const EXPIRES: &str = "earmark-expires";
pub const PROTECT: &str = "earmark-protect";

const TOOL: &str = "earmark";
const CURRENT_FORMAT: &str = "1";

/// Whether a stack file may not set this label.
pub fn is_reserved(key: &str) -> bool {
    key == MANAGED_BY || key.starts_with("earmark-")
}

/// Every label that a create call carries.
pub fn for_create(identity: &Identity, resource: &Resource, operation: &str, expires_at: Option<Timestamp>) -> Labels {
    let own = [
        (MANAGED_BY, TOOL),
        (FORMAT, CURRENT_FORMAT),
        (PROJECT, &identity.project),
        (STACK, &identity.stack),
        (OWNER, &identity.owner),
        (RESOURCE, &resource.key.name),
        (OPERATION, operation),
    ];
    let mut labels = resource.labels.clone();
    labels.extend(own.map(|(key, value)| (key.to_owned(), value.to_owned())));
    labels.extend(resource.spec.inputs().into_iter().map(|(field, value)| (format!("{INPUT_PREFIX}{field}"), value)));
    labels.extend(expires_at.map(|time| (EXPIRES.to_owned(), expiry(time))));
    if resource.protect {
        labels.insert(PROTECT.to_owned(), "true".to_owned());
    }
    labels
}

/// A parent's labels, as they hold for a part that borrows them.
pub fn lend(labels: &Labels, part: &Key) -> Labels {
    labels.clone().into_iter().chain([(RESOURCE.to_owned(), part.name.clone())]).collect()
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
    labels.get(&format!("{INPUT_PREFIX}{field}")).map(String::as_str)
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

impl Object {
    fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }

    /// The stack that the labels name. Labels on what the cloud made by itself were copied, and prove nothing.
    pub fn identity(&self) -> Option<Identity> {
        if self.cloud_made || self.label(MANAGED_BY) != Some(TOOL) {
            return None;
        }
        let part = |key| self.label(key).filter(|value| !value.is_empty()).map(str::to_owned);
        Some(Identity { project: part(PROJECT)?, stack: part(STACK)?, owner: part(OWNER)? })
    }

    /// The resource that the labels name, whoever owns it.
    pub fn key(&self) -> Option<Key> {
        self.label(RESOURCE).filter(|name| is_slug(name)).map(|name| self.kind.key(name))
    }

    /// The one test of ownership. Access by id ignores the scope on some clouds, so it is part of the test.
    pub fn claim(&self, identity: &Identity, scope: &str) -> Claim {
        match (self.identity(), self.key()) {
            (None, _) if self.scope == scope && self.has_lost_a_part_of(identity) => Claim::Unreadable,
            (None, _) => Claim::Unlabelled,
            (Some(other), _) if other != *identity || self.scope != scope => Claim::Other(other),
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
