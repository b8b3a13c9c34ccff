use std::cell::RefCell;
use std::ops::Range;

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
}

impl Diagnostic {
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
    pub(super) misspellings: RefCell<Vec<Misspelling>>,
}

impl Diagnostics {
    pub fn error(&self, span: &Span, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Severity::Error, span, message.into(), fix.into());
    }

    pub fn warn(&self, span: &Span, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Severity::Warning, span, message.into(), fix.into());
    }

    fn add(&self, severity: Severity, span: &Span, message: String, fix: String) {
        self.list.borrow_mut().push(Diagnostic { severity, message, fix, span: Some(span.clone()) });
    }

    pub fn into_file_order(self) -> Vec<Diagnostic> {
        let mut all = self.list.into_inner();
        all.sort_by_key(Diagnostic::start);
        all
    }
}
