//! Reads the table of a resource whose kind is described.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Described, Description, Field, Form};
use crate::kinds::Draft;
use crate::model::{Fields, Link, RUNNING, STATE, STOPPED, Spec, Value};
use crate::source::{Item, Table};

type Paths = BTreeMap<&'static str, PathBuf>;

impl Description {
    pub(in crate::kinds) fn read(&'static self, table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
        draft.waiting.keeps_names = true;
        if self.has_zone {
            draft.read_zone(table);
        }
        let (mut fields, mut paths) = (Fields::default(), Paths::new());
        for field in &self.fields {
            let item =
                if field.is_required { table.require(field.name, field.form.example()) } else { table.get(field.name) };
            let own = match (item, &field.default) {
                (Some(item), _) => read_field(field, item, draft, &mut paths),
                (None, Some(default)) => field.compared_as(default),
                (None, None) => field.is_chosen.then(|| Fields::default().with(field.name, Value::Unknown)),
            };
            fields = fields.followed_by(own.unwrap_or_default());
        }
        if self.can_stop {
            let state = table.get(STATE).and_then(|item| item.known()?.choice(&[RUNNING, STOPPED]));
            fields = fields.with(STATE, state.unwrap_or(RUNNING));
        }
        Arc::new(Described { description: self, fields, paths })
    }
}

fn read_field(field: &Field, item: Item<'_>, draft: &mut Draft<'_>, paths: &mut Paths) -> Option<Fields> {
    let value = match field.form {
        Form::Reference { to, is_exclusive: true } => Link::Resource(draft.refer_alone(item, to)?).into(),
        Form::Reference { to, is_exclusive: false } => Link::Resource(draft.refer(item, to)?).into(),
        Form::References(to) => Value::set(draft.refer_to_each(item, to).into_iter().map(Link::Resource))?,
        Form::Path => {
            let path = draft.read_path(item)?;
            let digest = draft.surroundings.files.digest_of(&path).map_err(|it| item.error(it.to_string(), it.fix()));
            // A driver runs in a directory of its own.
            paths.insert(field.name, std::path::absolute(&path).unwrap_or(path));
            digest.ok()?.into()
        }
        _ => return field.compared_as(&field.read(item)?),
    };
    Some(Fields::default().with(field.name, value))
}
