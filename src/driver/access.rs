//! Who holds which role on a scope.

use super::CloudError;
use crate::model::Kind;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    /// Anyone at all, or anyone who has an account with the cloud.
    Public,
    Group,
    User,
    /// An object of the cloud, which a stack may own.
    Object(Kind),
    /// The cloud used a word that we do not know.
    Unknown,
}

impl Holder {
    pub fn name(self) -> &'static str {
        match self {
            Self::Public => "public",
            Self::Group => "group",
            Self::User => "user",
            Self::Object(kind) => kind.name,
            Self::Unknown => "unknown",
        }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grant {
    pub holder: Holder,
    pub name: Option<String>,
    /// The holder's id.
    pub subject: String,
    pub role: String,
    /// As `folder/ID`: the scope, or what it inherits from. `None` where the cloud does not tell.
    pub granted_on: Option<String>,
    /// As `group/ID` or `role/NAME`, where the role was not given to the subject itself.
    pub through: Option<String>,
}

pub struct Access {
    pub grants: Vec<Grant>,
    /// What could not be read, and why.
    pub gaps: Vec<(String, CloudError)>,
    /// A sentence on what this cloud's answer never holds.
    pub never_shown: &'static str,
}
