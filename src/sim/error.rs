//! Failures, worded and laid out as the real tool prints them.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::StoreError;

/// With gRPC's numbers.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Code {
    InvalidArgument = 3,
    DeadlineExceeded = 4,
    NotFound = 5,
    AlreadyExists = 6,
    PermissionDenied = 7,
    ResourceExhausted = 8,
    FailedPrecondition = 9,
    Internal = 13,
    Unavailable = 14,
}

#[derive(Debug)]
pub enum Error {
    /// The command line was not understood.
    Usage(String),
    /// The tool gave up by itself.
    Local(String),
    /// The cloud answered.
    Rpc(Code, String),
    /// The cloud answered about an operation that it had accepted. The first text says which, and what of it.
    Operation(String, Code, String),
    /// The tool was killed, and prints nothing.
    Killed,
}

impl Code {
    pub fn says(self, description: impl Display) -> Error {
        Error::Rpc(self, description.to_string())
    }
}

impl Error {
    pub fn usage(text: impl Display) -> Self {
        Self::Usage(format!("execute command: {text}"))
    }

    pub fn run(text: impl Display) -> Self {
        Self::usage(format!("run command: {text}"))
    }

    pub fn local(text: impl Display) -> Self {
        Self::Local(text.to_string())
    }

    pub fn invalid(field: &str, why: impl Display) -> Self {
        Code::InvalidArgument.says(format!("Request validation error: {field}: {why}"))
    }

    pub fn unknown_command(words: &[&str]) -> Self {
        Self::usage(format!("Unknown command '{}'", words.join(" ")))
    }

    pub fn too_many_operations() -> Self {
        Code::ResourceExhausted.says("The limit on maximum number of active operations has exceeded")
    }

    pub fn lost_poll(operation: &str, code: Code, description: impl Display) -> Self {
        Self::Operation(format!("operation (id={operation}) poll fail: "), code, description.to_string())
    }

    pub fn render(&self) -> String {
        match self {
            Self::Usage(text) => format!("ERROR: {text}\n"),
            Self::Local(text) => format!("ERROR: {text}\n\n\nclient-trace-id: {}\n", uuid()),
            Self::Rpc(code, description) => render_status("", *code, description),
            Self::Operation(context, code, description) => render_status(context, *code, description),
            Self::Killed => String::new(),
        }
    }
}

fn render_status(context: &str, code: Code, description: &str) -> String {
    format!(
        "ERROR: {context}rpc error: code = {code:?} desc = {description}\n\n\n\
         server-request-id: {}\nclient-request-id: {}\nserver-trace-id: {:x}:{:x}:{:x}:1\nclient-trace-id: {}\n\n\
         Use server-request-id, client-request-id, server-trace-id, client-trace-id \
         for investigation of issues in cloud support\n",
        uuid(),
        uuid(),
        random(),
        random(),
        random(),
        uuid(),
    )
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        Self::local(error)
    }
}

fn random() -> u64 {
    getrandom::u64().unwrap_or_default()
}

fn uuid() -> String {
    let hex = format!("{:016x}{:016x}", random(), random());
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}
