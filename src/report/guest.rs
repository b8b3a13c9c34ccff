//! What a machine's console gives. A guest can write anything there, so it is made inert in every format.

use serde_json::{Value as Json, json};

use super::text::clean;
use super::{Place, Report, Rows};
use crate::model::{Identity, Key};

pub enum GuestOutput {
    Log(Vec<String>),
    Url(String),
}

impl GuestOutput {
    pub fn log(text: &str, last: Option<usize>) -> Self {
        let mut lines: Vec<_> = text.lines().rev().take(last.unwrap_or(usize::MAX)).map(readable).collect();
        lines.reverse();
        Self::Log(lines)
    }
}

/// Boot messages are full of colours, which are dropped. Any other control character but a tab is spelled out.
fn readable(line: &str) -> String {
    let mut pieces = line.trim_matches('\r').split("\u{1b}[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix(['m', 'K']) {
            Some(rest) => plain.push_str(rest),
            None => plain.extend(["\u{1b}[", piece]),
        }
    }
    plain.split('\t').map(clean).collect::<Vec<_>>().join("\t")
}

pub struct GuestReport<'a> {
    pub identity: &'a Identity,
    pub place: &'a Place,
    pub key: &'a Key,
    pub id: &'a str,
    pub output: GuestOutput,
}

impl Report for GuestReport<'_> {
    fn text(&self) -> String {
        match &self.output {
            GuestOutput::Log(lines) => lines.iter().flat_map(|line| [line, "\n"]).collect(),
            GuestOutput::Url(url) => clean(url) + "\n",
        }
    }

    fn json(&self) -> Json {
        let (field, value) = match &self.output {
            GuestOutput::Log(_) => ("log", self.text()),
            GuestOutput::Url(url) => ("url", clean(url)),
        };
        json!({ "stack": self.place.stack_json(self.identity), "resource": self.key.to_string(), "id": self.id, field: value })
    }

    fn rows(&self) -> Rows {
        match &self.output {
            GuestOutput::Log(lines) => {
                Rows { header: &["line"], cells: lines.iter().map(|it| vec![it.clone()]).collect() }
            }
            GuestOutput::Url(url) => Rows { header: &["url"], cells: vec![vec![url.clone()]] },
        }
    }
}
