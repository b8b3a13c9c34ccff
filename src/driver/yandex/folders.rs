//! The folders of the cloud that this one belongs to.

use std::time::Duration;

use serde::Deserialize;

use super::codec::Request;
use super::paging::List;
use super::{Yandex, reply};
use crate::driver::CloudError;
use crate::kinds::grammar::is_cloud_id;

const FOLDER: [&str; 2] = ["resource-manager", "folder"];

#[derive(Deserialize)]
struct Wire {
    id: String,
    cloud_id: String,
}

impl Yandex {
    pub(super) fn folders(&self, timeout: Duration) -> Result<Vec<String>, CloudError> {
        let usable =
            |id: String| is_cloud_id(&id).then_some(id).ok_or_else(|| reply::unreadable("it has no usable id"));
        let own = self.yc.read(&Request::of(FOLDER, "get").flag("--id", &self.folder), &self.folder, timeout)?;
        let cloud = usable(reply::read::<Wire>(&reply::parse(&own)?)?.cloud_id)?;
        let request = &|| Request::of(FOLDER, "list").flag("--cloud-id", &cloud);
        let (items, gap) = self.list_to_the_end(&List { request, wrapper: None, takes_page_token: false }, timeout);
        gap.map_or_else(|| items.parsed().map(|item| usable(reply::read::<Wire>(&item?)?.id)).collect(), Err)
    }
}
