//! `provider add --host`.

use toml_edit::{Item, Table, Value};

use super::add::absolute;
use crate::cli::failure::Failure;
use crate::report::Complaint;

const NUMBERS: [&str; 4] = ["port", "cores", "memory_gib", "disk_gib"];
const PATHS: [&str; 2] = ["key", "known_hosts"];

/// A table for each host. No complaint quotes a flag, which may hold a secret that was typed in the wrong place.
pub fn table(flags: &[String]) -> Result<Option<Item>, Failure> {
    let refuse = |what: &str, fix: &str| Failure::Usage(Complaint::new(format!("--host {what}")).hint(fix));
    let malformed = || refuse("is not NAME:KEY=VALUE,...", "write it like a:address=10.0.0.11,cores=8,memory_gib=32");
    let mut hosts = Table::new();
    hosts.set_implicit(true);
    for flag in flags {
        let (name, settings) = flag.split_once(':').ok_or_else(malformed)?;
        let mut host = Table::new();
        for setting in settings.split(',').filter(|setting| !setting.trim().is_empty()) {
            let (key, text) = setting.split_once('=').ok_or_else(malformed)?;
            if host.insert(key.trim(), value(key.trim(), text.trim()).into()).is_some() {
                return Err(refuse("gives one key twice", "keep one"));
            }
        }
        if hosts.insert(name.trim(), host.into()).is_some() {
            return Err(refuse("gives one name twice", "give each host a name of its own"));
        }
    }
    Ok((!hosts.is_empty()).then(|| hosts.into()))
}

fn value(key: &str, text: &str) -> Value {
    let number = text.parse::<i64>().map(Value::from).or_else(|_| text.parse::<f64>().map(Value::from));
    match number {
        Ok(number) if NUMBERS.contains(&key) => number,
        _ if PATHS.contains(&key) => absolute(text).into(),
        _ => text.into(),
    }
}
