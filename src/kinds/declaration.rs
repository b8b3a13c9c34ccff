//! A file's resources as they were declared, with the positions that checks between them point at.

use std::collections::BTreeMap;

use crate::model::guest::GuestSettings;
use crate::model::{Key, Kind, Link, Resource, Selector, Spec};
use crate::source::Span;

pub struct Reference {
    pub to: Key,
    pub span: Span,
    pub bond: Bond,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bond {
    Plain,
    /// Nothing else may use the target.
    Exclusive,
    /// It can be filled in afterwards, so it may close a cycle.
    Loose,
}

/// A claim on one of a pool's addresses.
pub struct Draw {
    pub pool: Key,
    /// It names the address, where others take any.
    pub is_exact: bool,
}

pub enum Body {
    Owned(Box<Resource>),
    Existing(Selector),
    /// Declared, so that references to it hold, but too broken to check further.
    Invalid,
}

pub struct Declaration {
    pub key: Key,
    pub span: Span,
    pub body: Body,
    pub references: Vec<Reference>,
    pub draws: Vec<Draw>,
    pub guest: GuestSettings,
    pub(super) value_spans: Vec<(String, Span)>,
}

impl Declaration {
    /// For a member of a table whose mistakes an earlier member has shown.
    pub fn invalid(key: Key, span: Span) -> Self {
        let (references, draws, guest, value_spans) = Default::default();
        Self { key, span, body: Body::Invalid, references, draws, guest, value_spans }
    }

    pub fn resource(&self) -> Option<&Resource> {
        match &self.body {
            Body::Owned(resource) => Some(resource),
            Body::Existing(_) | Body::Invalid => None,
        }
    }

    pub fn spec<T: Spec>(&self) -> Option<&T> {
        self.resource()?.spec.downcast()
    }

    pub fn span_of(&self, field: &str) -> &Span {
        self.value_spans.iter().find(|(name, _)| name == field).map_or(&self.span, |(_, span)| span)
    }
}

/// Every resource of a file, in file order.
#[derive(Default)]
pub struct Declarations {
    list: Vec<Declaration>,
    positions: BTreeMap<Key, usize>,
    /// Some members were passed over after a mistake, and with them what is written inside them.
    pub is_partial: bool,
}

impl Declarations {
    /// Hands the declaration back if its key is taken.
    pub fn add(&mut self, declaration: Declaration) -> Option<Declaration> {
        if self.positions.contains_key(&declaration.key) {
            return Some(declaration);
        }
        self.positions.insert(declaration.key.clone(), self.list.len());
        self.list.push(declaration);
        None
    }

    pub fn all(&self) -> &[Declaration] {
        &self.list
    }

    pub fn position(&self, key: &Key) -> Option<usize> {
        self.positions.get(key).copied()
    }

    pub fn get(&self, key: &Key) -> Option<&Declaration> {
        self.position(key).map(|position| &self.list[position])
    }

    pub fn names_of(&self, kind: Kind) -> impl Iterator<Item = &str> {
        let keys = self.positions.range(kind.key("")..).map(|(key, _)| key);
        keys.take_while(move |key| key.kind == kind).map(|key| key.name.as_str())
    }

    pub fn spec_behind<T: Spec>(&self, link: Option<&Link>) -> Option<&T> {
        match link? {
            Link::Resource(key) => self.get(key)?.spec(),
            Link::Id(_) => None,
        }
    }

    pub fn with_spec<T: Spec>(&self) -> impl Iterator<Item = (&Declaration, &T)> {
        self.list.iter().filter_map(|declaration| Some((declaration, declaration.spec()?)))
    }
}
