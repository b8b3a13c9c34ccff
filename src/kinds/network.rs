use std::ops::RangeInclusive;
use std::sync::Arc;

use super::grammar::{self, Names};
use super::{Definition, Draft};
use crate::model::{Attribute, Facts, Fields, Kind, Shape, Spec};
use crate::source::{Item, Table};

pub const KIND: Kind = Kind::new("network", "network");
pub const DEFINITION: Definition = Definition {
    attributes: &[Attribute::new(VLAN_ID, Shape::Word)],
    names: Names::WIDE,
    ..Definition::of(KIND, read)
};

pub const PHYSICAL_NETWORK: &str = "physical_network";
pub const VLAN_ID: &str = "vlan_id";
const VLAN_IDS: RangeInclusive<u64> = 1..=4094;

#[derive(Debug)]
pub struct Network {
    pub vlan: Option<Vlan>,
}

#[derive(Debug)]
pub struct Vlan {
    pub physical_network: String,
    /// Without one, it is chosen from the provider's ranges.
    pub id: Option<u64>,
}

impl Spec for Network {
    fn fields(&self) -> Fields {
        Fields::default()
            .with_or_unknown(PHYSICAL_NETWORK, self.vlan.as_ref().map(|vlan| vlan.physical_network.as_str()))
            .with_or_unknown(VLAN_ID, self.vlan.as_ref().and_then(|vlan| vlan.id))
    }

    fn facts(&self) -> Facts {
        self.vlan.iter().map(|vlan| (VLAN_ID.to_owned(), vlan.id.map(|id| id.to_string()))).collect()
    }
}

fn read(table: &mut Table<'_>, _: &mut Draft<'_>) -> Arc<dyn Spec> {
    let (physical_network, id) = (table.get(PHYSICAL_NETWORK), table.get(VLAN_ID));
    if id.is_some() && physical_network.is_none() {
        table
            .report_missing(PHYSICAL_NETWORK, "say which wire the VLAN is on, as in `physical_network = \"physnet1\"`");
    }
    table.suggest_for(VLAN_ID, &["vlan", "segmentation_id"]);
    let id = id.and_then(read_vlan_id);
    let physical_network = physical_network.and_then(|item| grammar::foreign_name(item.known()?));
    Arc::new(Network { vlan: physical_network.map(|physical_network| Vlan { physical_network, id }) })
}

fn read_vlan_id(item: Item<'_>) -> Option<u64> {
    let id = item.known()?.positive_integer()?;
    Some(id)
        .filter(|id| VLAN_IDS.contains(id))
        .or_else(|| item.reject(format!("there is no VLAN {id}"), "use 1 to 4094"))
}
