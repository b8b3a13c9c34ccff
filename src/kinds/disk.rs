use std::sync::Arc;

use super::{Definition, Draft, catalog, grammar};
use crate::model::{Fields, Kind, Spec, Value};
use crate::source::{Item, Table};

pub const KIND: Kind = Kind { name: "disk", service: "compute", holds_data: true };
pub const DEFINITION: Definition = Definition { kind: KIND, read, check: None };

pub const IMAGE_FAMILY: &str = "image_family";

const DEFAULT_TYPE: &str = "network-hdd";
const TYPES_IN_BLOCKS: [&str; 2] = ["network-ssd-nonreplicated", "network-ssd-io-m3"];
const TYPES: &[&str] = &[DEFAULT_TYPE, "network-ssd", TYPES_IN_BLOCKS[0], TYPES_IN_BLOCKS[1]];
const BLOCK_GIB: u64 = 93;
const LARGEST_GIB: u64 = 8192;

#[derive(Debug)]
pub struct Disk {
    pub disk_type: String,
    /// In bytes. `None` takes the image's size.
    pub size: Option<u64>,
    /// `None` for an empty disk.
    pub image: Option<Image>,
}

/// A file gives one of the two. A live disk tells its id, and its family if earmark recorded it.
#[derive(Debug)]
pub struct Image {
    pub family: Option<String>,
    pub id: Option<String>,
}

impl Spec for Disk {
    fn fields(&self) -> Fields {
        let fields = Fields::default()
            .with("type", self.disk_type.as_str())
            .with_or_unknown("size_gib", self.size.map(Value::Size))
            .with("empty", self.image.is_none());
        let image = self.image.as_ref();
        fields
            .with_or_unknown(IMAGE_FAMILY, image.and_then(|image| image.family.clone()))
            .with_or_unknown("image_id", image.and_then(|image| image.id.clone()))
    }

    fn inputs(&self) -> Vec<(&'static str, String)> {
        self.image.iter().filter_map(|image| Some((IMAGE_FAMILY, image.family.clone()?))).collect()
    }
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
    draft.read_zone(table);
    let image = table.either(&[IMAGE_FAMILY, "image_id"]).map(|item| match item.key {
        IMAGE_FAMILY => Image { family: read_family(item), id: None },
        _ => Image { family: None, id: grammar::cloud_id(item) },
    });
    let disk_type = table.get("type").and_then(|item| catalog::read_open_choice(item, TYPES));
    let disk_type = disk_type.unwrap_or_else(|| DEFAULT_TYPE.to_owned());
    let in_blocks = TYPES_IN_BLOCKS.contains(&disk_type.as_str());
    let size = match (&image, in_blocks) {
        (_, true) => table.require("size_gib", "93"),
        (None, false) => table.require("size_gib", "20"),
        (Some(_), false) => table.get("size_gib"),
    };
    let size = size.and_then(|item| read_size(item, in_blocks));
    refuse_auto_delete(table);
    table.suggest_for(IMAGE_FAMILY, &["image", "family"]);
    Arc::new(Disk { disk_type, size, image })
}

pub(super) fn refuse_auto_delete(table: &mut Table<'_>) {
    table.refuse(
        "auto_delete",
        "earmark has no `auto_delete`",
        "remove it: every disk is an object of its own, deleted with the stack unless it has `protect = true`",
    );
}

fn read_family(item: Item<'_>) -> Option<String> {
    let family = item.keyword()?;
    if grammar::is_word(&family, "-", grammar::LONGEST_NAME) {
        return Some(family);
    }
    item.reject(format!("\"{family}\" cannot be an image family"), "write it like \"ubuntu-2404-lts\"")
}

fn read_size(item: Item<'_>, in_blocks: bool) -> Option<u64> {
    let gib = item.positive_integer()?;
    if gib > LARGEST_GIB {
        item.reject(format!("a disk cannot be {gib} GiB"), format!("use {LARGEST_GIB} at most"))
    } else if in_blocks && gib % BLOCK_GIB != 0 {
        let message = format!("this type of disk comes in multiples of {BLOCK_GIB} GiB");
        item.reject(message, format!("did you mean `{}`?", gib.next_multiple_of(BLOCK_GIB)))
    } else {
        Some(gib << 30)
    }
}
