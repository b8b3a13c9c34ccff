//! What an object's fields refer to.

use crate::kinds::{self, disk, security_group, snapshot};
use crate::model::{Fields, Kind, Link, Object, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// The field takes only a name from the file.
    Declared,
    /// It takes `{ id = "..." }` too.
    Preferred,
    /// It tells what the object was made from, which may go at any time and so is not worth declaring.
    Origin,
}

pub fn of(object: &Object) -> Vec<(Kind, &str, Need)> {
    let mut found = Vec::new();
    gather(&object.fields, &mut found);
    let need = |kind: Kind| match kind.name {
        "route_table" | "service_account" => Need::Preferred,
        _ if object.kind == disk::KIND || object.kind == snapshot::KIND => Need::Origin,
        _ => Need::Declared,
    };
    found.into_iter().map(|(kind, id)| (kind, id, need(kind))).collect()
}

fn gather<'a>(fields: &'a Fields, found: &mut Vec<(Kind, &'a str)>) {
    for (field, value) in fields.iter() {
        let members = if let Value::Set(members) = value { members.iter().collect() } else { vec![value] };
        for member in members {
            match member {
                Value::Link(Link::Id(id)) => found.extend(target(field).map(|kind| (kind, id.as_str()))),
                Value::Record(fields) => gather(fields, found),
                _ => {}
            }
        }
    }
}

/// A field that refers to a kind is named for it.
fn target(field: &str) -> Option<Kind> {
    match field.rsplit('.').next()? {
        _ if field == "boot_disk" || field.starts_with("disks.") => Some(disk::KIND),
        "group" => Some(security_group::KIND),
        name => kinds::by_name(name).or_else(|| kinds::by_name(name.strip_suffix('s')?)).map(|it| it.kind),
    }
}
