//! Text for a comment on a pull request. All that comes from a file or a cloud stands in a fenced block, where it is inert.

use anstream::adapter::strip_str;

use super::text::count;

/// GitHub takes 65,536 characters in a comment.
const MOST_BYTES: usize = 60_000;

/// Without colours, and cut at a line where it is too long.
pub fn block(language: &str, text: &str) -> String {
    block_within(MOST_BYTES, language, text)
}

/// As [`block`], for one that shares its comment with `earlier`.
pub fn block_after(earlier: &str, language: &str, text: &str) -> String {
    const RESERVE: usize = 4_000;
    block_within((MOST_BYTES + RESERVE).saturating_sub(earlier.len()), language, text)
}

fn block_within(most_bytes: usize, language: &str, text: &str) -> String {
    let text = strip_str(text).to_string();
    let lines: Vec<_> = text.trim_matches('\n').lines().collect();
    let sizes = lines.iter().scan(0, |total, line| Some(*total + line.len() + 1).inspect(|sum| *total = *sum));
    let (shown, rest) = lines.split_at(sizes.take_while(|total| *total <= most_bytes).count());
    if lines.is_empty() {
        return String::new();
    }
    let longest_run = shown.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let cut = (!rest.is_empty())
        .then(|| format!("\n**{} more did not fit.** `--format table` shows all.\n", count(rest.len(), "line")));
    format!("{fence}{language}\n{}\n{fence}\n{}", shown.join("\n"), cut.unwrap_or_default())
}
