//! The cloud that the folder belongs to, and its other folders.

use std::time::Duration;

use serde_json::Value as Json;

use super::codec::Request;
use super::paging::List;
use super::{Yandex, reply};
use crate::driver::CloudError;
use crate::kinds::grammar::is_cloud_id;

const FOLDER: [&str; 2] = ["resource-manager", "folder"];

impl Yandex {
    pub(super) fn cloud_of_folder(&self, timeout: Duration) -> Result<String, CloudError> {
        let request = Request::of(FOLDER, "get").flag("--id", &self.folder);
        id_in(&reply::parse(&self.yc.read(&request, &self.folder, timeout)?)?, "cloud_id")
    }

    pub(super) fn folders(&self, timeout: Duration) -> Result<Vec<String>, CloudError> {
        let cloud = self.cloud_of_folder(timeout)?;
        let request = &|| Request::of(FOLDER, "list").flag("--cloud-id", &cloud);
        let (items, gap) = self.list_to_the_end(&List { request, wrapper: None, takes_page_token: false }, timeout);
        gap.map_or_else(|| items.parsed().map(|item| id_in(&item?, "id")).collect(), Err)
    }
}

fn id_in(folder: &Json, field: &str) -> Result<String, CloudError> {
    let id = folder[field].as_str().filter(|id| is_cloud_id(id));
    id.map(str::to_owned).ok_or_else(|| reply::unreadable(format!("a folder has no usable `{field}`")))
}
