use std::sync::Arc;

use super::Definition;
use crate::model::{Fields, Kind, Spec};

pub const KIND: Kind = Kind { name: "network", service: "network", holds_data: false };
pub const DEFINITION: Definition = Definition { kind: KIND, read: |_, _| Arc::new(Network), check: None };

#[derive(Debug)]
pub struct Network;

impl Spec for Network {
    fn fields(&self) -> Fields {
        Fields::default()
    }
}
