//! Reads a resource again once more is known of those that its expressions name, with every check that it had at first.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value as Json;

use super::expand::{Expander, Reading};
use super::header::Defaults;
use crate::expr::{Engine, Sight};
use crate::kinds::{self, Body, Declaration, Definition, Surroundings};
use crate::model::{Facts, Flaw, Formula, Identity, Key, Knowledge, Resource, Roster};
use crate::source::{Diagnostic, Diagnostics, Entry, Files, Item, Severity};

/// All of a file that outlives its first reading.
pub struct Context {
    pub engine: Arc<Engine>,
    pub path: PathBuf,
    pub text: String,
    pub files: Files,
    pub roster: Arc<Roster>,
    pub identity: Identity,
    pub defaults: Defaults,
}

impl Context {
    pub fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The member `key` of the table in `item`, then what is written inside it.
    pub fn declare(
        &self,
        definition: &Definition,
        key: &Key,
        item: Item<'_>,
        expander: Expander<'_>,
    ) -> Vec<Declaration> {
        let surroundings = Surroundings {
            identity: &self.identity,
            labels: &self.defaults.labels,
            zone: self.defaults.zone.as_ref().map(Option::as_deref),
            dialect: &self.defaults.dialect,
            directory: self.directory(),
            files: &self.files,
            roster: &self.roster,
            expressions: &expander,
        };
        kinds::declare(definition, item.rewritten(&key.name, &expander.resource(item.node)), &surroundings)
    }

    /// The first error, with its place in words.
    pub fn flaw(&self, diagnostics: Diagnostics) -> Option<Flaw> {
        let first = diagnostics.into_file_order().into_iter().find(|it| it.severity == Severity::Error)?;
        let (path, line) = match &first.elsewhere {
            Some(place) => (&place.path, place.line),
            None => (&self.path, self.text.bytes().take(first.start()?).filter(|byte| *byte == b'\n').count() + 1),
        };
        Some(Flaw { message: format!("{} ({}, line {line})", first.message, path.display()), fix: first.fix })
    }
}

pub struct Recipe {
    context: Arc<Context>,
    table: Arc<Entry>,
    /// The member of the table, which is the resource itself unless that is written inside it.
    member: Key,
    each: Option<Json>,
    key: Key,
    reads: Vec<Key>,
    uses: Vec<Key>,
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the table of {}", self.member)
    }
}

impl Recipe {
    pub fn new(context: &Arc<Context>, table: Arc<Entry>, member: Key, each: Option<Json>, first: &Resource) -> Self {
        let (key, reads, uses) = (first.key.clone(), first.reads.clone(), first.uses.clone());
        Self { context: Arc::clone(context), table, member, each, key, reads, uses }
    }

    fn read(&self, sight: &Sight, reading: &Reading<'_>) -> Option<Resource> {
        let definition = self.context.defaults.dialect.definition(self.member.kind)?;
        let item = Item::of(&self.table, reading.diagnostics);
        let expander = Expander { reading, sight, each: self.each.as_ref() };
        let declared = self.context.declare(definition, &self.member, item, expander);
        match declared.into_iter().find(|declaration| declaration.key == self.key)?.body {
            Body::Owned(resource) => Some(*resource),
            Body::Existing(_) | Body::Invalid => None,
        }
    }

    fn knowledge(&self, facts_of: &dyn Fn(&Key) -> Option<Facts>) -> Arc<Knowledge> {
        Arc::new(self.reads.iter().filter_map(|key| Some((key.clone(), facts_of(key)?))).collect())
    }
}

impl Formula<Resource> for Recipe {
    fn evaluate(&self, facts_of: &dyn Fn(&Key) -> Option<Facts>) -> Result<Resource, Flaw> {
        let (context, diagnostics) = (&self.context, Diagnostics::default());
        let sight = Sight::Facts(Arc::clone(&context.roster), self.knowledge(facts_of));
        let resource = self.read(&sight, &Reading::new(&context.engine, &context.text, &diagnostics));
        if let Some(flaw) = context.flaw(diagnostics) {
            return Err(flaw);
        }
        let unforeseen = |what: String| Flaw {
            message: format!("{what} only under a condition on what the cloud assigns"),
            fix: "name it outside the condition, as in `{% set other = KIND.NAME %}`, so that it comes first"
                .to_owned(),
        };
        let resource = resource.ok_or_else(|| unforeseen("it is declared".to_owned()))?;
        let named = resource.reads.iter().find(|key| self.reads.binary_search(key).is_err());
        match named.or(resource.uses.iter().find(|key| self.uses.binary_search(key).is_err())) {
            Some(other) => Err(unforeseen(format!("it names {other}"))),
            None => Ok(resource),
        }
    }
}

/// Finds offline the mistakes that would otherwise show in the middle of an apply. `resources` are in order.
pub fn rehearse(resources: &[Resource], recipes: &BTreeMap<Key, Arc<Recipe>>, context: &Context, report: &Diagnostics) {
    let named: HashSet<_> = recipes.values().flat_map(|recipe| &recipe.reads).collect();
    let (mut knowledge, mut failed_tables) = (Knowledge::new(), HashSet::new());
    let diagnostics = Diagnostics::default();
    let reading = Reading::new(&context.engine, &context.text, &diagnostics);
    for resource in resources {
        let recipe = recipes.get(&resource.key).filter(|recipe| !failed_tables.contains(&recipe.table.key_span));
        let rehearsed = recipe.and_then(|recipe| {
            let known = recipe.knowledge(&|key| knowledge.get(key).cloned());
            let errors = diagnostics.errors();
            let rehearsed = recipe.read(&Sight::Samples(Arc::clone(&context.roster), known), &reading);
            failed_tables.extend((diagnostics.errors() > errors).then(|| recipe.table.key_span.clone()));
            rehearsed
        });
        if named.contains(&resource.key) {
            knowledge.insert(resource.key.clone(), rehearsed.as_ref().unwrap_or(resource).expected_facts());
        }
    }
    drop(reading);
    for diagnostic in diagnostics.into_file_order() {
        let is_of_a_sample = ["10.", "sample"].iter().any(|start| diagnostic.message.contains(start));
        let note = if is_of_a_sample && diagnostic.severity == Severity::Error { SAMPLE_NOTE } else { "" };
        report.add(Diagnostic { message: diagnostic.message + note, ..diagnostic });
    }
}

const SAMPLE_NOTE: &str = " (a made-up value stands in for any that only the cloud can tell)";
