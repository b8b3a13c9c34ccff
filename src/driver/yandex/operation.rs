//! Reads the operations that mutations become.

use serde::Deserialize;
use serde_json::Value as Json;

use super::{failure, reply};
use crate::driver::{CloudError, Operation, OperationState};
use crate::kinds::grammar::is_cloud_id;

#[derive(Deserialize)]
struct Wire {
    id: String,
    #[serde(default)]
    done: bool,
    #[serde(default)]
    metadata: Json,
    error: Option<Status>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Status {
    pub code: i64,
    pub message: String,
}

/// `id_field` is where it names its target.
pub fn decode(json: &Json, id: &str, id_field: Option<String>, folder: &str) -> Result<Operation, CloudError> {
    let wire: Wire = reply::read(json)?;
    if wire.id != id {
        return Err(reply::unreadable(format!("it is not about operation {id}")));
    }
    let state = match wire.error {
        // An error can come before `done`, while the service removes what it had made.
        _ if !wire.done => OperationState::Running,
        Some(Status { code, message }) => OperationState::Failed(failure::of_operation(id, code, &message, folder)),
        None => OperationState::Succeeded,
    };
    let target = id_field.and_then(|field| wire.metadata[field].as_str()).filter(|id| is_cloud_id(id));
    Ok(Operation { target: target.map(str::to_owned), state })
}

pub fn is_any_running(json: &Json) -> Result<bool, CloudError> {
    let items = json.as_array().ok_or_else(|| reply::unreadable("it is not a list"))?;
    items.iter().try_fold(false, |any, item| Ok(any | !reply::read::<Wire>(item)?.done))
}
