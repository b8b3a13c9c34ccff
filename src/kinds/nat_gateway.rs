use std::sync::Arc;

use super::Definition;
use super::grammar::Names;
use crate::model::{Fields, Kind, Spec, Usage};

pub const KIND: Kind = Kind::new("nat_gateway", "network");
pub const DEFINITION: Definition =
    Definition { names: Names::SHORT, ..Definition::of(KIND, |_, _| Arc::new(NatGateway)) };

#[derive(Debug)]
pub struct NatGateway;

impl Spec for NatGateway {
    fn fields(&self) -> Fields {
        Fields::default()
    }

    fn usage(&self, _: &Fields) -> Usage {
        Usage { can_idle: true, ..Usage::of(KIND.name, Some(1.0)) }
    }
}
