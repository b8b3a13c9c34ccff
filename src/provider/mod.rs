//! Named drivers with their credentials, scopes and location.

mod cache_file;
mod catalog;
mod editing;
mod entry;
mod error;
pub mod home;
pub mod image_cache;
pub mod masking;
mod ranges;
mod reference;
mod registry;
mod saving;

use std::fmt;

use ipnet::Ipv4Net;

pub use self::catalog::Catalog;
pub use self::editing::{add, remove};
pub use self::error::Error;
pub use self::reference::describe;
pub use self::registry::Registry;
use crate::driver::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriverName {
    Yandex,
    Sim,
    OpenStack,
    Kubernetes,
}

impl DriverName {
    pub const ALL: [Self; 4] = [Self::Yandex, Self::Sim, Self::OpenStack, Self::Kubernetes];

    /// Also the name of its built-in provider.
    pub fn word(self) -> &'static str {
        match self {
            Self::Yandex => "yandex",
            Self::Sim => "sim",
            Self::OpenStack => "openstack",
            Self::Kubernetes => "kubernetes",
        }
    }

    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|driver| driver.word() == word)
    }

    /// Whether it can hold stacks, beside answering discovery.
    pub fn is_full(self) -> bool {
        self != Self::Kubernetes
    }

    pub fn is_yandex(self) -> bool {
        matches!(self, Self::Yandex | Self::Sim)
    }
}

impl fmt::Display for DriverName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}

#[derive(Clone, Debug)]
pub struct Provider {
    pub name: String,
    pub driver: DriverName,
    pub description: String,
    /// Empty where any scope will do, and the credentials name the usual one.
    pub scopes: Vec<String>,
    /// For resources of a file that names none.
    pub zone: Option<String>,
    /// Empty for all.
    pub services: Vec<String>,
    /// Where a subnet with a `prefix_length` gets its range.
    pub address_pool: Vec<Ipv4Net>,
    /// As written, so a command or a URL may hold a secret.
    pub settings: Settings,
}

impl Provider {
    fn bare(name: &str, driver: DriverName) -> Self {
        let (description, scopes, zone, services, address_pool, settings) = Default::default();
        Self { name: name.to_owned(), driver, description, scopes, zone, services, address_pool, settings }
    }

    pub fn built_in(driver: DriverName) -> Self {
        let description = match driver {
            DriverName::Yandex => "The `yc` on PATH, with its active profile",
            DriverName::Sim => "The built-in simulator of Yandex Cloud",
            DriverName::OpenStack => "The cloud that OS_CLOUD or the other OS_* variables name",
            DriverName::Kubernetes => "The current context of `kubectl`; discovery only",
        };
        Self { description: description.to_owned(), ..Self::bare(driver.word(), driver) }
    }

    pub fn is_built_in(&self) -> bool {
        self.name == self.driver.word()
    }

    /// `None` leaves the choice to the credentials.
    pub fn choose_scope(&self, wanted: Option<String>) -> Result<Option<String>, Error> {
        let (provider, scopes) = (self.name.clone(), self.scopes.clone());
        match (wanted, &self.scopes[..]) {
            (Some(_), _) if !self.driver.is_full() => Err(Error::Unscoped(provider)),
            (wanted, []) => Ok(wanted),
            (Some(scope), listed) if listed.contains(&scope) => Ok(Some(scope)),
            (Some(scope), _) => Err(Error::ForeignScope { provider, scope, scopes }),
            (None, [only]) => Ok(Some(only.clone())),
            (None, _) => Err(Error::SeveralScopes { provider, scopes }),
        }
    }

    /// A driver shows its URLs in traces and errors, so it gets none with a login or a query.
    pub fn settings_for_driver(&self) -> Settings {
        Settings { auth_url: self.settings.auth_url.as_deref().map(masking::bare_url), ..self.settings.clone() }
    }
}

/// A built-in name never opens the file, so no mistake there can stand in its way.
pub fn find(name: &str) -> Result<Provider, Error> {
    DriverName::parse(name).map_or_else(|| Registry::load()?.take(name), |driver| Ok(Provider::built_in(driver)))
}
