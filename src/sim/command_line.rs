//! `yc`'s argument syntax: flags anywhere, `k=v,k=v` lists, and sizes.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;

use serde::{Deserialize, Serialize};

use super::error::Error;

const SWITCHES: &[&str] = &[
    "--async",
    "--auto-delete",
    "--clear-network-ids",
    "--clear-routes",
    "--clear-security-groups",
    "--deletion-protection",
    "--disassociate-route-table",
    "--full",
    "--help",
    "--no-browser",
    "--no-user-output",
    "--preemptible",
    "--private-visibility",
    "--public-ip",
    "--public-visibility",
    "--reserved",
    "--version",
];
const GLOBAL_FLAGS: &[&str] = &[
    "--cloud-id",
    "--folder-id",
    "--format",
    "--impersonate-service-account-id",
    "--no-browser",
    "--no-user-output",
    "--profile",
    "--retry",
    "--timeout",
];
const LARGEST_FILE: u64 = 1 << 20;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CommandLine {
    pub words: Vec<String>,
    flags: Vec<(String, String)>,
    /// By path, for a request that outlives the files that it names.
    files: BTreeMap<String, String>,
}

impl CommandLine {
    pub fn parse(arguments: &[OsString]) -> Result<Self, Error> {
        let mut line = Self::default();
        let mut arguments = arguments.iter().map(|argument| argument.to_string_lossy().into_owned());
        while let Some(argument) = arguments.next() {
            let flag = match argument.split_once('=') {
                _ if !argument.starts_with('-') => {
                    line.words.push(argument);
                    continue;
                }
                Some((name, value)) => (name.to_owned(), value.to_owned()),
                None if argument == "-h" => ("--help".to_owned(), "true".to_owned()),
                None if SWITCHES.contains(&argument.as_str()) => (argument, "true".to_owned()),
                None => match arguments.next() {
                    Some(value) => (argument, value),
                    None => return Err(Error::usage(format!("flag needs an argument: {argument}"))),
                },
            };
            line.flags.push(flag);
        }
        match line.text("--format") {
            None | Some("text" | "yaml" | "json") => Ok(line),
            Some(other) => Err(Error::usage(format!("unknown format: {other}"))),
        }
    }

    /// The same request, needing neither its caller nor its caller's files.
    pub fn detached(&self) -> Result<Self, Error> {
        let mut line = self.clone();
        line.flags.push(("--async".to_owned(), "true".to_owned()));
        for path in self.map("--metadata-from-file")?.into_values() {
            line.files.insert(path.clone(), self.file(&path)?);
        }
        Ok(line)
    }

    pub fn file(&self, path: &str) -> Result<String, Error> {
        if let Some(text) = self.files.get(path) {
            return Ok(text.clone());
        }
        let mut text = String::new();
        let read = File::open(path).and_then(|file| file.take(LARGEST_FILE).read_to_string(&mut text));
        read.map(|_| text).map_err(|error| Error::run(format!("open {path}: {error}")))
    }

    pub fn allow_only(&self, allowed: &[&[&str]]) -> Result<(), Error> {
        let is_known = |name: &str| allowed.iter().chain([&GLOBAL_FLAGS]).any(|names| names.contains(&name));
        match self.flags.iter().find(|(name, _)| !is_known(name)) {
            Some((name, _)) => Err(Error::usage(format!("unknown flag: {name}"))),
            None => Ok(()),
        }
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.flags.iter().filter(move |(flag, _)| flag == name).map(|(_, value)| value.as_str())
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.all(name).last()
    }

    pub fn switch(&self, name: &str) -> bool {
        self.text(name) == Some("true")
    }

    pub fn list(&self, name: &str) -> Vec<&str> {
        self.all(name).flat_map(|value| value.split(',')).collect()
    }

    pub fn number(&self, name: &str) -> Result<Option<u64>, Error> {
        self.text(name).map(|text| text.parse().map_err(|_| bad_value(name, text))).transpose()
    }

    pub fn size(&self, name: &str) -> Result<Option<u64>, Error> {
        self.text(name).map(|text| parse_size(name, text)).transpose()
    }

    /// A comma always starts the next pair: there is no escape.
    pub fn map(&self, name: &str) -> Result<BTreeMap<String, String>, Error> {
        let pair = |text: &str| text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned()));
        self.list(name).into_iter().map(|text| pair(text).ok_or_else(|| bad_value(name, text))).collect()
    }

    /// One for each use of the flag.
    pub fn properties(&self, name: &str, allowed: &[&str]) -> Result<Vec<Properties>, Error> {
        self.all(name).map(|text| Properties::parse(name, text, allowed)).collect()
    }
}

fn bad_value(flag: &str, text: &str) -> Error {
    Error::usage(format!("invalid argument \"{text}\" for \"{flag}\" flag"))
}

/// In bytes. A bare number is GiB.
pub fn parse_size(flag: &str, text: &str) -> Result<u64, Error> {
    let upper = text.to_ascii_uppercase();
    let number = upper.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit: Option<u64> = match &upper[number.len()..] {
        "M" | "MB" => Some(1 << 20),
        "" | "G" | "GB" => Some(1 << 30),
        "T" | "TB" => Some(1 << 40),
        _ => None,
    };
    unit.and_then(|unit| number.parse::<u64>().ok()?.checked_mul(unit)).ok_or_else(|| bad_value(flag, text))
}

#[derive(Default)]
pub struct Properties(Vec<(String, String)>);

impl Properties {
    fn parse(flag: &str, text: &str, allowed: &[&str]) -> Result<Self, Error> {
        let mut depth = 0_i32;
        let outside_brackets = |c| {
            depth += i32::from(matches!(c, '[' | '{')) - i32::from(matches!(c, ']' | '}'));
            c == ',' && depth == 0
        };
        let mut pairs = Vec::new();
        for part in text.split(outside_brackets) {
            match part.split_once('=') {
                Some((key, value)) if allowed.contains(&key.trim()) => {
                    pairs.push((key.trim().to_owned(), value.to_owned()))
                }
                _ => return Err(bad_value(flag, text)),
            }
        }
        Ok(Self(pairs))
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// `k=[a,b]`, or `k=a,k=b`.
    pub fn list(&self, key: &str) -> Vec<&str> {
        let values = self.0.iter().filter(|(name, _)| name == key).map(|(_, value)| value.trim_matches(['[', ']']));
        values.flat_map(|value| value.split(',')).map(str::trim).filter(|item| !item.is_empty()).collect()
    }
}
