//! The projects in which the login has a role.

use std::time::Duration;

use serde_json::Value as Json;

use super::login::Login;
use super::session::Session;
use super::wire::{Fields as _, unreadable};
use crate::driver::CloudError;
use crate::kinds::grammar::is_cloud_id;

pub fn all(session: &Session, timeout: Duration) -> Result<Vec<String>, CloudError> {
    let token = session.token(timeout);
    if token.is_delegated {
        return Ok(vec![token.project.clone()]);
    }
    let login = Login { transport: &session.transport, entry: &token.entry, project: None, timeout };
    let reply = login.read(&token.secret, "/auth/projects")?;
    let projects = reply["projects"].as_array().filter(|_| reply["truncated"] != true);
    let projects = projects.ok_or_else(|| unreadable("it is no whole list of projects"))?;
    let id = |project: &Json| {
        let id = project.optional("id").filter(|id| is_cloud_id(id));
        id.map(str::to_owned).ok_or_else(|| unreadable("a project has no usable id"))
    };
    projects.iter().filter(|project| project["enabled"] != false).map(id).collect()
}
