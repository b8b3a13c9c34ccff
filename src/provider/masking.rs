//! Keeps secrets that were pasted into a provider out of what is shown. In doubt it hides.

use crate::kinds::find_private_key;

const MASK: &str = "***";
/// How those of Yandex Cloud (IAM, OAuth, API key), Keystone and Kubernetes begin.
const TOKEN_STARTS: [&str; 9] = ["t1.", "y0_", "y1_", "y2_", "y3_", "AQAAAA", "AQVN", "gAAAAA", "eyJ"];
const SECRET_WORDS: [&str; 8] = ["token", "pass", "pwd", "secret", "key", "auth", "cred", "user"];
const SECRET_FOLLOWS: [&str; 8] = ["-p", "-u", "-k", "-t", "-w", "-d", "bearer", "basic"];
/// The keys of the file whose values an excerpt may show.
const OPEN_KEYS: [&str; 19] = [
    "format",
    "driver",
    "scopes",
    "region",
    "zone",
    "services",
    "address_pool",
    "read_only",
    "port",
    "ledger",
    "flavor",
    "private_ip",
    "public_ip",
    "cores",
    "memory_gib",
    "disk_gib",
    "addresses",
    "monthly_cost",
    "longest_ttl",
];

fn is_in_token(c: char) -> bool {
    c.is_ascii_alphanumeric() || "._-+".contains(c)
}

/// Of a known make, or too long and too random to be a name. Ids are in one letter case, and names have few digits.
fn is_token(word: &str) -> bool {
    let is_random = |run: &str| {
        let count = |class: fn(&u8) -> bool| run.bytes().filter(class).count();
        run.len() >= 24
            && [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit].map(count).iter().all(|n| *n >= 3)
    };
    let is_of_a_make = word.len() >= 16 && TOKEN_STARTS.iter().any(|start| word.starts_with(start));
    is_of_a_make || word.split(['.', '-', '_']).any(is_random)
}

pub fn holds_a_token(text: &str) -> bool {
    find_private_key(text).is_some() || text.split(|c| !is_in_token(c)).any(is_token)
}

pub fn prose(text: &str) -> String {
    rewrite_runs(text, is_in_token, |word, _| if is_token(word) { MASK.to_owned() } else { word.to_owned() })
}

/// `rewrite` gets each run of characters that are `within`, and the text after it.
fn rewrite_runs(
    mut text: &str,
    within: impl Fn(char) -> bool,
    mut rewrite: impl FnMut(&str, &str) -> String,
) -> String {
    let mut result = String::new();
    while let Some(start) = text.find(&within) {
        let (before, rest) = text.split_at(start);
        let (run, after) = rest.split_at(rest.find(|c| !within(c)).unwrap_or(rest.len()));
        result.extend([before, &rewrite(run, after)]);
        text = after;
    }
    result + text
}

struct Url<'a> {
    scheme: &'a str,
    has_login: bool,
    place: &'a str,
    has_query: bool,
}

fn split_url(text: &str) -> Option<Url<'_>> {
    let (scheme, rest) = text.split_once("://")?;
    let (login, rest) = rest.rsplit_once('@').unwrap_or(("", rest));
    // Either a password is not escaped, or the `@` is in the path or the query. Nothing tells which is the host.
    if login.contains(['/', '?', '#']) {
        return None;
    }
    let (place, has_query) = rest.split_once(['?', '#']).map_or((rest, false), |(place, _)| (place, true));
    Some(Url { scheme, has_login: !login.is_empty(), place, has_query })
}

/// Without its login and its query. Empty for what is no URL.
pub fn bare_url(text: &str) -> String {
    split_url(text).map_or_else(String::new, |url| format!("{}://{}", url.scheme.to_ascii_lowercase(), url.place))
}

pub fn url(text: &str) -> String {
    let Some(Url { scheme, has_login, place, has_query }) = split_url(text) else { return MASK.to_owned() };
    let (login, query) = (if has_login { "***@" } else { "" }, if has_query { "?***" } else { "" });
    prose(&format!("{scheme}://{login}{place}{query}"))
}

/// Free text may name a URL with its login.
pub fn description(text: &str) -> String {
    rewrite_runs(text, |c| !c.is_whitespace(), |word, _| if word.contains("://") { url(word) } else { word.to_owned() })
}

/// The program, and of its arguments only flags, plain words and paths that nothing announces as a secret.
pub fn command(words: &[String]) -> String {
    let Some((program, arguments)) = words.split_first() else { return String::new() };
    let prints = |word: &str| matches!(word.rsplit('/').next(), Some("echo" | "printf"));
    let (mut hides_all, mut hides_next, mut shown) = (prints(program), false, vec![program.clone()]);
    for argument in arguments {
        // An argument may be a script or a header. Where a secret begins in it, nothing tells where that ends.
        let mut pieces = Vec::new();
        for word in argument.split_whitespace() {
            let piece = if hides_all || hides_next { MASK.to_owned() } else { mask_argument(word) };
            hides_all |= prints(word);
            hides_next = announces_a_secret(word);
            let is_cut = piece.ends_with(MASK);
            pieces.push(piece);
            if is_cut {
                break;
            }
        }
        shown.push(if pieces.len() == 1 { pieces.concat() } else { format!("'{}'", pieces.join(" ")) });
    }
    shown.join(" ")
}

fn names_a_secret(word: &str) -> bool {
    SECRET_WORDS.iter().any(|secret| word.to_ascii_lowercase().contains(secret))
}

fn announces_a_secret(word: &str) -> bool {
    let is_a_label = (word.starts_with('-') && !word.contains('=')) || word.ends_with([':', '=']);
    (is_a_label && names_a_secret(word)) || SECRET_FOLLOWS.contains(&word.to_ascii_lowercase().as_str())
}

fn mask_argument(word: &str) -> String {
    let is_label = |text: &str| {
        text.len() <= 40 && !holds_a_token(text) && text.chars().all(|c| c.is_ascii_alphabetic() || "-_".contains(c))
    };
    let is_plain_run = |run: &str| run.len() <= 3 || (run.len() <= 16 && run.bytes().all(|it| it.is_ascii_lowercase()));
    let is_plain = |text: &str| !holds_a_token(text) && text.split(['-', '_', '.', '/', '~']).all(is_plain_run);
    match word.split_once('=') {
        Some((label, value)) if is_label(label) && !value.trim_matches('=').is_empty() => {
            let is_open = !names_a_secret(label) && !value.contains('=');
            format!("{label}={}", if is_open { mask_argument(value) } else { MASK.to_owned() })
        }
        _ if word.split_once("://").is_some_and(|(scheme, _)| is_label(scheme)) => url(word),
        // As in `-psecret`.
        _ if word.len() > 2 && word.starts_with("-p") => format!("-p{MASK}"),
        _ if is_plain(word) || word.strip_suffix(':').is_some_and(is_label) => word.to_owned(),
        _ => MASK.to_owned(),
    }
}

/// For excerpts, so every byte keeps its offset. It goes by lines, since the file may not parse.
pub fn file(text: &str) -> String {
    let stars = |run: &str| "*".repeat(run.len());
    let is_key = |word: &str| word.len() <= 32 && word.chars().all(|c| c.is_ascii_lowercase() || "_-.".contains(c));
    let (mut result, mut is_in_open_list) = (String::new(), false);
    for line in text.split_inclusive('\n') {
        let (code, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
        let key = code.split_once('=').map(|(key, _)| key.trim());
        let has_open_key = key.is_some_and(|key| {
            // An inline table can put any other key on the same line.
            let is_alone = code.matches('=').count() == 1;
            key.starts_with("vlan_ranges")
                || (is_alone && key.rsplit('.').next().is_some_and(|it| OPEN_KEYS.contains(&it)))
        });
        let is_open = has_open_key
            || (key.is_none() && code.trim_start().starts_with("[provider"))
            || (key.is_none() && is_in_open_list && code.trim_start().starts_with(['"', '\'']));
        is_in_open_list =
            (has_open_key && code.contains('[') || is_in_open_list && key.is_none()) && !code.contains(']');
        let is_content = |c: char| !c.is_whitespace() && !"\"'=[]{},#".contains(c);
        let first_quote = code.find(['"', '\'']).unwrap_or(code.len());
        result += &rewrite_runs(code, is_content, |run, after| {
            let is_quoted = code.len() - after.len() > first_quote;
            let is_shown = is_open || (!is_quoted && is_key(run) && after.trim_start().starts_with('='));
            if is_shown && !holds_a_token(run) { run.to_owned() } else { stars(run) }
        });
        result += &rewrite_runs(comment, is_content, |run, _| stars(run));
    }
    result
}
