//! From a file to a validated stack. Offline: it reads the file and those that the file names, and nothing else.

mod concealment;
mod data;
mod document;
mod expand;
mod formula;
mod header;
mod inputs;
mod order;
mod outputs;
mod relations;
mod repetition;
mod resources;
mod types;
mod variables;

use std::path::Path;
use std::sync::Arc;

pub use document::Findings;
pub use header::{Header, parse_ttl};
pub use inputs::{ENVIRONMENT_PREFIX, Inputs};

use self::expand::Reading;
use self::formula::Context;
use crate::expr::Engine;
use crate::kinds::{Body, Declarations};
use crate::model::{Existing, Stack};
use crate::source::Files;

/// The whole file. There is a value exactly when there is no error.
pub fn load(path: &Path, inputs: &Inputs) -> (Option<(Header, Stack)>, Findings) {
    document::read(path, |mut root, text| {
        let diagnostics = root.diagnostics;
        let declared = variables::read(&mut root, inputs);
        declared.complaints.into_values().for_each(|complaints| diagnostics.take_over(complaints));
        let engine = Arc::new(Engine::new(declared.variables));
        let reading = &Reading::new(&engine, text, diagnostics);
        let (header, defaults) = header::read_with_defaults(&mut root, reading);
        let (tables, roster) = resources::count(&mut root, reading);
        let context = &Arc::new(Context {
            engine: Arc::clone(&engine),
            path: path.to_owned(),
            text: text.to_owned(),
            files: Files::default(),
            roster: Arc::new(roster),
            identity: header.identity.clone(),
            defaults,
        });
        let (declarations, recipes) = resources::read(tables, context, reading);
        relations::check(&declarations, diagnostics);
        let mut stack = assemble(&declarations, context, reading);
        formula::rehearse(&stack.resources, &recipes, context, diagnostics);
        if let Some(item) = root.get("outputs") {
            stack.outputs = outputs::read(item, context, reading, &declarations);
        }
        root.finish("the file");
        (Header { secrets: declared.secrets, ..header }, stack)
    })
}

/// Only `[stack]` and the variables used there, so that a stack can be destroyed after all else has gone.
pub fn load_header(path: &Path, inputs: &Inputs) -> (Option<Header>, Findings) {
    document::read(path, |mut root, text| {
        let mut declared = variables::read(&mut root, inputs);
        let engine = Engine::new(declared.variables);
        let reading = Reading::new(&engine, text, root.diagnostics);
        let header = header::read(&mut root, &reading);
        let used = reading.variables.take().into_iter().filter_map(|name| declared.complaints.remove(&name));
        used.for_each(|complaints| root.diagnostics.take_over(complaints));
        header
    })
}

fn assemble(declarations: &Declarations, context: &Context, reading: &Reading<'_>) -> Stack {
    let (identity, ttl) = (context.identity.clone(), context.defaults.ttl);
    let mut stack = Stack { identity, ttl, resources: Vec::new(), existing: Vec::new(), outputs: Vec::new() };
    for (declaration, goes_first) in order::sort(declarations, reading) {
        match &declaration.body {
            Body::Owned(resource) => {
                let mut resource = resource.as_ref().clone();
                resource.depends_on.extend(goes_first);
                stack.resources.push(resource);
            }
            Body::Existing(selector) => {
                stack.existing.push(Existing { key: declaration.key.clone(), selector: selector.clone() });
            }
            Body::Invalid => {}
        }
    }
    stack
}
