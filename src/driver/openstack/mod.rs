//! OpenStack, over its REST APIs.

use std::time::Duration;

use super::{CloudError, FullDriver, Interrupt, Reason, Settings, Trace};
use crate::model::Capability;

/// Those of a cloud that has every service.
pub fn capabilities() -> Vec<Capability> {
    Vec::new()
}

/// Logs in. Without a project's id, takes the project that the credentials name.
pub fn connect(
    _settings: &Settings,
    _project: Option<String>,
    _interrupt: Interrupt,
    _trace: Option<Trace>,
    _timeout: Duration,
) -> Result<Box<dyn FullDriver>, CloudError> {
    Err(CloudError::new(Reason::Tool, "the OpenStack driver is not built in"))
}
