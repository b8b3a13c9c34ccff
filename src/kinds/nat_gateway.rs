use std::sync::Arc;

use super::Definition;
use super::grammar::Names;
use crate::model::{Fields, Kind, Spec};

pub const KIND: Kind = Kind::new("nat_gateway", "network");
pub const DEFINITION: Definition =
    Definition { names: Names::SHORT, ..Definition::of(KIND, |_, _| Arc::new(NatGateway)) };

#[derive(Debug)]
pub struct NatGateway;

impl Spec for NatGateway {
    fn fields(&self) -> Fields {
        Fields::default()
    }
}
