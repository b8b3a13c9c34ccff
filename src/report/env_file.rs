//! `NAME=VALUE` lines. In no syntax can a value set another variable, or run anything.

/// Always one line, so that it does no harm in a file whose reader knows nothing of quotes.
pub fn shell(name: &str, value: &str) -> String {
    if !value.is_empty() && value.chars().all(|c| c.is_ascii_alphanumeric() || "_-.,:/@%+".contains(c)) {
        return format!("{name}={value}\n");
    }
    if super::text::clean(value) == value {
        return format!("{name}='{}'\n", value.replace('\'', r"'\''"));
    }
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" _.,:/@+".contains(&byte);
    let escape = |byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") };
    let escaped: String = value.bytes().map(escape).collect();
    if value.ends_with('\n') {
        // A substitution drops the final newlines, unless something follows them.
        format!("{name}=\"$(printf '{escaped}.')\"; {name}=${{{name}%.}}\n")
    } else {
        format!("{name}=\"$(printf '{escaped}')\"\n")
    }
}

pub fn github(name: &str, value: &str) -> String {
    dotenv(name, value).unwrap_or_else(|| {
        let end = (0_u64..).map(|number| format!("END_{number}")).find(|end| !value.contains(end)).unwrap_or_default();
        format!("{name}<<{end}\n{value}\n{end}\n")
    })
}

/// `None` for a value of several lines, which this syntax cannot hold.
pub fn dotenv(name: &str, value: &str) -> Option<String> {
    (!value.contains(['\n', '\r'])).then(|| format!("{name}={value}\n"))
}
