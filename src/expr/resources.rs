//! Resources as an expression sees them: `instance`, `instance.worker`, `instance.worker[0].private_ip`.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr};

use super::problem::Miss;
use super::scope::{Scope, opaque};
use super::{Sight, convert};
use crate::model::{Attribute, Found, Key, Kind, Shape, Spread, fits_pattern};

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

opaque!(OfKind, Members, Within);

/// To name a resource is to depend on it.
fn name(scope: &Arc<Scope>, key: Key) -> Value {
    let mut trace = scope.trace();
    trace.reads.insert(key.clone());
    trace.is_pending |= matches!(scope.sight, Sight::Names(_));
    Value::from_object(Within { scope: Arc::clone(scope), key, path: String::new() })
}

impl Object for OfKind {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, word: &Value) -> Option<Value> {
        let (scope, roster, word) = (&self.scope, self.scope.roster()?, &word.to_string());
        let key = self.kind.key(word);
        match roster.find(&key) {
            Found::One => Some(name(scope, key)),
            Found::Table(Spread::Repeated(_)) => {
                Some(Value::from_object(Members { scope: Arc::clone(scope), table: key }))
            }
            Found::Table(Spread::SwitchedOff) => scope.miss(Miss::new(
                word,
                format!("{key} is switched off by its `when`"),
                format!("name it only under the same condition, or where `{key} is defined`"),
            )),
            Found::Table(Spread::Unknowable) => {
                scope.trace().is_spoilt = true;
                None
            }
            Found::Nothing => {
                let names = roster.kinds.get(self.kind.name)?;
                let all = names.tables.keys().chain(names.members.keys()).map(String::as_str);
                let message = format!("the file declares no {key}");
                scope.miss(match all.clone().find(|name| name.starts_with(&format!("{word}-"))) {
                    Some(meant) => Miss::new(word, message, format!("did you mean `{}['{meant}']`?", self.kind)),
                    None => Miss::among(word, message, all, "declare it, or check the spelling"),
                })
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
        ObjectRepr::Seq
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.names().len())
    }

    fn get_value(self: &Arc<Self>, index: &Value) -> Option<Value> {
        let Key { kind, name: table } = &self.table;
        if let Some(member) = index.as_usize().filter(|_| index.is_integer()).and_then(|at| self.names().get(at)) {
            return Some(name(&self.scope, kind.key(member)));
        }
        self.scope.miss(Miss::new(
            table,
            format!("{} is repeated, and is a list of {} here", self.table, self.names().len()),
            format!("choose a member, as `{}[0]` or `{kind}['{table}-KEY']`, or loop over them", self.table),
        ))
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
        match facts.map(|facts| facts.get(attribute.fact.unwrap_or(path))) {
            Some(Some(Some(value))) => Some(value.as_str().into()),
            Some(None) => scope.miss(Miss::new(
                word,
                format!("{key} has no `{path}`"),
                "give it one, or say what stands in for it with `| default(...)`",
            )),
            Some(Some(None)) | None => {
                scope.trace().is_pending |= !matches!(scope.sight, Sight::Samples(..));
                Some(sample(attribute.shape, key, path).into())
            }
        }
    }
}

/// Differs between resources, as real values do. A range is as wide as any subnet, so that every division of it works.
fn sample(shape: Shape, key: &Key, path: &str) -> String {
    let mut hasher = DefaultHasher::new();
    (key, path).hash(&mut hasher);
    let [a, b, c, ..] = hasher.finish().to_le_bytes();
    match shape {
        Shape::Word => format!("sample{a:02x}{b:02x}{c:02x}"),
        Shape::Zone => "ru-central1-a".to_owned(),
        Shape::Address => format!("10.{a}.{b}.{c}"),
        Shape::Range => format!("10.{a}.0.0/16"),
        Shape::Host => format!("sample{a:02x}{b:02x}{c:02x}.example"),
        Shape::Domain => format!("sample{a:02x}{b:02x}{c:02x}.example."),
    }
}
