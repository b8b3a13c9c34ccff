//! The environment of a program that must not see any cloud's credentials.

use std::process::Command;

/// What any program needs to find its files and the network.
const BASIC: [&str; 20] = [
    "PATH",
    "HOME",
    "USER",
    "LOGNAME",
    "TMPDIR",
    "TZ",
    "LANG",
    "LANGUAGE",
    "LC_*",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "all_proxy",
    "no_proxy",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "REQUESTS_CA_BUNDLE",
];

/// Leaves the basic variables, and those that `patterns` name. A pattern may end in `*`.
pub fn scrub(command: &mut Command, patterns: &[impl AsRef<str>]) {
    let fits = |name: &str, pattern: &str| pattern.strip_suffix('*').map_or(name == pattern, |it| name.starts_with(it));
    let is_kept = |name: &str| BASIC.into_iter().chain(patterns.iter().map(AsRef::as_ref)).any(|it| fits(name, it));
    command.env_clear().envs(std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_kept)));
}
