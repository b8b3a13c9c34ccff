//! Failures, worded and laid out as the real tool prints them.

use std::fmt::{Display, Write};

use super::StoreError;

#[derive(Clone, Copy, Debug)]
pub enum Code {
    InvalidArgument,
    NotFound,
    AlreadyExists,
    ResourceExhausted,
    FailedPrecondition,
}

#[derive(Debug)]
pub enum Error {
    /// The command line was not understood.
    Usage(String),
    /// The tool gave up by itself.
    Local(String),
    /// The cloud answered.
    Rpc(Code, String),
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

    pub fn render(&self) -> String {
        match self {
            Self::Usage(text) => format!("ERROR: {text}\n"),
            Self::Local(text) => format!("ERROR: {text}\n\n\nclient-trace-id: {}\n", uuid()),
            Self::Rpc(code, description) => {
                let mut text = format!("ERROR: rpc error: code = {code:?} desc = {description}\n\n\n");
                let _ = write!(
                    text,
                    "server-request-id: {}\nclient-request-id: {}\nserver-trace-id: {:x}:{:x}:{:x}:1\n\
                     client-trace-id: {}\n\nUse server-request-id, client-request-id, server-trace-id, client-trace-id \
                     for investigation of issues in cloud support\n",
                    uuid(),
                    uuid(),
                    random(),
                    random(),
                    random(),
                    uuid(),
                );
                text
            }
        }
    }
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
