//! The access bindings of the folder, and those that it inherits from its cloud.

use std::time::Duration;

use serde::Deserialize;

use super::codec::Request;
use super::paging::List;
use super::{Yandex, reply};
use crate::driver::access::{Access, Grant, Holder};
use crate::driver::{CloudError, Reason};
use crate::kinds::grammar::is_cloud_id;
use crate::kinds::service_account;

const NEVER_SHOWN: &str =
    "Not shown: roles on the organization, which the folder inherits too; roles on single objects; who is in a group.";

#[derive(Deserialize)]
pub struct Binding {
    pub role_id: String,
    pub subject: Subject,
}

#[derive(Deserialize)]
pub struct Subject {
    pub id: String,
    #[serde(default)]
    r#type: String,
}

impl Subject {
    fn holder(&self) -> Holder {
        match &self.r#type[..] {
            _ if ["allUsers", "allAuthenticatedUsers"].contains(&&self.id[..]) => Holder::Public,
            "system" | "group" => Holder::Group,
            "userAccount" | "federatedUser" => Holder::User,
            "serviceAccount" if is_cloud_id(&self.id) => Holder::Object(service_account::KIND),
            _ => Holder::Unknown,
        }
    }
}

impl Yandex {
    pub(super) fn bindings(&self, timeout: Duration) -> Access {
        let mut grants = Vec::new();
        let own = self.read_bindings("folder", &self.folder, &mut grants, timeout);
        let inherited =
            self.cloud_of_folder(timeout).and_then(|cloud| self.read_bindings("cloud", &cloud, &mut grants, timeout));
        let reads =
            [(own, "the folder's own roles", "folder"), (inherited, "the roles inherited from the cloud", "cloud")];
        let gaps = reads.into_iter().filter_map(|(read, what, level)| {
            let error = read.err()?;
            let right = format!("the login needs the role `resource-manager.auditor`, or `auditor`, on the {level}");
            Some((what.to_owned(), if error.reason == Reason::Denied { error.with_remedy(right) } else { error }))
        });
        Access { grants, gaps: gaps.collect(), never_shown: NEVER_SHOWN }
    }

    fn read_bindings(
        &self,
        level: &'static str,
        id: &str,
        grants: &mut Vec<Grant>,
        timeout: Duration,
    ) -> Result<(), CloudError> {
        let request = &|| Request::of(["resource-manager", level], "list-access-bindings").flag("--id", id);
        let list = List { request, wrapper: Some("access_bindings"), takes_page_token: false };
        let (items, gap) = self.list_to_the_end(&list, timeout);
        for item in items.parsed() {
            let Binding { role_id: role, subject } = reply::read(&item?)?;
            let (holder, granted_on) = (subject.holder(), Some(format!("{level}/{id}")));
            grants.push(Grant { holder, name: None, subject: subject.id, role, granted_on, through: None });
        }
        gap.map_or(Ok(()), Err)
    }
}
