//! The edits that are alike for every kind: labels, name, description, start and stop.

use super::codec::{Codec, Request, join, pairs, unsendable};
use crate::driver::{Amendment, CloudError, Edit};
use crate::model::{DESCRIPTION, FieldChange, LabelChanges, NAME, Object, Value, mark};

/// Nothing says that `update --labels` takes an empty map, so this stays where no other label would.
const LAST_LABEL: &str = "earmark-released=true";

impl Codec {
    pub fn encode_edit(&self, object: &Object, edit: &Edit<'_>) -> Result<Request, CloudError> {
        let request = |verb| Request::about(self, verb, object);
        match edit {
            Edit::Start => Ok(request("start")),
            Edit::Stop => Ok(request("stop")),
            Edit::Labels(changes) => Ok(self.relabel(object, changes)),
            Edit::Amend(amendment) => match [NAME, DESCRIPTION].map(|field| amendment.of(field).map(new_word)) {
                [None, None] => (self.amend)(object, amendment)?.ok_or_else(|| amendment.unchangeable()),
                [name, description] => {
                    Ok(request("update").flag_some("--new-name", name).flag_some("--description", description))
                }
            },
        }
    }

    /// One call, so that no kill can part a label from its record.
    fn relabel(&self, object: &Object, changes: &LabelChanges) -> Request {
        let after = mark::changed(&object.labels, changes);
        let removed: Vec<_> = object.labels.keys().filter(|key| !after.contains_key(*key)).collect();
        let mut added = after.clone();
        added.retain(|key, value| object.labels.get(key) != Some(value));
        let (verb, labels) = match self.has_label_verbs {
            true if removed.is_empty() => ("add-labels", pairs(&added)),
            true if added.is_empty() => ("remove-labels", join(removed)),
            // It replaces the whole map, so it gets all that should stay.
            _ => ("update", if after.is_empty() { LAST_LABEL.to_owned() } else { pairs(&after) }),
        };
        Request::about(self, verb, object).flag("--labels", labels)
    }
}

/// Empty where the field is unset.
pub fn new_word(change: &FieldChange) -> &str {
    change.new.as_ref().and_then(Value::word).unwrap_or_default()
}

impl Amendment<'_> {
    pub(super) fn object(&self, id: &str) -> Result<&Object, CloudError> {
        self.related.iter().find(|object| object.id == id).ok_or_else(|| unsendable(format!("{id} was not read")))
    }

    pub(super) fn unchangeable(&self) -> CloudError {
        unsendable(format!("`yc` has no command that changes {}", join(self.changes.iter().map(|it| &it.field))))
    }
}
