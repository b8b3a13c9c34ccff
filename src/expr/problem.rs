//! Why an evaluation failed, in words that quote no secret.

use std::ops::Range;

use minijinja::{Error, ErrorKind};

pub const NOT_A_VALUE: &str = "this is not a value: add what to read from it, such as `.id`";

#[derive(Debug)]
pub struct Problem {
    pub message: String,
    pub fix: String,
    /// In the source.
    pub range: Range<usize>,
}

/// A name that stood for nothing.
#[derive(Clone)]
pub struct Miss {
    pub word: String,
    pub message: String,
    pub fix: String,
    /// It is an attribute that a live object lacks.
    pub is_of_a_fact: bool,
}

impl Miss {
    pub fn new(word: &str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { word: word.to_owned(), message: message.into(), fix: fix.into(), is_of_a_fact: false }
    }

    pub fn among<'a>(word: &str, message: String, choices: impl Iterator<Item = &'a str> + Clone, or: &str) -> Self {
        const MOST_COMPARED: usize = 200;
        let likeness = |choice: &'a str| (strsim::jaro_winkler(word, choice), choice);
        let near = choices.take(if word.len() > 80 { 0 } else { MOST_COMPARED }).map(likeness);
        let meant = near.filter(|(likeness, _)| *likeness > 0.84).max_by(|a, b| a.0.total_cmp(&b.0));
        Self::new(word, message, meant.map_or(or.to_owned(), |(_, meant)| format!("did you mean `{meant}`?")))
    }

    /// A name that was worked out, and not written, may be a secret.
    pub fn into_problem(self, source: &str, range: Range<usize>, is_secret: bool) -> Problem {
        if is_secret && !source.contains(&self.word) {
            return Problem::of_error(&ErrorKind::UndefinedError.into(), range, is_secret);
        }
        Problem { message: self.message, fix: self.fix, range }
    }
}

impl Problem {
    pub fn of_error(error: &Error, range: Range<usize>, is_secret: bool) -> Self {
        let kind = error.kind();
        let is_about_source = matches!(
            kind,
            ErrorKind::SyntaxError | ErrorKind::UnknownFilter | ErrorKind::UnknownFunction | ErrorKind::OutOfFuel
        );
        let message = match error.detail() {
            None if kind == ErrorKind::OutOfFuel => "the expression takes over a million steps".to_owned(),
            Some(_) if is_secret && !is_about_source => format!("{kind} (the details may hold a secret)"),
            Some(detail) if matches!(kind, ErrorKind::InvalidOperation | ErrorKind::OutOfFuel) => detail.to_owned(),
            Some(detail) => format!("{kind}: {detail}"),
            None => kind.to_string(),
        };
        let fix = match kind {
            ErrorKind::SyntaxError => "mend the expression; put text that is not one in {% raw %} ... {% endraw %}",
            ErrorKind::UndefinedError => "check each name and key in it; an `if` that gives a value needs its `else`",
            ErrorKind::OutOfFuel => "check the counts and ranges; a stack that is really so large must be split",
            ErrorKind::UnknownMethod => "use a filter, as in `text | upper` or `table | items`",
            ErrorKind::UnknownFilter | ErrorKind::UnknownFunction | ErrorKind::UnknownTest => {
                "check the spelling; the manual's page on expressions lists what there is"
            }
            _ => "check the values that go into it, and their types",
        };
        Self { message, fix: fix.to_owned(), range }
    }
}
