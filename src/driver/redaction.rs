//! Makes what a cloud says fit for a message.

use crate::model::Secret;

const LONGEST_EXCERPT: usize = 600;

pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(LONGEST_EXCERPT) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// Blanks what a message quotes of a secret: the whole, a line, or a word that is not plain prose. Where a
/// secret variable went into it, any word may be that.
pub fn hide(message: &mut String, secret: &Secret) {
    for piece in pieces(secret.expose(), secret.is_certain) {
        if message.contains(piece) {
            *message = message.replace(piece, "***");
        }
    }
}

/// As [`hide`], for certain secrets in what a program prints, which may be JSON.
pub fn blank<'a>(mut text: String, secrets: impl IntoIterator<Item = &'a str>) -> String {
    let secrets = secrets.into_iter().filter(|secret| !secret.trim().is_empty());
    let mut all: Vec<_> = secrets.flat_map(|secret| pieces(secret, true).chain([secret])).flat_map(spellings).collect();
    // Blanking a short one first could leave the rest of a longer one.
    all.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
    for spelling in all {
        if text.contains(&spelling) {
            text = text.replace(&spelling, "***");
        }
    }
    text
}

fn pieces(text: &str, is_certain: bool) -> impl Iterator<Item = &str> {
    let shortest = if is_certain { 4 } else { 6 };
    let words = text.split(|c: char| c.is_whitespace() || "\"'=:,;".contains(c));
    let unusual =
        words.filter(move |word| is_certain || word.len() >= 16 || !word.chars().all(|c| c.is_ascii_lowercase()));
    text.lines().map(str::trim).chain(unusual).filter(move |piece| piece.len() >= shortest)
}

/// As it is, and as JSON writers escape it.
fn spellings(secret: &str) -> [String; 3] {
    let quoted = serde_json::Value::from(secret).to_string();
    let escaped = &quoted[1..quoted.len() - 1];
    let in_ascii = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    [secret.to_owned(), escaped.to_owned(), escaped.encode_utf16().map(in_ascii).collect()]
}
