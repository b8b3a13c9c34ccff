//! What a guest would have written while it booted.

use serde_json::{Value as Json, json};

use super::Kind;
use crate::sim::cloud::text;
use crate::sim::error::{Code, Error};
use crate::sim::session::Session;

pub fn output(session: &Session<'_>, kind: &Kind) -> Result<Json, Error> {
    session.line.allow_only(&[&["--id", "--name", "--port"]])?;
    let cloud = session.read()?;
    let instance = cloud.get(kind, &session.target(&cloud, kind)?)?;
    if instance["status"] == "STOPPED" {
        return Err(Code::FailedPrecondition.says("Instance is not running"));
    }
    let host = text(&instance["fqdn"]).split('.').next().unwrap_or_default();
    let contents = match session.line.number("--port")?.unwrap_or(1) {
        1 => format!(
            "[    0.000000] Linux (simulated by earmark)\r\n\
             [\u{1b}[0;32m  OK  \u{1b}[0m] Reached target Multi-User System.\r\n\
             Cloud-init finished on {host}\r\n\r\n{host} login: "
        ),
        2..=4 => String::new(),
        _ => return Err(Error::invalid("Port", "it must be from 1 to 4")),
    };
    Ok(match session.line.text("--format") {
        Some(_) if contents.is_empty() => json!({}),
        Some(_) => json!({ "contents": contents }),
        None => json!(contents),
    })
}
