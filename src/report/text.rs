//! Colour, and keeping other people's text from acting on a terminal.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const STRONG: Style = Style::new().bold();
pub const PLAIN: Style = Style::new();

/// Control characters, and those that reorder a line.
pub fn acts_on_a_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// Spells those out.
pub fn clean(text: impl Display) -> String {
    let mut cleaned = String::new();
    for c in text.to_string().chars() {
        if acts_on_a_terminal(c) {
            cleaned.extend(c.escape_default());
        } else {
            cleaned.push(c);
        }
    }
    cleaned
}

/// Cleans, then colours.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", clean(text))
}

pub fn line(style: Style, text: impl Display) -> String {
    paint(style, text) + "\n"
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn some_of(names: &[String]) -> String {
    const MOST_NAMED: usize = 10;
    match names.split_at_checked(MOST_NAMED) {
        Some((named, rest)) if !rest.is_empty() => format!("{} and {} more", named.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// A command that can be pasted into a shell as it is.
pub fn shell_command(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| words.join(" "))
}
