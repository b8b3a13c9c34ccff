//! One role of one service account on the scope. A file gives it in that account's `roles`.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Definition, Draft, grammar};
use crate::model::{Fields, Key, Kind, Link, Marking, Spec, slug};
use crate::source::{Item, Table};

pub const KIND: Kind = Kind { marking: Marking::Parent, ..Kind::new("role_binding", "identity") };
pub const DEFINITION: Definition = Definition::of(KIND, refuse_table);

const MOST_ROLES: usize = 100;

#[derive(Debug)]
pub struct RoleBinding {
    pub service_account: Option<Link>,
    pub role: String,
}

impl Spec for RoleBinding {
    fn fields(&self) -> Fields {
        Fields::default().with_some("service_account", self.service_account.clone()).with("role", self.role.as_str())
    }
}

/// Follows from the account's logical name and the role, so that nothing need be stored.
pub fn key(account: &str, role: &str) -> Key {
    KIND.key(slug(&format!("{account}-{}", role.replace('.', "_").to_ascii_lowercase())).unwrap_or_default())
}

pub fn is_role(text: &str) -> bool {
    grammar::is_word(&text.to_ascii_lowercase(), "-_.", 100)
}

pub(super) fn declare_all(list: Item<'_>, draft: &mut Draft<'_>) {
    let items = list.known().and_then(|list| list.list()).unwrap_or_default();
    if items.len() > MOST_ROLES {
        return list.error(format!("an account takes {MOST_ROLES} roles at most"), "use fewer, wider roles");
    }
    let mut seen = BTreeSet::new();
    for (item, role) in items.into_iter().filter_map(|item| Some((item, item.known()?.text()?))) {
        if !is_role(role) || !role.starts_with(|c: char| c.is_ascii_lowercase()) {
            let fix = "write it as the cloud's documentation does, such as \"viewer\" or \"iam.serviceAccounts.user\"";
            item.error(format!("\"{role}\" cannot be a role"), fix);
        } else if seen.insert(role) {
            let spec = RoleBinding { service_account: Some(Link::Resource(draft.key.clone())), role: role.to_owned() };
            draft.add_part(|account| key(account, role), Arc::new(spec), item);
        }
    }
}

fn refuse_table(table: &mut Table<'_>, _: &mut Draft<'_>) -> Arc<dyn Spec> {
    let fix = "list the role in the `roles` of a [service_account.NAME] of this stack";
    table.diagnostics.error(table.span, "a role_binding has no table of its own", fix);
    ["role", "service_account"].into_iter().for_each(|key| _ = table.get(key));
    Arc::new(RoleBinding { service_account: None, role: String::new() })
}
