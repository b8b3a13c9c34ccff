//! The services, where the catalog says that they are, and the microversions that we speak.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::clouds::OVERRIDE;
use super::login::Token;
use super::wire::Fields as _;
use crate::driver::{CloudError, Reason};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Service {
    Neutron,
    Nova,
    Cinder,
    Glance,
    Octavia,
}

/// Minor numbers of one major version.
pub struct Microversions {
    pub header: &'static str,
    pub major: u32,
    pub oldest: u32,
    /// The latest whose replies we know.
    pub newest: u32,
}

impl Service {
    const ALL: [Self; 5] = [Self::Neutron, Self::Nova, Self::Cinder, Self::Glance, Self::Octavia];

    /// As catalogs call it, the official name first.
    pub fn types(self) -> &'static [&'static str] {
        match self {
            Self::Neutron => &["network"],
            Self::Nova => &["compute"],
            Self::Cinder => &["block-storage", "volumev3", "block-store"],
            Self::Glance => &["image"],
            Self::Octavia => &["load-balancer"],
        }
    }

    fn override_key(self) -> String {
        format!("{}{OVERRIDE}", self.types()[0].replace('-', "_"))
    }

    pub fn microversions(self) -> Option<Microversions> {
        match self {
            Self::Nova => Some(Microversions { header: "compute", major: 2, oldest: 79, newest: 94 }),
            Self::Cinder => Some(Microversions { header: "volume", major: 3, oldest: 42, newest: 60 }),
            Self::Neutron | Self::Glance | Self::Octavia => None,
        }
    }

    /// Some catalogs give the version, and some leave it out.
    fn base(self, url: &str) -> String {
        let url = url.trim_end_matches('/');
        let bare = url.trim_end_matches("/v2.0").trim_end_matches("/v2");
        match self {
            Self::Neutron => format!("{bare}/v2.0"),
            Self::Glance => format!("{bare}/v2"),
            Self::Octavia => format!("{bare}/v2/lbaas"),
            Self::Nova | Self::Cinder => url.to_owned(),
        }
    }
}

pub struct Catalog {
    pub region: String,
    pub regions: BTreeSet<String>,
    interface: String,
    /// `None` for a service that only another interface offers. It may hold a stack's objects all the same.
    bases: BTreeMap<Service, Option<String>>,
}

impl Catalog {
    pub fn of(token: &Token) -> Result<Self, CloudError> {
        let entry = &token.entry;
        let interface = entry.get(&["interface", "endpoint_type"]).unwrap_or("public").to_ascii_lowercase();
        let interface = interface.trim_end_matches("url");
        let all_endpoints = |service: Service| {
            let offers =
                service.types().iter().flat_map(|name| token.catalog.members().filter(move |it| it["type"] == *name));
            offers.flat_map(|it| it["endpoints"].members())
        };
        let endpoints = |service| all_endpoints(service).filter(|it| it["interface"] == interface);
        let region_of = |it: &Json| it.optional("region_id").unwrap_or(it.text("region")).to_owned();
        let regions: BTreeSet<_> = Service::ALL.into_iter().flat_map(endpoints).map(region_of).collect();
        let asked = entry.get(&["region_name"]);
        let is_meant = |region: &&String| asked.is_none_or(|asked| region.eq_ignore_ascii_case(asked));
        let [region] = regions.iter().filter(is_meant).collect::<Vec<_>>()[..] else {
            let message = match asked {
                _ if regions.is_empty() => format!("the cloud's catalog has no {interface} endpoint that earmark uses"),
                Some(asked) => format!("the cloud has no region \"{asked}\""),
                None => "the cloud has several regions, and earmark never guesses one".to_owned(),
            };
            let remedy = match regions.iter().cloned().collect::<Vec<_>>().join(", ") {
                all if all.is_empty() => "check `interface` in clouds.yaml".to_owned(),
                all => format!("set the provider's `region`, `region_name` or OS_REGION_NAME; it has: {all}"),
            };
            return Err(CloudError::new(Reason::WrongScope, message).with_remedy(remedy));
        };
        let base = |service: Service| {
            let given = entry.get(&[&service.override_key()]);
            let url = given.or_else(|| endpoints(service).find(|it| region_of(it) == *region)?.optional("url"));
            let is_offered = url.is_some() || all_endpoints(service).any(|it| region_of(it) == *region);
            is_offered.then(|| (service, url.map(|url| service.base(url))))
        };
        let bases = Service::ALL.into_iter().filter_map(base).collect();
        Ok(Self { bases, interface: interface.to_owned(), region: region.clone(), regions })
    }

    pub fn has(&self, service: Service) -> bool {
        self.bases.contains_key(&service)
    }

    pub fn base(&self, service: Service) -> Result<&str, CloudError> {
        let Self { region, interface, .. } = self;
        let offered = self.bases.get(&service).ok_or_else(|| {
            let message = format!("the catalog of {region} has no {} service ({service:?})", service.types()[0]);
            CloudError::new(Reason::Invalid, message).with_remedy("use another region, or do without what needs it")
        })?;
        offered.as_deref().ok_or_else(|| {
            let message = format!("the catalog of {region} offers {service:?}, but has no {interface} endpoint for it");
            let remedy = format!("set another `interface`, or `{}`, in clouds.yaml", service.override_key());
            CloudError::new(Reason::Denied, message).with_remedy(remedy)
        })
    }
}

impl Microversions {
    /// Where the service lists its versions: its address without the project's id.
    pub fn root<'a>(&self, base: &'a str, project: &str) -> &'a str {
        base.strip_suffix(project).map_or(base, |it| it.trim_end_matches('/'))
    }

    pub fn agree(&self, service: Service, root: &Json) -> Result<u32, CloudError> {
        let minor = |it: &Json| it.text("version").strip_prefix(&format!("{}.", self.major))?.parse::<u32>().ok();
        let offered = root["versions"].members().chain([&root["version"]]).filter_map(minor).max();
        offered.filter(|minor| *minor >= self.oldest).map(|minor| minor.min(self.newest)).ok_or_else(|| {
            let offered = offered.map_or("none".to_owned(), |minor| format!("{}.{minor}", self.major));
            let message = format!(
                "earmark needs microversion {}.{} of {service:?}, which offers {offered}",
                self.major, self.oldest
            );
            CloudError::new(Reason::Tool, message).with_remedy("use a cloud of the Train release or a later one")
        })
    }
}
