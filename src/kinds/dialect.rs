//! What can be said of a file offline, once its driver is known.

use crate::model::Kind;
use crate::source::{Item, Table};

#[derive(Clone, Debug)]
pub struct Dialect {
    /// The driver, as messages call it.
    pub driver: &'static str,
    /// Kinds, and settings as `kind.key`.
    pub lacks: &'static [&'static str],
    /// Zones, shapes, disk types and image families are Yandex Cloud's. Otherwise only the cloud can tell what it has.
    pub has_catalog: bool,
    /// The cloud never gives user data back, so a change shows only in a recorded digest.
    pub hides_user_data: bool,
    /// The provider's, for a file that names none.
    pub zone: Option<String>,
}

/// Where no provider is chosen.
impl Default for Dialect {
    fn default() -> Self {
        Self { has_catalog: true, ..Self::OPEN }
    }
}

impl Dialect {
    /// It refuses only what no cloud would take.
    pub const OPEN: Self = Self { driver: "", lacks: &[], has_catalog: false, hides_user_data: false, zone: None };

    pub const YANDEX: Self = Self {
        driver: "Yandex",
        lacks: &["instance.flavor", "network.physical_network", "network.vlan_id", "subnet.router"],
        has_catalog: true,
        ..Self::OPEN
    };

    pub(super) fn check_kind(&self, kind: Kind, item: Item<'_>) {
        if self.lacks.contains(&kind.name) {
            let message = format!("the {} driver has no kind `{kind}`", self.driver);
            item.key_error(message, "remove it, or switch it off with `when` for this provider");
        }
    }

    pub(super) fn check_settings(&self, kind: Kind, table: &Table<'_>) {
        let keys = self.lacks.iter().filter_map(|it| it.strip_prefix(kind.name)?.strip_prefix('.'));
        for item in keys.filter_map(|key| table.peek(key)) {
            item.key_error(
                format!("the {} driver has no `{}` for the kind `{kind}`", self.driver, item.key),
                "remove it, or have an expression give `none` for this provider",
            );
        }
    }
}
