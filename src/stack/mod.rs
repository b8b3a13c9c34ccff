//! From a file to a validated stack. Offline: it reads the file and those that the file names, and nothing else.

mod concealment;
mod document;
mod header;
mod order;
mod relations;

use std::path::Path;

pub use document::Findings;
pub use header::{Header, parse_ttl};

use crate::kinds::{self, Body, Declarations, Surroundings};
use crate::model::{Existing, Stack};
use crate::source::Table;

/// The whole file. There is a value exactly when there is no error.
pub fn load(path: &Path) -> (Option<(Header, Stack)>, Findings) {
    document::read(path, |mut root| {
        let diagnostics = root.diagnostics;
        let (header, defaults) = header::read_with_defaults(&mut root);
        let surroundings = Surroundings {
            identity: &header.identity,
            labels: &defaults.labels,
            zone: defaults.zone.as_ref().map(Option::as_deref),
            directory: path.parent().unwrap_or(Path::new("")),
        };
        let declarations = read_resources(root, &surroundings);
        relations::check(&declarations, diagnostics);

        let mut stack =
            Stack { identity: header.identity.clone(), ttl: defaults.ttl, resources: Vec::new(), existing: Vec::new() };
        for (declaration, goes_first) in order::sort(&declarations, diagnostics) {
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
        (header, stack)
    })
}

/// Only `[stack]`, so that a stack can be destroyed after the files that it names have gone.
pub fn load_header(path: &Path) -> (Option<Header>, Findings) {
    document::read(path, |mut root| header::read(&mut root))
}

fn read_resources(mut root: Table<'_>, surroundings: &Surroundings<'_>) -> Declarations {
    let mut declared = Vec::new();
    for definition in kinds::ALL {
        let tables = root.get(definition.kind.name).and_then(|item| item.entries()).unwrap_or_default();
        declared.extend(tables.into_iter().flat_map(|item| kinds::declare(definition, item, surroundings)));
    }
    // A file that was cut short must not read as "delete everything".
    if declared.is_empty() {
        root.diagnostics.error(
            root.span_of("stack"),
            "the file declares no resources",
            "add one, such as `[network.main]`; to delete the whole stack, run `earmark destroy`",
        );
    }
    declared.sort_by_key(|declaration| declaration.span.start);
    let mut declarations = Declarations::default();
    for declaration in declared {
        if let Some(second) = declarations.add(declaration) {
            root.diagnostics.error(
                &second.span,
                format!("{} is declared twice", second.key),
                "rename one; a disk written inside an instance is named INSTANCE-boot or INSTANCE-DEVICE",
            );
        }
    }
    root.reserve(&["variables", "outputs"]);
    root.finish("the file");
    declarations
}
