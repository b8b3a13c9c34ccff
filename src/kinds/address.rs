use std::sync::Arc;

use super::{Definition, Draft};
use crate::model::{Fields, Kind, Spec};
use crate::source::Table;

/// It holds data: an address that is given up cannot be had again.
pub const KIND: Kind = Kind { name: "address", service: "network", holds_data: true };
pub const DEFINITION: Definition = Definition { kind: KIND, read, check: None };

const RESERVED: &str = "reserved";

/// A reserved public IPv4 address.
#[derive(Debug)]
pub struct Address {
    /// Always so in a file. In the cloud, someone can turn it into a dynamic one.
    pub reserved: bool,
}

impl Spec for Address {
    fn fields(&self) -> Fields {
        Fields::default().with(RESERVED, self.reserved)
    }
}

pub fn is_reserved(fields: &Fields) -> bool {
    fields.get(RESERVED) == Some(&true.into())
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
    draft.read_zone(table);
    Arc::new(Address { reserved: true })
}
