use std::sync::Arc;

use super::Definition;
use super::grammar::Names;
use crate::model::{Fields, Kind, Spec};

pub const KIND: Kind = Kind::new("network", "network");
pub const DEFINITION: Definition = Definition { names: Names::WIDE, ..Definition::of(KIND, |_, _| Arc::new(Network)) };

#[derive(Debug)]
pub struct Network;

impl Spec for Network {
    fn fields(&self) -> Fields {
        Fields::default()
    }
}
