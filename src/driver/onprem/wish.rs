//! What an instance asks of its host.

use std::fmt;

use serde_json::{Map, Value as Json};

use super::fleet::Host;
use super::manifest;
use crate::kinds::instance;
use crate::model::Fields;

#[derive(Clone, Debug, PartialEq)]
pub struct Wish {
    cores: Option<f64>,
    memory_gib: Option<f64>,
    disk_gib: Option<f64>,
    pub flavor: Option<String>,
    pub host: Option<String>,
}

impl Wish {
    /// A field that is not known yet asks for nothing.
    pub fn of(fields: &Map<String, Json>) -> Self {
        let [cores, memory_gib, disk_gib] = ["cores", "memory_gib", "disk_gib"].map(|it| fields.get(it)?.as_f64());
        let [flavor, host] = ["flavor", "host"].map(|it| Some(fields.get(it)?.as_str()?.trim().to_ascii_lowercase()));
        Self { cores, memory_gib, disk_gib, flavor, host }
    }

    pub fn among(fields: &Fields) -> Self {
        let known = manifest().describe(instance::KIND).into_iter().flat_map(|description| &description.fields);
        Self::of(&known.filter_map(|field| Some((field.name.to_owned(), field.sent_as(fields)?))).collect())
    }

    pub fn is_met_by(&self, host: &Host) -> bool {
        self.cores <= Some(host.size.cores)
            && self.memory_gib <= Some(host.size.memory_gib)
            && self.disk_gib <= host.size.disk_gib
            && self.flavor.as_ref().is_none_or(|flavor| *flavor == host.flavor)
            && self.host.as_ref().is_none_or(|name| *name == host.name)
    }
}

/// As the file has it.
impl fmt::Display for Wish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let amounts = [("cores", self.cores), ("memory_gib", self.memory_gib), ("disk_gib", self.disk_gib)];
        let amounts = amounts.into_iter().filter_map(|(key, amount)| Some(format!("{key} = {}", amount?)));
        let names = [("flavor", &self.flavor), ("host", &self.host)].into_iter();
        let all: Vec<_> =
            amounts.chain(names.filter_map(|(key, it)| Some(format!("{key} = {:?}", it.as_ref()?)))).collect();
        if all.is_empty() { f.write_str("any size") } else { f.write_str(&all.join(", ")) }
    }
}
