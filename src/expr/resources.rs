//! Resources as an expression sees them: `instance`, `instance.worker`, `instance.worker[0].private_ip`.

use std::fmt;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr};
use sha2::{Digest, Sha256};

use super::problem::Miss;
use super::scope::Scope;
use super::{Sight, convert, tags};
use crate::model::{Attribute, Found, Key, Kind, Names, Roster, Shape, Spread, fits_pattern};

pub struct OfKind {
    pub scope: Arc<Scope>,
    pub kind: Kind,
}

/// The members of a repeated table, as a list.
struct Members {
    scope: Arc<Scope>,
    table: Key,
}

/// A resource, or what lies under `path` in it.
struct Within {
    scope: Arc<Scope>,
    key: Key,
    path: String,
}

/// Not defined, and neither is any attribute of it, so that `default` can stand in for one.
struct SwitchedOff {
    scope: Arc<Scope>,
    key: Key,
}

macro_rules! unprintable {
    ($($view:ty: $($word:ident).+;)*) => {$(
        impl fmt::Debug for $view {
            fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.scope.refuse_to_print(&self.$($word).+)
            }
        }
    )*};
}

unprintable! {
    OfKind: kind.name;
    Members: table.name;
    Within: key.name;
    SwitchedOff: key.name;
}

pub fn is_switched_off(value: &Value) -> bool {
    value.downcast_object_ref::<SwitchedOff>().is_some()
}

/// `instance.web-1.id` is a subtraction.
pub fn explain_hyphen(source: &str, roster: &Roster) -> Option<Miss> {
    roster.kinds.values().find_map(|Names { kind, .. }| {
        let written = tags::places_of(kind.name, source).filter_map(|place| source[place.end..].strip_prefix('.'));
        let mut names =
            written.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).next());
        let name = names.find(|name| name.contains('-') && !matches!(roster.find(&kind.key(*name)), Found::Nothing))?;
        Some(Miss::new(
            name,
            format!("the `-` in {kind}.{name} is taken for a minus"),
            format!("write `{kind}['{name}']`"),
        ))
    })
}

fn view(scope: &Arc<Scope>, key: Key) -> Value {
    Value::from_object(Within { scope: Arc::clone(scope), key, path: String::new() })
}

fn depend_on(scope: &Scope, key: &Key) {
    let mut trace = scope.trace();
    trace.reads.insert(key.clone());
    trace.is_pending |= matches!(scope.sight, Sight::Names(_));
}

impl Object for OfKind {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, word: &Value) -> Option<Value> {
        let (scope, roster, word) = (&self.scope, self.scope.roster()?, &word.to_string());
        let key = self.kind.key(word);
        match roster.find(&key) {
            Found::One => {
                depend_on(scope, &key);
                Some(view(scope, key))
            }
            Found::Table(Spread::Repeated(_)) => {
                Some(Value::from_object(Members { scope: Arc::clone(scope), table: key }))
            }
            Found::Table(Spread::SwitchedOff) => {
                Some(Value::from_object(SwitchedOff { scope: Arc::clone(scope), key }))
            }
            Found::Table(Spread::Unknowable) => {
                scope.trace().is_spoilt = true;
                None
            }
            Found::Nothing => {
                let names = roster.kinds.get(self.kind.name)?;
                let all = names.tables.keys().chain(names.members.keys()).map(String::as_str);
                scope.miss(Miss::among(
                    word,
                    format!("the file declares no {key}"),
                    all,
                    "declare it, or check the spelling",
                ))
            }
        }
    }
}

impl Members {
    fn names(&self) -> &[String] {
        match self.scope.roster().map(|roster| roster.find(&self.table)) {
            Some(Found::Table(Spread::Repeated(names))) => names,
            _ => &[],
        }
    }
}

impl Object for Members {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Iterable
    }

    /// A member is depended on only once something other than its `key` is read, so a table can list its own.
    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let this = Arc::clone(self);
        let member = move |at: usize| view(&this.scope, this.table.kind.key(&this.names()[at]));
        Enumerator::RevIter(Box::new((0..self.names().len()).map(member)))
    }

    /// By key, and never by position, which would shift when a member goes.
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let Key { kind, name: table } = &self.table;
        let member = kind.key(format!("{table}-{key}"));
        if self.scope.roster()?.member(&member).is_some_and(|member| member.key.is_some()) {
            depend_on(&self.scope, &member);
            return Some(view(&self.scope, member));
        }
        let message = format!("{} is repeated, and has no member `{key}`", self.table);
        let fix = format!("choose one by its key, as `{}[KEY]`, or loop over them", self.table);
        self.scope.mistake(Miss::new(&key.to_string(), message, fix))
    }
}

impl Object for SwitchedOff {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        false
    }

    fn get_value(self: &Arc<Self>, _: &Value) -> Option<Value> {
        let fix = "name it only under the same condition, or add `| default(...)`";
        self.scope.miss(Miss::new(&self.key.name, format!("{} is switched off by its `when`", self.key), fix))
    }
}

impl Object for Within {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, word: &Value) -> Option<Value> {
        let Self { scope, key, .. } = &**self;
        let (roster, word) = (scope.roster()?, word.to_string());
        let path = format!("{}{word}", self.path);
        if let Some(own) = roster.member(key).and_then(|member| member.key.as_ref()).filter(|_| path == "key") {
            return Some(convert::from_json(own));
        }
        depend_on(scope, key);
        let attributes = &roster.kinds.get(key.kind.name)?.attributes;
        if let Some(attribute) = attributes.iter().find(|attribute| fits_pattern(attribute.name, &path)) {
            return self.read(attribute, &path, &word);
        }
        let starts = |attribute: &Attribute| attribute.name.match_indices('.').map(|(at, _)| &attribute.name[..at]);
        if attributes.iter().flat_map(starts).any(|start| fits_pattern(start, &path)) {
            return Some(Value::from_object(Self { scope: Arc::clone(scope), key: key.clone(), path: path + "." }));
        }
        let names = attributes.iter().map(|attribute| attribute.name);
        let all = format!("it has {}", names.clone().collect::<Vec<_>>().join(", ").replace(".*", "[...]"));
        scope.mistake(Miss::among(&word, format!("{key} has no attribute `{path}`"), names, &all))
    }
}

impl Within {
    fn read(&self, attribute: &Attribute, path: &str, word: &str) -> Option<Value> {
        let Self { scope, key, .. } = self;
        let facts = match &scope.sight {
            Sight::Facts(_, knowledge) | Sight::Samples(_, knowledge) => knowledge.get(key),
            Sight::Blind(_) | Sight::Names(_) => None,
        };
        match facts.map(|facts| facts.get(attribute.fact.unwrap_or(path)).or(facts.get(attribute.name))) {
            Some(Some(Some(value))) => Some(value.as_str().into()),
            Some(None) => {
                let fix = "give it one, or say what stands in for it with `| default(...)`";
                scope.miss(Miss { is_of_a_fact: true, ..Miss::new(word, format!("{key} has no `{path}`"), fix) })
            }
            Some(Some(None)) | None => {
                scope.trace().is_pending |= !matches!(scope.sight, Sight::Samples(..));
                Some(sample(attribute.shape, key, path).into())
            }
        }
    }
}

/// Differs between resources, as real values do. A range is as wide as any subnet, so that every division of it works.
fn sample(shape: Shape, key: &Key, path: &str) -> String {
    let digest = Sha256::digest(format!("{key}.{path}"));
    let (a, b, c) = (digest[0], digest[1], digest[2]);
    match shape {
        Shape::Word => format!("sample{a:02x}{b:02x}{c:02x}"),
        Shape::Digits => format!("1{a:03}"),
        Shape::Zone => "ru-central1-a".to_owned(),
        Shape::Address => format!("10.{a}.{b}.{c}"),
        Shape::Range => format!("10.{a}.0.0/16"),
        Shape::Host => format!("sample{a:02x}{b:02x}{c:02x}.example"),
        Shape::Domain => format!("sample{a:02x}{b:02x}{c:02x}.example."),
    }
}
