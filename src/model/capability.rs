use super::{ChangeMode, FieldChange, Kind, Object, Value, fits_pattern};

/// How one cloud treats one kind, as data.
#[derive(Clone, Copy, Debug)]
pub struct Capability {
    pub kind: Kind,
    /// The cloud is known to refuse a second object of one name.
    pub unique_names: bool,
    /// Its status shows when it is being created or deleted.
    pub shows_progress: bool,
    /// Some fields come only from a read by id, not from a listing or a create's reply.
    pub needs_full_read: bool,
    /// Roughly what a create or a delete takes. It only decides which step goes first.
    pub typical_seconds: u64,
    /// The kind whose objects must be listed to find these.
    pub parent: Option<Kind>,
    /// Fields that no other list names change in place. `*` stands for any one part of a dotted name.
    pub replace_fields: &'static [&'static str],
    pub restart_fields: &'static [&'static str],
    /// Fields that grow in place, and shrink only by replacement.
    pub grow_only_fields: &'static [&'static str],
    /// Fields from which a reference can be taken out for a while.
    pub detachable_fields: &'static [&'static str],
    /// Those of them without which the object is open to attack, so that it must be stopped meanwhile.
    pub guarding_fields: &'static [&'static str],
    /// Fields whose old value goes by one call and whose new one comes by another, which a late first call would undo.
    pub two_call_fields: &'static [&'static str],
}

impl Capability {
    pub const BRIEF_SECONDS: u64 = 3;

    pub const fn of(kind: Kind) -> Self {
        Self {
            kind,
            unique_names: false,
            shows_progress: false,
            needs_full_read: false,
            typical_seconds: Self::BRIEF_SECONDS,
            parent: None,
            replace_fields: &[],
            restart_fields: &[],
            grow_only_fields: &[],
            detachable_fields: &[],
            guarding_fields: &[],
            two_call_fields: &[],
        }
    }

    pub fn find(capabilities: &[Self], kind: Kind) -> Self {
        capabilities.iter().copied().find(|capability| capability.kind == kind).unwrap_or(Self::of(kind))
    }

    pub fn change_mode(&self, field: &str, old: Option<&Value>, new: Option<&Value>) -> ChangeMode {
        if is_in(self.replace_fields, field) || (is_in(self.grow_only_fields, field) && new < old) {
            ChangeMode::Replace
        } else if is_in(self.restart_fields, field) {
            ChangeMode::Restart
        } else {
            ChangeMode::InPlace
        }
    }

    /// The changes by which an object lets go of these ids. Where it cannot, one of them takes a replacement.
    pub fn detachment(&self, object: &Object, ids: &[&str]) -> Vec<FieldChange> {
        let change = |(field, old): (&str, &Value)| {
            let new = old.without(ids);
            let mode = match &new {
                _ if !self.can_detach(field) => ChangeMode::Replace,
                None if is_in(self.guarding_fields, field) => ChangeMode::Restart,
                _ => ChangeMode::InPlace,
            };
            FieldChange::of(field, Some(old.clone()), new, mode)
        };
        object.fields.iter().filter(|(_, value)| ids.iter().any(|id| value.mentions(id))).map(change).collect()
    }

    pub fn can_detach(&self, field: &str) -> bool {
        is_in(self.detachable_fields, field)
    }

    pub fn restores_a_guard(&self, change: &FieldChange) -> bool {
        is_in(self.guarding_fields, &change.field) && change.old.is_none()
    }

    pub fn takes_two_calls(&self, changes: &[FieldChange]) -> bool {
        let is_set = |value: &Option<Value>| value.as_ref().is_some_and(|it| *it != Value::Bool(false));
        let concerned = || changes.iter().filter(|change| is_in(self.two_call_fields, &change.field));
        concerned().any(|change| is_set(&change.old)) && concerned().any(|change| is_set(&change.new))
    }
}

fn is_in(patterns: &[&str], field: &str) -> bool {
    patterns.iter().any(|pattern| fits_pattern(pattern, field))
}
