//! What an instance has written to its first serial port.

use std::time::Duration;

use serde_json::Value as Json;

use super::codec::Request;
use super::{Yandex, instance, reply};
use crate::driver::CloudError;

impl Yandex {
    /// Whether this command heeds `--format json` is not documented, so both the API's reply and bare text are taken.
    pub(super) fn serial_port_output(&self, id: &str, timeout: Duration) -> Result<String, CloudError> {
        let request = Request::new(&instance::CODEC, "get-serial-port-output").flag("--id", id);
        let stdout = self.yc.read(&request, &self.folder, timeout)?;
        let text = String::from_utf8_lossy(&stdout);
        match reply::parse(text.as_bytes()) {
            Ok(Json::Object(fields)) if fields.is_empty() => Ok(String::new()),
            Ok(reply) if reply["contents"].is_string() => Ok(reply["contents"].as_str().unwrap_or_default().to_owned()),
            Err(error) if text.starts_with('{') && text.contains("\"contents\"") => Err(error),
            _ => Ok(text.into_owned()),
        }
    }
}
