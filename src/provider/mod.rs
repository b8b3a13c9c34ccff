//! Named drivers with their credentials, scopes and location.

use ipnet::Ipv4Net;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriverName {
    Yandex,
    Sim,
    OpenStack,
    Kubernetes,
}

#[derive(Clone, Debug)]
pub struct Provider {
    pub name: String,
    pub driver: DriverName,
    /// For resources of a file that names none.
    pub zone: Option<String>,
    /// Where a subnet with a `prefix_length` gets its range.
    pub address_pool: Vec<Ipv4Net>,
}

#[derive(Debug)]
pub enum Error {
    Unknown(String),
}

pub fn find(name: &str) -> Result<Provider, Error> {
    let driver = match name {
        "yandex" => DriverName::Yandex,
        "sim" => DriverName::Sim,
        "openstack" => DriverName::OpenStack,
        "kubernetes" => DriverName::Kubernetes,
        _ => return Err(Error::Unknown(name.to_owned())),
    };
    Ok(Provider { name: name.to_owned(), driver, zone: None, address_pool: Vec::new() })
}
