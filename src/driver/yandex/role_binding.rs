//! The roles that an account of earmark's holds on the folder. Each is added and removed by itself.

use std::collections::HashMap;

use super::access::Binding;
use super::codec::Request;
use super::paging::List;
use super::part::{Call, PartCodec};
use super::reply;
use crate::driver::{CloudError, Creation, Reason};
use crate::kinds::role_binding::{self, KIND, RoleBinding};
use crate::kinds::service_account;
use crate::model::{Capability, Link, Object, mark};

/// A binding that is added twice is there once.
pub const CODEC: PartCodec = PartCodec {
    capability: Capability {
        unique_names: true,
        parent: Some(service_account::KIND),
        replace_fields: &["service_account", "role"],
        ..Capability::of(KIND)
    },
    list,
    create,
    delete: |call, id| {
        Ok(id.split_once('/').map(|(account, role)| change(call, "remove-access-binding", account, role)))
    },
    edit: |_, _, _| Err(CloudError::new(Reason::Invalid, "a role has no labels but its account's")),
    id_with_labels: |_, _| None,
    operations: |call, _| request(call, "list-operations"),
};

fn request(call: Call<'_>, verb: &'static str) -> Request {
    Request::of(["resource-manager", "folder"], verb).flag("--id", &call.driver.folder)
}

fn change(call: Call<'_>, verb: &'static str, account: &str, role: &str) -> Request {
    request(call, verb).flag("--role", role).flag("--service-account-id", account)
}

fn create(call: Call<'_>, creation: &Creation<'_>) -> Result<(Request, String), CloudError> {
    let RoleBinding { service_account, role } = creation.spec()?;
    let account = creation.id(service_account.as_ref())?;
    Ok((change(call, "add-access-binding", &account, role), format!("{account}/{role}")))
}

fn list(call: Call<'_>, accounts: &[&Object]) -> Result<Vec<Object>, CloudError> {
    let marked: HashMap<_, _> = accounts.iter().filter_map(|&it| Some((&it.id, (it, it.key()?)))).collect();
    let request = &|| request(call, "list-access-bindings");
    let list = List { request, wrapper: Some("access_bindings"), takes_page_token: false };
    let (items, gap) = call.driver.list_to_the_end(&list, call.timeout);
    gap.map_or(Ok(()), Err)?;
    let mut bindings = Vec::new();
    for item in items.parsed() {
        let Binding { role_id: role, subject } = reply::read(&item?)?;
        let Some((account, key)) = marked.get(&subject.id) else { continue };
        let mut binding = Object::new(KIND, format!("{}/{role}", account.id), account.scope.clone());
        binding.labels = mark::lend(&account.labels, &role_binding::key(&key.name, &role));
        (binding.name, binding.created_at, binding.uses) = (role.clone(), account.created_at, vec![subject.id.clone()]);
        binding.describe(&RoleBinding { service_account: Some(Link::Id(subject.id)), role });
        bindings.push(binding);
    }
    Ok(bindings)
}
