use super::{Fields, Value};

/// What it takes to change a field of a live object, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeMode {
    InPlace,
    Restart,
    Replace,
}

#[derive(Clone, Debug)]
pub struct FieldChange {
    pub field: String,
    pub old: Option<Value>,
    pub new: Option<Value>,
    /// `None` in a create.
    pub mode: Option<ChangeMode>,
}

impl FieldChange {
    pub fn of(field: &str, old: Option<Value>, new: Option<Value>, mode: ChangeMode) -> Self {
        Self { field: field.to_owned(), old, new, mode: Some(mode) }
    }

    pub fn find<'a>(changes: &'a [Self], field: &str) -> Option<&'a Self> {
        changes.iter().find(|change| change.field == field)
    }

    pub fn takes(&self, mode: ChangeMode) -> bool {
        self.mode == Some(mode)
    }

    /// The members that a set gains.
    pub fn added(&self) -> impl Iterator<Item = &Value> {
        Value::members(self.new.as_ref()).filter(|it| !Value::members(self.old.as_ref()).any(|old| old == *it))
    }

    pub fn removed(&self) -> impl Iterator<Item = &Value> {
        Value::members(self.old.as_ref()).filter(|it| !Value::members(self.new.as_ref()).any(|new| new == *it))
    }
}

impl Fields {
    #[must_use]
    pub fn after(&self, changes: &[FieldChange]) -> Self {
        let mut fields = self.clone();
        for FieldChange { field, new, .. } in changes {
            match new {
                Some(value) => fields.set(field, value.clone()),
                None => fields.remove(field),
            }
        }
        fields
    }
}
