//! What a host keeps of one object.

use std::fmt;
use std::net::Ipv4Addr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::kinds::{address, instance};
use crate::model::{Kind, Labels};

pub const FORMAT: u64 = 1;

/// What only one object at a time can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    /// The host itself.
    Instance,
    Address(Ipv4Addr),
}

impl Slot {
    pub fn parse(name: &str) -> Option<Self> {
        match name.strip_prefix("address-") {
            Some(ip) => ip.parse().ok().map(Self::Address),
            None => (name == "instance").then_some(Self::Instance),
        }
    }

    pub fn kind(self) -> Kind {
        if self == Self::Instance { instance::KIND } else { address::KIND }
    }
}

/// Its directory's name.
impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Instance => f.write_str("instance"),
            Self::Address(ip) => write!(f, "address-{ip}"),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub format: u64,
    /// What the provider called the host then.
    pub host: String,
    pub created_at: String,
    pub name: String,
    pub description: String,
    pub labels: Labels,
    pub fields: Map<String, Json>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attachment: Option<Attachment>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub id: String,
    pub ip: Ipv4Addr,
    /// Otherwise the host may have the address or not, since a hook was due and was not seen to succeed.
    pub is_complete: bool,
}

/// A record where it was found.
#[derive(Clone)]
pub struct Held {
    pub slot: Slot,
    pub id: String,
    pub record: Record,
    /// As it is stored. A change is made only while it is still that.
    pub text: String,
}

impl Held {
    pub fn parse(slot: Slot, id: &str, text: &str) -> Result<Self, String> {
        let unreadable = |error: serde_json::Error| format!("{id}/record.json is not a record ({error})");
        let json: Json = serde_json::from_str(text).map_err(unreadable)?;
        if let Some(format) = json["format"].as_u64().filter(|format| *format != FORMAT) {
            return Err(format!("{id}/record.json has the format {format}, which a later version of earmark wrote"));
        }
        let record = serde_json::from_value(json).map_err(unreadable)?;
        Ok(Self { slot, id: id.to_owned(), record, text: text.to_owned() })
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
