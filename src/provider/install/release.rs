//! The words that pick out one release of a driver. Flags and an index follow the same rules.

use crate::driver::manifest;

/// In `NAME@latest`.
pub const LATEST: &str = "latest";
pub const NAME_RULE: &str = "use up to 63 of a-z, 0-9, `-` and `_`, starting with a letter";
const LONGEST_PATH: usize = 255;

pub fn parse_name(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_ascii_lowercase()).filter(|name| manifest::is_driver_name(name)).ok_or(NAME_RULE)
}

pub fn parse_version(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    manifest::is_version(text).then(|| text.to_owned()).ok_or("write it like 1.2.0")
}

pub fn parse_checksum(text: &str) -> Result<String, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let digits = text.strip_prefix("sha256:").unwrap_or(&text);
    let is_whole = digits.len() == 64 && digits.bytes().all(|it| it.is_ascii_hexdigit());
    is_whole.then(|| format!("sha256:{digits}")).ok_or("write sha256: and 64 hex digits, as `driver install` prints it")
}

/// Git can take it neither for an option nor for a refspec.
pub fn parse_revision(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    let is_plain = text.len() <= LONGEST_PATH
        && text.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || "._-+/@".contains(c))
        && !text.contains("..");
    is_plain.then(|| text.to_owned()).ok_or("give the plain name of a branch or a tag, or a commit's id")
}

/// Empty for the top.
pub fn parse_subdirectory(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    let parts: Vec<_> = text.split('/').filter(|part| !["", "."].contains(part)).collect();
    let is_inside = !text.starts_with('/') && !parts.contains(&"..");
    let is_plain = text.len() <= LONGEST_PATH && !text.contains(|c: char| c.is_control() || c == '\\');
    (is_inside && is_plain).then(|| parts.join("/")).ok_or("give a relative path, with `/` and without `..`")
}

pub fn may_be_a_commit(revision: &str) -> bool {
    (7..=64).contains(&revision.len()) && revision.bytes().all(|it| it.is_ascii_hexdigit())
}

/// Orders as Semantic Versioning does, except that every release outranks every pre-release.
pub fn rank(version: &str) -> impl Ord + use<> {
    let version = version.to_ascii_lowercase();
    let version = version.trim_start_matches('v').split('+').next().unwrap_or_default();
    let (release, early) = version.split_once('-').map_or((version, None), |(release, early)| (release, Some(early)));
    // A number is an `Ok`, which comes before any `Err`.
    let parts = |text: &str| text.split('.').map(|it| it.parse::<u64>().map_err(|_| it.to_owned())).collect::<Vec<_>>();
    let is_release = early.is_none() && parts(release).iter().all(Result::is_ok);
    (is_release, parts(release), early.map(parts))
}
