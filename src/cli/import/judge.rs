//! Holds a draft to what `validate` and `plan` would say of it.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use crate::import::{Draft, Error, Files, Inventory};
use crate::model::{Capability, Key, Link, Stack};
use crate::plan::diff;
use crate::source::Severity;
use crate::stack::{self, Findings, Header, Inputs};

/// The files as they were saved at `path`. No variable comes from the environment.
pub fn load(files: &Files, path: &Path) -> (Option<(Header, Stack)>, Findings) {
    let variables: Vec<_> = files.variables.iter().map(|name| path.with_file_name(name)).collect();
    stack::load(path, &Inputs::gather([], &variables, &[]))
}

/// By id, what is wrong with each owned member.
pub fn faults(inventory: &Inventory, draft: &Draft) -> Result<BTreeMap<String, String>, Error> {
    let directory = tempfile::tempdir().map_err(|error| Error::Unwritable { path: std::env::temp_dir(), error })?;
    let path = directory.path().join("draft");
    draft.files.save(&path)?;
    let (loaded, findings) = load(&draft.files, &path);
    if let Some((_, stack)) = loaded {
        return Ok(differences(inventory, draft, &stack));
    }
    let (mut faults, mut stray) = (BTreeMap::new(), String::new());
    for error in findings.diagnostics.iter().filter(|it| it.severity == Severity::Error) {
        let message = error.message.replace(&format!("{}/", directory.path().display()), "");
        let start = error.start().unwrap_or_default();
        let why = format!("a stack file cannot describe it: {message}");
        match draft.members.iter().find(|member| member.is_owned && member.span.contains(&start)) {
            Some(member) => _ = faults.entry(member.id.clone()).or_insert(why),
            None => stray = message,
        }
    }
    if faults.is_empty() { Err(Error::Invalid(stray)) } else { Ok(faults) }
}

fn differences(inventory: &Inventory, draft: &Draft, stack: &Stack) -> BTreeMap<String, String> {
    let objects: HashMap<_, _> =
        draft.members.iter().filter_map(|it| Some((&it.key, inventory.objects.get(&it.id)?))).collect();
    let keys: HashMap<_, _> = draft.members.iter().map(|member| (member.id.as_str(), &member.key)).collect();
    let key_of = |link: &Link| if let Link::Id(id) = link { keys.get(id.as_str()).copied().cloned() } else { None };
    let facts_of = |key: &Key| objects.get(key).map(|object| object.known_facts());
    let mut faults = BTreeMap::new();
    for (resource, object) in stack.resources.iter().filter_map(|it| Some((it, *objects.get(&it.key)?))) {
        let why = match resource.completed(facts_of) {
            Err(flaw) => format!("a stack file cannot describe it: {flaw}"),
            Ok(resource) => {
                let changes = diff::between(&resource, object, &Capability::of(object.kind), &key_of);
                match changes.into_iter().map(|change| change.field).collect::<Vec<_>>().join(", ").as_str() {
                    "" => continue,
                    fields => format!("apply would change its {fields}"),
                }
            }
        };
        faults.insert(object.id.clone(), why);
    }
    faults
}
