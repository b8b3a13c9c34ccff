use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

/// A kind of resource, with the few facts about it that hold on every cloud. Its name alone says which it is.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Kind {
    pub name: &'static str,
    /// The group that `--services` selects it by.
    pub service: &'static str,
    /// Deleting one loses something that creating it again does not bring back.
    pub holds_data: bool,
    pub marking: Marking,
}

/// Where the proof of an object's ownership lives. Its driver shows it as labels in every case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Marking {
    Labels,
    /// In a note that is written beside it, by the same call.
    Beside,
    /// In the labels of the object that it belongs to, whose expiry and protection it shares.
    Parent,
}

impl Kind {
    pub const fn new(name: &'static str, service: &'static str) -> Self {
        Self { name, service, holds_data: false, marking: Marking::Labels }
    }

    /// It lives inside another object, and has no cloud name, description or free labels.
    pub fn is_part(self) -> bool {
        self.marking != Marking::Labels
    }

    pub fn borrows_labels(self) -> bool {
        self.marking == Marking::Parent
    }

    pub fn key(self, name: impl Into<String>) -> Key {
        Key { kind: self, name: name.into() }
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Ord for Kind {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name.cmp(other.name)
    }
}

impl PartialOrd for Kind {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Kind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// A resource's place in its stack: `network.main`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub kind: Kind,
    pub name: String,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.kind, self.name)
    }
}
