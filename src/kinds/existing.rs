//! `existing = { ... }`: someone else's object, which is read and never changed.

use super::{Definition, grammar};
use crate::model::Selector;
use crate::source::{Content, Item, Table};

const FORMS: &str = "write `{ name = \"...\" }` or `{ id = \"...\" }`";

pub fn read(definition: &Definition, item: Item<'_>, resource: &Table<'_>) -> Option<Selector> {
    for other in resource.items().filter(|other| other.key != item.key) {
        other.key_error(
            format!("`{}` cannot stand beside `existing`", other.key),
            "remove it: an existing object is read, never changed",
        );
    }
    if !matches!(item.known()?.content(), Content::Table(_)) {
        return item.reject("`existing` takes a table", FORMS);
    }
    let mut table = item.table()?;
    let given = table.either(&["id", "name"]);
    if given.is_none() {
        table.report_missing("name", FORMS);
    }
    table.finish("`existing`");
    let given = given?.known()?;
    match (given.key, given.text()?) {
        // Such an id is the driver's own making, and is only ever compared.
        ("id", id) if definition.kind.is_part() || definition.description().is_some() => {
            Some(Selector::Id(id.to_owned()))
        }
        ("id", _) => grammar::cloud_id(given).map(Selector::Id),
        (_, "") => given.reject("the name is empty", "give the object's name, or its `id`"),
        (_, name) => Some(Selector::Name(name.to_owned())),
    }
}
