//! A finished process, and what a test may demand of it.

use std::collections::BTreeMap;
use std::process::{Child, Output};

use serde_json::Value as Json;

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Child> for Ran {
    fn from(child: Child) -> Self {
        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        Self {
            code: status.code(),
            stdout: String::from_utf8(stdout).unwrap(),
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.transcript());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.transcript().contains(text), "no `{text}` in:\n{}", self.transcript());
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.transcript().contains(text), "`{text}` in:\n{}", self.transcript());
        self
    }

    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}", self.transcript()))
    }

    /// From a JSON report: each resource's outcome.
    pub fn outcomes(&self) -> BTreeMap<String, String> {
        let text = |value: &Json| value.as_str().unwrap().to_owned();
        self.json()["steps"]
            .as_array()
            .unwrap()
            .iter()
            .map(|step| (text(&step["resource"]), text(&step["outcome"])))
            .collect()
    }

    pub fn transcript(&self) -> String {
        format!("exit: {:?}\n--- stdout\n{}--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}

/// A snapshot with times blanked. Ids are stable as long as the simulator is called one call at a time.
#[macro_export]
macro_rules! snapshot {
    ($name:expr, $text:expr) => {
        insta::with_settings!({
            omit_expression => true,
            filters => vec![
                (r"\d{4}-\d\d-\d\dT[\d:]+Z", "[time]"),
                (r"\(\d+\.\ds\)", "([took])"),
                (r"\b[0-9a-f]{32}\b", "[operation]"),
                (r"earmark-created=\d+", "earmark-created=[time]"),
            ],
        }, { insta::assert_snapshot!($name, $text) })
    };
}
