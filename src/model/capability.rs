use super::{Kind, Value, fits_pattern};

/// What it takes to change a field of a live object, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeMode {
    InPlace,
    Restart,
    Replace,
}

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
    /// The kind whose objects must be listed to find these.
    pub parent: Option<Kind>,
    /// Fields that no other list names change in place. `*` stands for any one part of a dotted name.
    pub replace_fields: &'static [&'static str],
    pub restart_fields: &'static [&'static str],
    /// Fields that grow in place, and shrink only by replacement.
    pub grow_only_fields: &'static [&'static str],
    /// Those that the driver can change on a live object.
    pub amendable_fields: &'static [&'static str],
}

impl Capability {
    pub const fn of(kind: Kind) -> Self {
        Self {
            kind,
            unique_names: false,
            shows_progress: false,
            needs_full_read: false,
            parent: None,
            replace_fields: &[],
            restart_fields: &[],
            grow_only_fields: &[],
            amendable_fields: &[],
        }
    }

    pub fn find(capabilities: &[Self], kind: Kind) -> Self {
        capabilities.iter().copied().find(|capability| capability.kind == kind).unwrap_or(Self::of(kind))
    }

    pub fn change_mode(&self, field: &str, old: Option<&Value>, new: Option<&Value>) -> ChangeMode {
        let is_in = |patterns: &[&str]| patterns.iter().any(|pattern| fits_pattern(pattern, field));
        if is_in(self.replace_fields) || (is_in(self.grow_only_fields) && new < old) {
            ChangeMode::Replace
        } else if is_in(self.restart_fields) {
            ChangeMode::Restart
        } else {
            ChangeMode::InPlace
        }
    }
}
