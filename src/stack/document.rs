//! Opens a stack file, and gathers all that is said against it.

use std::path::{Path, PathBuf};

use crate::kinds::find_private_key;
use crate::source::{self, Diagnostic, Diagnostics, Item, Severity, Span, Table};

const LARGEST_FILE: usize = 4 * 1024 * 1024;

/// What was found wrong with a file, and the text to show it in.
#[derive(Debug)]
pub struct Findings {
    pub path: PathBuf,
    /// With private keys blanked out.
    pub text: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl Findings {
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }
}

/// Gives what `read_root` makes of the file, unless there is an error.
pub fn read<T>(path: &Path, read_root: impl FnOnce(Table<'_>) -> T) -> (Option<T>, Findings) {
    let mut findings = Findings { path: path.to_owned(), text: String::new(), diagnostics: Vec::new() };
    match source::read_text(path, LARGEST_FILE) {
        Ok(text) => findings.text = text,
        Err(error) => {
            let (message, fix) = (format!("cannot read {}: {error}", path.display()), error.fix().to_owned());
            findings.diagnostics.push(Diagnostic { severity: Severity::Error, message, fix, span: None });
            return (None, findings);
        }
    }
    let private_keys = blank_private_keys(&mut findings.text);
    let diagnostics = Diagnostics::default();
    // A pasted key often breaks the syntax too, and an error for each of its lines would bury the cause.
    let ignored = Diagnostics::default();
    let root = source::parse(&findings.text, if private_keys.is_empty() { &diagnostics } else { &ignored });
    let value = root.and_then(|root| Item::root(&root, &diagnostics).table().map(read_root));

    findings.diagnostics = diagnostics.into_file_order();
    if let Some(key) = private_keys.first() {
        findings.diagnostics.retain(|other| other.span.as_ref().is_none_or(|span| !span.contains(&key.start)));
        findings.diagnostics.push(Diagnostic {
            severity: Severity::Error,
            message: "this is a private key".to_owned(),
            fix: "remove it from the file; `ssh_public_key` takes the one line in the `.pub` file".to_owned(),
            span: Some(key.start..key.start + 1),
        });
    }
    (value.filter(|_| findings.count(Severity::Error) == 0), findings)
}

/// Done before parsing, so that no excerpt or message, whatever it is about, can quote a key.
fn blank_private_keys(text: &mut String) -> Vec<Span> {
    const MOST_KEYS: usize = 16;
    let mut found = Vec::new();
    while let Some(mut key) = find_private_key(text) {
        if found.len() == MOST_KEYS {
            key.end = text.len();
        }
        let blank: String = text[key.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { '*' }).collect();
        text.replace_range(key.clone(), &blank);
        found.push(key);
    }
    found
}
