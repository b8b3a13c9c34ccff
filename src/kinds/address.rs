use std::sync::Arc;

use super::grammar::Names;
use super::{Definition, Draft, ZONE_ATTRIBUTE};
use crate::model::{Attribute, Capacity, Facts, Fields, Kind, PUBLIC_IP, Shape, Spec, Usage};
use crate::source::Table;

/// It holds data: an address that is given up cannot be had again.
pub const KIND: Kind = Kind { holds_data: true, ..Kind::new("address", "network") };
pub const DEFINITION: Definition = Definition {
    attributes: &[ZONE_ATTRIBUTE, Attribute { fact: Some(PUBLIC_IP), ..Attribute::new("ip", Shape::Address) }],
    names: Names::WIDE,
    ..Definition::of(KIND, read)
};

pub const RESERVED: &str = "reserved";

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

    fn usage(&self, _: &Fields) -> Usage {
        let capacity = Capacity { addresses: 1.0, ..Capacity::default() };
        Usage { capacity, can_idle: true, ..Usage::of(KIND.name, Some(1.0)) }
    }

    fn facts(&self) -> Facts {
        [(PUBLIC_IP.to_owned(), None)].into()
    }
}

pub fn is_reserved(fields: &Fields) -> bool {
    fields.get(RESERVED) == Some(&true.into())
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
    draft.read_zone(table);
    Arc::new(Address { reserved: true })
}
