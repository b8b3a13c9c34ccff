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
    let shortest = if secret.is_certain { 4 } else { 6 };
    let text = secret.expose();
    let words = text.split(|c: char| c.is_whitespace() || "\"'=:,;".contains(c));
    let unusual =
        words.filter(|word| secret.is_certain || word.len() >= 16 || !word.chars().all(|c| c.is_ascii_lowercase()));
    for piece in text.lines().map(str::trim).chain(unusual).filter(|piece| piece.len() >= shortest) {
        if message.contains(piece) {
            *message = message.replace(piece, "***");
        }
    }
}
