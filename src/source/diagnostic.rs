use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;

/// Byte offsets into the decoded text of a file.
pub type Span = Range<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub fix: String,
    /// `None` where the file could not be read at all.
    pub span: Option<Span>,
    /// Shown in place of `span`, which then only orders it.
    pub elsewhere: Option<Box<Elsewhere>>,
}

/// A place in a file other than the one that is being read.
#[derive(Clone, Debug)]
pub struct Elsewhere {
    pub path: PathBuf,
    pub line: usize,
    /// That line, with what may be secret blanked out.
    pub text: String,
    pub span: Span,
}

impl Elsewhere {
    /// Only `span` itself is left readable, and only if it `may_show`.
    pub fn new(path: PathBuf, source: &str, span: &Span, may_show: bool) -> Self {
        let (before, rest) = source.split_at(source.floor_char_boundary(span.start));
        let rest = rest.lines().next().unwrap_or_default();
        let (marked, after) = rest.split_at(rest.floor_char_boundary(span.len()));
        let stars = |text: &str| text.chars().map(|c| if c == ' ' { c } else { '*' }).collect::<String>();
        let start = stars(before.rsplit('\n').next().unwrap_or_default());
        let marked = if may_show { marked.to_owned() } else { stars(marked) };
        Self {
            path,
            line: before.matches('\n').count() + 1,
            span: start.len()..start.len() + marked.len(),
            text: format!("{start}{marked}{}", stars(after)),
        }
    }
}

impl Diagnostic {
    pub fn error(span: Option<Span>, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), fix: fix.into(), span, elsewhere: None }
    }

    pub fn start(&self) -> Option<usize> {
        self.span.as_ref().map(|span| span.start)
    }
}

/// An unknown key, and the absent one that it resembles.
pub struct Misspelling {
    pub key: Span,
    pub value: Span,
    pub meant: &'static str,
}

/// Collects diagnostics from the many readers that share one file.
#[derive(Default)]
pub struct Diagnostics {
    list: RefCell<Vec<Diagnostic>>,
    /// The members of a repeated table share their lines, and so their mistakes.
    said: RefCell<HashSet<(Option<Span>, String)>>,
    errors: Cell<usize>,
    pub(super) misspellings: RefCell<Vec<Misspelling>>,
}

impl Diagnostics {
    pub fn error(&self, span: &Span, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Diagnostic::error(Some(span.clone()), message, fix));
    }

    pub fn warn(&self, span: &Span, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Diagnostic { severity: Severity::Warning, ..Diagnostic::error(Some(span.clone()), message, fix) });
    }

    pub fn add(&self, diagnostic: Diagnostic) {
        let is_error = diagnostic.severity == Severity::Error;
        self.errors.set(self.errors.get() + usize::from(is_error));
        let gist = if is_error { &diagnostic.message } else { &diagnostic.fix };
        if self.said.borrow_mut().insert((diagnostic.span.clone(), gist.clone())) {
            self.list.borrow_mut().push(diagnostic);
        }
    }

    pub fn take_over(&self, other: Self) {
        self.misspellings.borrow_mut().extend(other.misspellings.take());
        other.list.take().into_iter().for_each(|diagnostic| self.add(diagnostic));
    }

    /// Counts repeats too.
    pub fn errors(&self) -> usize {
        self.errors.get()
    }

    pub fn into_file_order(self) -> Vec<Diagnostic> {
        let mut all = self.list.into_inner();
        all.sort_by_key(Diagnostic::start);
        all
    }
}
