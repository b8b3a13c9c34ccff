//! What can be said of a file offline, once its driver is known.

use super::described::RESERVED_KINDS;
use super::{ALL, Definition};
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
    /// Where there are any, the driver has these kinds and no others.
    pub described: &'static [Definition],
    /// For a name that is none of its kinds: the installed driver that has such a kind.
    pub driver_with: fn(&str) -> Option<&'static str>,
}

/// Where no provider is chosen.
impl Default for Dialect {
    fn default() -> Self {
        Self { has_catalog: true, ..Self::OPEN }
    }
}

impl Dialect {
    /// It refuses only what no cloud would take.
    pub const OPEN: Self = Self {
        driver: "",
        lacks: &[],
        has_catalog: false,
        hides_user_data: false,
        zone: None,
        described: &[],
        driver_with: |_| None,
    };

    pub const YANDEX: Self = Self {
        driver: "Yandex",
        lacks: &["instance.flavor", "network.physical_network", "network.vlan_id", "subnet.router"],
        has_catalog: true,
        ..Self::OPEN
    };

    /// With the built-in kinds that the driver lacks, which a file may hold for another provider.
    pub fn definitions(&self) -> impl Iterator<Item = &'static Definition> + use<> {
        let described = self.described;
        described.iter().chain(ALL.iter().copied().filter(move |it| described.iter().all(|own| own.kind != it.kind)))
    }

    pub fn definition(&self, kind: Kind) -> Option<&'static Definition> {
        self.definitions().find(|definition| definition.kind == kind)
    }

    /// Says what a table of the file is, if it is not of a known kind for a better reason than a slip.
    pub fn explain_unknown_kind(&self, item: Item<'_>) {
        let is_known = self.definitions().any(|it| it.kind.name == item.key) || RESERVED_KINDS.contains(&item.key);
        if let Some(driver) = (!is_known).then(|| (self.driver_with)(item.key)).flatten() {
            let fix = "choose a provider with that driver, in [stack] or with --provider";
            item.diagnostics.warn(item.key_span, format!("`{}` is a kind of the {driver} driver", item.key), fix);
        }
    }

    /// Whether its table is worth reading.
    pub(super) fn check_kind(&self, definition: &Definition, item: Item<'_>) -> bool {
        let (kind, is_alien) = (definition.kind, !self.described.is_empty() && definition.description().is_none());
        if is_alien || self.lacks.contains(&kind.name) {
            let message = format!("the {} driver has no kind `{kind}`", self.driver);
            item.key_error(message, "remove it, or switch it off with `when` for this provider");
        }
        !is_alien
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
