//! Every secret that this run knows, since a driver may repeat in one call what it was given in another.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde_json::Value as Json;

use crate::driver::redaction;
use crate::kinds::described::Description;
use crate::model::{Fields, Secret};

#[derive(Default)]
pub struct Secrets(Mutex<BTreeSet<String>>);

impl Secrets {
    pub fn learn(&self, secrets: impl IntoIterator<Item = String>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(secrets);
    }

    pub fn blank(&self, mut text: String) -> String {
        let known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut spellings: Vec<_> = known.iter().flat_map(|secret| spellings(secret)).collect();
        // Blanking a short one first could leave the rest of a longer one.
        spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
        spellings.into_iter().for_each(|spelling| redaction::hide(&mut text, &Secret::new(spelling).certain(true)));
        text
    }
}

/// As it is, and as JSON writers escape it.
fn spellings(secret: &str) -> [String; 3] {
    let quoted = Json::from(secret).to_string();
    let escaped = &quoted[1..quoted.len() - 1];
    let in_ascii = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    [secret.to_owned(), escaped.to_owned(), escaped.encode_utf16().map(in_ascii).collect()]
}

pub fn among(description: &Description, fields: &Fields) -> Vec<String> {
    let secret_fields = description.fields.iter().filter(|field| field.is_secret);
    secret_fields.filter_map(|field| field.sent_as(fields)).flat_map(leaves).collect()
}

fn leaves(json: Json) -> Vec<String> {
    match json {
        Json::String(text) => vec![text],
        Json::Number(number) => vec![number.to_string()],
        Json::Array(members) => members.into_iter().flat_map(leaves).collect(),
        Json::Object(entries) => entries.into_iter().flat_map(|(_, value)| leaves(value)).collect(),
        Json::Null | Json::Bool(_) => Vec::new(),
    }
}
