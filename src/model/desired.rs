//! What a stack file asks for, after validation.

use std::any::Any;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::guest::Guests;
use super::{
    ChangeMode, Facts, FieldChange, Fields, Formula, Identity, Key, Kind, Labels, Object, Output, Usage, Value,
};

/// The name under which a zone is shown and compared.
pub const ZONE: &str = "zone";
/// The field that says whether something that can be stopped is running.
pub const STATE: &str = "state";
pub const RUNNING: &str = "running";
pub const STOPPED: &str = "stopped";
pub const NAME: &str = "name";
pub const DESCRIPTION: &str = "description";
pub const PROTECT: &str = "protect";
/// What the field of a label starts with.
pub const LABELS: &str = "labels.";

/// The settings that are particular to a kind. Only that kind's own files look behind this trait.
pub trait Spec: Any + fmt::Debug + Send + Sync {
    fn fields(&self) -> Fields;

    /// Inputs that the cloud never gives back, to be recorded in labels. Never a secret.
    fn inputs(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// The facts that an object made from it will have.
    fn facts(&self) -> Facts {
        Facts::new()
    }

    /// What an object made from it takes of the cloud. It is given its own fields, which are dear to make again.
    fn usage(&self, _fields: &Fields) -> Usage {
        Usage::default()
    }

    /// The settings that decide its usage, and for which a default stands in while they are pending.
    fn sizing_fields(&self) -> &'static [&'static str] {
        &[]
    }

    /// What one create can make of it, where that is less. It can refer only to what `is_there`.
    fn at_first(&self, _is_there: &dyn Fn(&Key) -> bool) -> Option<Arc<dyn Spec>> {
        None
    }

    /// Whether the cloud chooses this fact anew when a live object undergoes these changes.
    fn loses(&self, _fact: &str, _changes: &[FieldChange], _stops: bool) -> bool {
        false
    }

    /// What a person should know before agreeing. `effect` is what the object as a whole goes through.
    fn remarks(&self, _key: &Key, _live: &Object, _changes: &[FieldChange], _effect: ChangeMode) -> Vec<String> {
        Vec::new()
    }

    /// The field that cannot change from `live` in place, with these users in it.
    fn outgrows(&self, _live: &Fields, _users: &[&Object]) -> Option<&'static str> {
        None
    }

    /// Why it cannot stand beside a live object that uses something that it uses.
    fn clash(&self, _kind: Kind, _other: &Fields) -> Option<String> {
        None
    }

    /// Texts and links, of which an object that clashes with it has at least one as a field. Without them, a plan compares it
    /// with every neighbour.
    fn contested(&self) -> Option<Vec<Value>> {
        None
    }

    /// Why its own live object keeps, in one place, what is wanted in another.
    fn clash_within(&self, _own: &Fields) -> Option<String> {
        None
    }

    /// Why it cannot be created in `host`, a live object that it uses.
    fn misfit(&self, _host: &Key, _fields: &Fields) -> Option<String> {
        None
    }
}

impl dyn Spec {
    pub fn downcast<T: Spec>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Zone {
    Named(String),
    /// That of another resource, which for an `existing` one only the cloud can tell.
    Of(Key),
    /// The cloud's choice.
    Any,
}

/// Two resources that must have one value in a field, such as an instance and its disk in `zone`.
#[derive(Clone, Debug)]
pub struct Agreement {
    pub field: &'static str,
    pub between: [Key; 2],
}

/// A resource that the stack owns.
#[derive(Clone, Debug)]
pub struct Resource {
    pub key: Key,
    pub name: String,
    /// The file gives its `name`. Otherwise an adopted object that has none may stay so.
    pub is_named: bool,
    pub description: String,
    pub labels: Labels,
    /// Its create can carry the mark of ownership, but not these labels.
    pub labels_follow: bool,
    pub protect: bool,
    pub zone: Option<Zone>,
    pub spec: Arc<dyn Spec>,
    /// Resources that its fields refer to, or that its expressions name.
    pub uses: Vec<Key>,
    /// Those of `uses` that its expressions name.
    pub reads: Vec<Key>,
    /// There is one wherever it `reads`.
    pub formula: Option<Arc<dyn Formula<Resource>>>,
    /// The settings that wait for the cloud, as a plan shows them. While there are any, `spec` is not whole.
    pub pending: Fields,
    /// Resources that merely come first.
    pub depends_on: Vec<Key>,
    pub agreements: Vec<Agreement>,
    /// The key that its object may still be labelled with.
    pub renamed_from: Option<Key>,
    /// A resource that is replaced whenever this one is.
    pub replaces_along: Option<Key>,
}

impl Resource {
    /// Whether a cloud that keeps names unique would let only one of the two exist.
    pub fn is_namesake_of(&self, object: &Object) -> bool {
        if self.key.kind.is_part() { object.key().as_ref() == Some(&self.key) } else { object.name == self.name }
    }

    /// What one create can make of it, where that is less.
    pub fn at_first(&self) -> Option<Self> {
        let spec = self.spec.at_first(&|key| self.uses.contains(key));
        let has_labels = !self.labels.is_empty() || self.pending.iter().any(|(field, _)| field.starts_with(LABELS));
        if !(self.labels_follow && has_labels) {
            return Some(Self { spec: spec?, ..self.clone() });
        }
        let mut first = Self { spec: spec.unwrap_or_else(|| Arc::clone(&self.spec)), ..self.clone() };
        // Another run may have set them by the time that the create is judged.
        for key in std::mem::take(&mut first.labels).into_keys() {
            first.pending.set(&format!("{LABELS}{key}"), Value::Unknown);
        }
        Some(first)
    }

    /// `live` is that of an object made from the same settings.
    pub fn usage(&self, live: Option<&Usage>) -> Usage {
        let usage = live.into_iter().fold(self.spec.usage(&self.spec.fields()), Usage::completed_by);
        let is_pending = self.spec.sizing_fields().iter().any(|field| self.pending.get(field).is_some());
        if is_pending { usage.of_unknown_size() } else { usage }
    }

    pub fn is_to_be_stopped(&self) -> bool {
        self.spec.fields().text(STATE) == Some(STOPPED)
    }

    /// Its zone, once that is known. The planner names every zone before it plans a create.
    pub fn zone_name(&self) -> Option<&str> {
        match &self.zone {
            Some(Zone::Named(name)) => Some(name),
            Some(Zone::Of(_) | Zone::Any) | None => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Selector {
    Id(String),
    Name(String),
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "id {id}"),
            Self::Name(name) => write!(f, "name \"{name}\""),
        }
    }
}

/// Someone else's object that the stack refers to.
#[derive(Clone, Debug)]
pub struct Existing {
    pub key: Key,
    pub selector: Selector,
}

#[derive(Clone, Debug)]
pub struct Stack {
    pub identity: Identity,
    /// How long after an apply it may be reaped.
    pub ttl: Option<Duration>,
    /// Each comes after all that it uses or depends on, but for references that can be filled in afterwards.
    pub resources: Vec<Resource>,
    pub existing: Vec<Existing>,
    pub outputs: Vec<Output>,
    pub guests: Guests,
    /// Those that are to be replaced although nothing forces it.
    pub to_replace: Vec<Key>,
    /// Those that the driver has found it must replace, for a reason that their fields do not tell.
    pub outgrown: Vec<(Key, String)>,
    /// A digest of the file, the files that it names, and its variables but for the secret ones.
    pub sources: [u8; 32],
}

impl Stack {
    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.existing.iter().map(|existing| &existing.key).chain(self.resources.iter().map(|resource| &resource.key))
    }
}
