use std::sync::Arc;

use super::{Definition, Draft, role_binding};
use crate::model::{Fields, Kind, Spec};
use crate::source::Table;

pub const KIND: Kind = Kind::new("service_account", "identity");
pub const DEFINITION: Definition = Definition::of(KIND, read);

/// Each of its roles is a resource of its own.
#[derive(Debug)]
pub struct ServiceAccount;

impl Spec for ServiceAccount {
    fn fields(&self) -> Fields {
        Fields::default()
    }
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
    if let Some(roles) = table.get("roles") {
        role_binding::declare_all(roles, draft);
    }
    Arc::new(ServiceAccount)
}
