//! An instance's metadata. A stack file gets committed, so it holds only what cannot be a secret.

use serde_json::json;

use super::Files;
use super::text::{self, Table, literal, nest, put};
use crate::kinds::find_private_key;
use crate::kinds::instance::SSH_KEYS;
use crate::model::{Key, Object};

/// Keys that the cloud and its images read as settings.
const SETTINGS: [&str; 4] = ["serial-port-enable", "enable-oslogin", "install-unified-agent", "block-project-ssh-keys"];
const FLAGS: [&str; 11] = ["", "0", "1", "true", "false", "yes", "no", "on", "off", "enabled", "disabled"];

/// What goes beside the stack file.
pub struct Private<'a> {
    stem: &'a str,
    /// The names and contents of user data files.
    files: Vec<(String, String)>,
    /// The values of secret variables.
    secrets: Table,
}

impl<'a> Private<'a> {
    pub fn new(stem: &'a str) -> Self {
        Self { stem, files: Vec::new(), secrets: Table::new() }
    }

    pub fn write(&mut self, table: &mut Table, object: &Object, key: &Key, field: &str, text: &str) {
        let Some(name) = field.strip_prefix("metadata.").or((field == "ssh_public_key").then_some(SSH_KEYS)) else {
            let file = format!("{}.{}.user-data", self.stem, key.name);
            put(table, "user_data_file", literal(&file));
            return self.files.push((file, text.to_owned()));
        };
        // `ssh_public_key` drops a key's comment, and without user data it brings its own.
        let is_exact = |(user, public): &(&str, &str)| {
            let is_bare = public.split(' ').count() == 2 && !public.contains(char::is_control);
            name == SSH_KEYS && is_bare && *user != "root" && object.fields.get("user_data").is_some()
        };
        if let Some((user, public)) = text.split_once(':').filter(is_exact) {
            table.extend((user != "yc-user").then(|| ("ssh_username".to_owned(), literal(user))));
            return put(table, "ssh_public_key", literal(public));
        }
        let is_public = SETTINGS.contains(&name) || FLAGS.contains(&text.trim().to_ascii_lowercase().as_str());
        if (is_public || name == SSH_KEYS) && find_private_key(text).is_none() {
            return nest(table, "metadata", name, literal(text));
        }
        let mut variable =
            format!("{}_{}", key.name, name.to_ascii_lowercase()).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if variable.starts_with(|c: char| c.is_ascii_digit()) {
            variable.insert(0, 'x');
        }
        while self.secrets.contains_key(&variable) {
            variable.push('_');
        }
        nest(table, "metadata", name, format!("{{{{ var.{variable} }}}}").into());
        self.secrets.insert(variable, text.into());
    }

    /// Adds its files to `files`, and gives the `[variables]` table.
    pub fn finish(self, files: &mut Files) -> String {
        files.private = self.files;
        if self.secrets.is_empty() {
            return String::new();
        }
        let name = format!("{}.secrets.toml", self.stem);
        let comment = text::comment(&format!("Metadata that may be secret. Give it with --var-file {name}"));
        files.private.push((name.clone(), text::body(&self.secrets)));
        files.variables = Some(name);
        let declared = self.secrets.keys().map(|name| (name.clone(), json!({ "required": true, "secret": true })));
        format!("\n{comment}[variables]\n{}", text::body(&declared.collect()))
    }
}
