//! The zones and public images that a create names.

use std::time::Duration;

use super::codec::Request;
use super::image::{self, PUBLIC_IMAGES};
use super::{Yandex, reply};
use crate::driver::{CloudError, Prerequisite, Reason};
use crate::kinds::origin::{IMAGE_FAMILY, IMAGE_ID};
use crate::model::{Resource, ZONE};

pub fn of(resource: &Resource) -> Vec<Prerequisite> {
    let fields = resource.spec.fields();
    let named =
        [(ZONE, resource.zone_name()), (IMAGE_FAMILY, fields.text(IMAGE_FAMILY)), (IMAGE_ID, fields.text(IMAGE_ID))];
    named.into_iter().filter_map(|(field, value)| Some(Prerequisite { field, value: value?.to_owned() })).collect()
}

impl Yandex {
    pub(super) fn is_without(&self, Prerequisite { field, value }: &Prerequisite, timeout: Duration) -> bool {
        let is_a_miss =
            |error: CloudError| matches!(error.reason, Reason::NotFound | Reason::Invalid | Reason::WrongScope);
        let read = |request: Request, folder: &str| self.yc.read(&request, folder, timeout);
        match *field {
            IMAGE_FAMILY => read(Request::new(&image::CODEC, "get-latest-from-family").word(value), PUBLIC_IMAGES)
                .is_err_and(is_a_miss),
            IMAGE_ID => {
                read(Request::new(&image::CODEC, "get").flag("--id", value), &self.folder).is_err_and(is_a_miss)
            }
            _ => {
                let zones =
                    read(Request::of(["compute", "zone"], "list"), &self.folder).and_then(|it| reply::parse(&it));
                let ids: Vec<_> =
                    zones.iter().filter_map(|it| it.as_array()).flatten().filter_map(|it| it["id"].as_str()).collect();
                !ids.is_empty() && !ids.contains(&value.as_str())
            }
        }
    }
}
