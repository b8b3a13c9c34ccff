//! The projects in which the login has a role.

use std::time::Duration;

use ureq::http::Method;

use super::http::{Content, Exchange};
use super::wire::{self, Fields as _, unreadable};
use super::{OpenStack, failure};
use crate::driver::CloudError;
use crate::kinds::grammar::is_cloud_id;

pub fn all(cloud: &OpenStack, timeout: Duration) -> Result<Vec<String>, CloudError> {
    let token = cloud.session.token(timeout);
    // It is bound to one project, whatever else its user may see.
    if token.entry.get(&["application_credential_secret"]).is_some() {
        return Ok(vec![token.project.clone()]);
    }
    let base = token.entry.get(&["auth_url"]).unwrap_or_default().trim_end_matches('/').trim_end_matches("/v3");
    let headers = vec![("X-Auth-Token", token.secret.expose().to_owned())];
    let url = format!("{base}/v3/auth/projects");
    let exchange = Exchange { method: Method::GET, url, headers, content: Content::Nothing, is_change: false };
    let reply = cloud.session.transport.exchange(exchange, timeout).map_err(|silence| silence.error)?;
    if !reply.is_success() {
        let message = format!("Keystone did not list the login's projects (HTTP {})", reply.status);
        return Err(CloudError::new(failure::reason_of_status(reply.status), message));
    }
    let body = wire::parse(&reply)?;
    let projects = body["projects"].as_array().filter(|_| body["truncated"] != true);
    let enabled = projects
        .ok_or_else(|| unreadable("it is no whole list of projects"))?
        .iter()
        .filter(|it| it["enabled"] != false);
    let id = |project: &serde_json::Value| project.optional("id").filter(|id| is_cloud_id(id)).map(str::to_owned);
    enabled.map(|project| id(project).ok_or_else(|| unreadable("a project has no usable id"))).collect()
}
