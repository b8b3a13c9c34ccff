//! Opens a stack file, and gathers all that is said against it.

use std::path::{Path, PathBuf};

use super::concealment;
use crate::source::{self, Diagnostic, Diagnostics, Severity, Span, Table};

const LARGEST_FILE: usize = 4 * 1024 * 1024;

/// What was found wrong with a file, and the text to show it in.
#[derive(Debug)]
pub struct Findings {
    pub path: PathBuf,
    /// With private keys and other secrets blanked out.
    pub text: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl Findings {
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }
}

/// Gives what `read_root` makes of the file, unless there is an error.
pub fn read<T>(path: &Path, read_root: impl Fn(Table<'_>, &str) -> T) -> (Option<T>, Findings) {
    match source::read_text(path, LARGEST_FILE) {
        Ok(text) => read_text(path, text, read_root),
        Err(error) => {
            let (message, fix) = (format!("cannot read {}: {error}", path.display()), error.fix().to_owned());
            let diagnostics = vec![Diagnostic::error(None, message, fix)];
            (None, Findings { path: path.to_owned(), text: String::new(), diagnostics })
        }
    }
}

pub fn read_text<T>(path: &Path, text: String, read_root: impl Fn(Table<'_>, &str) -> T) -> (Option<T>, Findings) {
    let mut findings = Findings { path: path.to_owned(), text, diagnostics: Vec::new() };
    let private_keys = concealment::blank_private_keys(&mut findings.text);
    let syntax = Diagnostics::default();
    let parsed = source::parse(&findings.text, &syntax);
    let (Ok(root) | Err(root)) = &parsed;
    let secrets = concealment::secret_values(root);
    let mut value = None;
    match parsed {
        Ok(root) => (value, findings.diagnostics) = source::read_tree(root, |it| read_root(it, &findings.text)),
        // A pasted key often breaks the syntax too, and an error for each of its lines would bury the cause.
        Err(_) if !private_keys.is_empty() => {}
        Err(_) => {
            findings.diagnostics = syntax.into_file_order();
            stop_at_secret(&mut findings, &secrets);
            concealment::blank_variables(&mut findings.text);
        }
    }
    secrets.iter().for_each(|secret| concealment::blank(&mut findings.text, secret));
    if let Some(key) = private_keys.first() {
        findings.diagnostics.retain(|other| other.span.as_ref().is_none_or(|span| !span.contains(&key.start)));
        findings.diagnostics.push(Diagnostic::error(
            Some(key.start..key.start + 1),
            "this is a private key",
            "remove it from the file; `ssh_public_key` takes the one line in the `.pub` file",
        ));
    }
    (value.filter(|_| findings.count(Severity::Error) == 0), findings)
}

/// A string that was left open makes each of its lines a syntax error, so a secret one ends the report.
fn stop_at_secret(findings: &mut Findings, secrets: &[Span]) {
    let text = &findings.text;
    let line_around = |offset: usize| {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        before.rfind('\n').map_or(0, |at| at + 1)..before.len() + after.find('\n').unwrap_or(after.len())
    };
    let mut lines = findings.diagnostics.iter().filter_map(Diagnostic::start).map(line_around);
    let first_secret = |line: Span| {
        let first = secrets.get(secrets.partition_point(|secret| secret.end < line.start))?;
        (first.start <= line.end).then_some(first.start..line.end)
    };
    if let Some(rest_of_line) = lines.find_map(first_secret) {
        findings.diagnostics.retain(|diagnostic| diagnostic.start() <= Some(rest_of_line.end));
        concealment::blank(&mut findings.text, &rest_of_line);
    }
}
