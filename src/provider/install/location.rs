//! A directory or a git URL. A URL's login is taken out here, so that nothing else can show it.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::Error;
use crate::model::Secret;

pub const SCHEMES: [&str; 5] = ["https", "http", "ssh", "git", "file"];

pub enum Location {
    /// Absolute.
    Directory(PathBuf),
    Repository {
        url: String,
        login: Option<Login>,
    },
}

pub struct Login {
    /// The scheme and the host, which alone may be told it.
    pub origin: String,
    /// Where there is no password, it may be a token.
    pub user: Secret,
    pub password: Option<Secret>,
}

impl Location {
    pub fn parse(text: &str) -> Result<Self, Error> {
        // As git has it, a colon before any slash makes `host:path`.
        let has_host = text.split_once(':').is_some_and(|(before, _)| !before.contains('/'));
        let path = Path::new(text);
        if has_host && !path.is_dir() {
            return Self::parse_url(text).map_err(Error::BadUrl);
        }
        let directory = |it: PathBuf| if it.is_dir() { Ok(it) } else { Err(io::ErrorKind::NotADirectory.into()) };
        path.canonicalize().and_then(directory).map(Self::Directory).map_err(|error| {
            // It may be a URL that lacks its scheme.
            let shown = text.rsplit_once('@').map_or_else(|| text.to_owned(), |(_, rest)| format!("***@{rest}"));
            Error::NoDirectory(shown, error)
        })
    }

    /// No reason quotes it.
    pub fn parse_url(text: &str) -> Result<Self, &'static str> {
        const STRAY_AT: &str = "it has an `@` after its host; in a password or a path, write `/` as %2F and `@` as %40";
        let text = text.trim();
        if text.contains(char::is_control) || text.contains(['?', '#']) {
            return Err("it has a `?`, a `#` or a control character; a branch or a tag is given apart from it");
        }
        let Some((scheme, rest)) = text.split_once("://") else {
            return match text.split_once(':') {
                Some((_, path)) if path.contains('@') => Err(STRAY_AT),
                Some((host, path)) if is_host(host) && !path.starts_with([':', '-']) && !path.is_empty() => {
                    Ok(Self::Repository { url: text.to_owned(), login: None })
                }
                _ => Err("it is neither SCHEME://HOST/PATH nor HOST:PATH"),
            };
        };
        let scheme = scheme.to_ascii_lowercase();
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let whole = Self::Repository { url: format!("{scheme}://{rest}"), login: None };
        match (&*scheme, authority.rsplit_once('@')) {
            (scheme, _) if !SCHEMES.contains(&scheme) => Err("its scheme is not https, http, ssh, git or file"),
            ("file", _) if authority.is_empty() && !path.is_empty() => Ok(whole),
            ("file", _) => Err("a file URL has three slashes, and then the whole path"),
            _ if path.contains('@') => Err(STRAY_AT),
            ("https" | "http", Some((login, host))) if is_host(host) => {
                let (user, password) = login.split_once(':').map_or((login, None), |(user, it)| (user, Some(it)));
                let origin = format!("{scheme}://{host}");
                let url = format!("{origin}{path}");
                let login = Login { origin, user: unescape(user)?, password: password.map(unescape).transpose()? };
                Ok(Self::Repository { url, login: Some(login) })
            }
            (_, Some((user, _))) if scheme == "git" || (scheme == "ssh" && user.contains(':')) => {
                Err("only https and http take a password")
            }
            _ if is_host(authority) => Ok(whole),
            _ => Err("it has no plain host name"),
        }
    }

    pub fn login(&self) -> Option<&Login> {
        if let Self::Repository { login, .. } = self { login.as_ref() } else { None }
    }
}

/// Also what git is given. It never starts with `-`.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Directory(path) => path.display().fmt(f),
            Self::Repository { url, .. } => f.write_str(url),
        }
    }
}

/// With a user and a port, if any. `ssh` could take neither the user nor the host for an option.
fn is_host(text: &str) -> bool {
    let is_plain = |part: &str| {
        part.trim_start_matches('[').starts_with(|c: char| c.is_alphanumeric() || "_:".contains(c))
            && part.chars().all(|c| c.is_alphanumeric() || "._-:[]".contains(c))
    };
    text.split('@').all(is_plain)
}

fn unescape(text: &str) -> Result<Secret, &'static str> {
    let plain = percent_encoding::percent_decode_str(text).decode_utf8().ok();
    let plain = plain.filter(|it| !it.contains(char::is_control)).ok_or("its login is not one line of text")?;
    Ok(Secret::new(plain).certain(true))
}

/// Stars in place of the login and the query of each URL. Every byte keeps its offset.
pub fn blank_logins(text: &str) -> String {
    let stars = |hidden: &str| "*".repeat(hidden.len());
    let blank = |word: &str| {
        let Some((scheme, rest)) = word.split_once("://") else { return word.to_owned() };
        let (login, rest) = rest.split_at(rest.rfind('@').unwrap_or(0));
        let (place, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        let ending = query.trim_end().len();
        format!("{scheme}://{}{place}{}{}", stars(login), stars(&query[..ending]), &query[ending..])
    };
    text.split_inclusive(char::is_whitespace).map(blank).collect()
}
