//! A file per kind of object: how it is made, shown, and kept from being deleted.

mod address;
mod disk;
mod dns_zone;
pub mod folder;
mod gateway;
pub mod image;
mod instance;
mod instance_edit;
mod interface;
mod load_balancer;
mod metadata;
mod network;
mod route_table;
mod security_group;
mod serial_port;
mod service_account;
mod snapshot;
mod subnet;
mod target_group;

use serde_json::Value as Json;

pub use self::address::mend_loans;
use super::cloud::Cloud;
use super::error::Error;
use super::reading::Reading;
use super::session::Session;
use super::verbs::{ADD_LABELS, REMOVE_LABELS};

pub const ALL: &[&Kind] = &[
    &network::KIND,
    &subnet::KIND,
    &security_group::KIND,
    &address::KIND,
    &gateway::KIND,
    &route_table::KIND,
    &disk::KIND,
    &instance::KIND,
    &snapshot::KIND,
    &image::KIND,
    &target_group::KIND,
    &load_balancer::KIND,
    &dns_zone::KIND,
    &service_account::KIND,
    &folder::KIND,
    &folder::CLOUD,
];

pub type Verb = (&'static str, fn(&Session<'_>, &Kind) -> Result<Json, Error>);

pub struct Kind {
    pub service: &'static str,
    pub noun: &'static str,
    /// In error messages.
    pub title: &'static str,
    /// The API's message type.
    pub message: &'static str,
    pub id_prefix: &'static str,
    pub quota: &'static str,
    /// What labels may hold beside a-z, 0-9, `-` and `_`.
    pub label_punctuation: &'static str,
    pub create_flags: &'static [&'static str],
    pub update_flags: &'static [&'static str],
    pub get_flags: &'static [&'static str],
    /// Beside those that every kind has.
    pub verbs: &'static [Verb],
    /// In the real cloud.
    pub create_seconds: f64,
    pub delete_seconds: f64,
    /// While being created, and afterwards. `None` for a kind without a status.
    pub create_statuses: Option<(&'static str, &'static str)>,
    /// It has the status ERROR.
    pub can_be_wrecked: bool,
    pub names: Names,
    /// It has objects, and with them the verbs that every kind has.
    pub is_stored: bool,
    /// Given the fields that every object has, checks the request and gives the kind's own fields.
    pub create: fn(&Session<'_>, &mut Cloud, &Json) -> Result<Json, Error>,
    /// Makes the changes that `update_flags` ask for.
    pub update: fn(&Session<'_>, &mut Cloud, &mut Json) -> Result<(), Error>,
    /// Adds to an object what follows from others.
    pub present: fn(&Cloud, &mut Json),
    /// Why an object cannot be deleted now.
    pub obstacle: fn(&Session<'_>, &Cloud, &Json) -> Option<String>,
    /// Removes what goes with a deleted object.
    pub take_along: fn(&mut Cloud, &Json),
    /// An object that everyone may read, and that is not stored.
    pub public: fn(&Cloud, &str) -> Option<Json>,
    pub not_found: fn(&str) -> String,
}

pub enum Names {
    /// In the folder.
    Unique,
    UniqueUnless(Reading),
    UniqueInTheCloud,
    Free,
}

const WIDE_LABELS: &str = "./\\@";

/// What a kind does unless it says otherwise.
const VPC: Kind = Kind {
    service: "vpc",
    noun: "",
    title: "",
    message: "",
    id_prefix: "enp",
    quota: "",
    label_punctuation: "",
    create_flags: &[],
    update_flags: &[],
    get_flags: &[],
    verbs: &[ADD_LABELS, REMOVE_LABELS],
    create_seconds: 2.0,
    delete_seconds: 2.0,
    create_statuses: None,
    can_be_wrecked: false,
    names: Names::Unique,
    is_stored: true,
    create: |_, _, _| Ok(Json::Null),
    update: |_, _, _| Ok(()),
    present: |_, _| {},
    obstacle: |_, _, _| None,
    take_along: |_, _| {},
    public: |_, _| None,
    not_found: |id| format!("Resource {id} not found"),
};
const COMPUTE: Kind =
    Kind { service: "compute", id_prefix: "fhm", label_punctuation: WIDE_LABELS, can_be_wrecked: true, ..VPC };
const BALANCER: Kind = Kind { service: "load-balancer", verbs: &[], ..VPC };

pub fn by_noun(noun: &str) -> Option<&'static Kind> {
    ALL.iter().copied().find(|kind| kind.noun == noun)
}
