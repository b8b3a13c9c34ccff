//! The flags of `provider add` for the settings that a driver's manifest describes.

use clap::Args;
use toml_edit::{InlineTable, Value};

use super::add::absolute;
use crate::cli::failure::Failure;
use crate::kinds::described::Form;
use crate::provider::{DriverName, installed};
use crate::report::Complaint;

#[derive(Args)]
pub struct OwnSettings {
    /// A setting of onprem or of an installed driver; NAME.KEY sets one key of a map
    #[arg(long, value_name = "NAME=VALUE")]
    setting: Vec<String>,
    /// The same for a secret, which this environment variable holds
    #[arg(long, value_name = "NAME=VARIABLE")]
    setting_env: Vec<String>,
    /// The same for a secret, which this file holds
    #[arg(long, value_name = "NAME=FILE")]
    setting_file: Vec<String>,
}

impl OwnSettings {
    pub fn table(&self, driver: &str) -> Result<Option<Value>, Failure> {
        let manifest = match DriverName::built_in(driver) {
            Some(built_in) => built_in.manifest(),
            None => installed::find(driver)?.map(|it| &it.manifest),
        };
        let described = manifest.map_or(&[][..], |it| &it.settings);
        let plain = |name: &str, text: &str| match described.iter().find(|it| it.name == name).map(|it| it.form) {
            None | Some(Form::Text) => text.into(),
            Some(Form::Path) => absolute(text).into(),
            Some(_) => text.parse().unwrap_or_else(|_| Value::from(text)),
        };
        let reference = |form, text: String| InlineTable::from_iter([(form, text)]).into();
        let mut table = InlineTable::new();
        gather(&mut table, "--setting", &self.setting, plain)?;
        gather(&mut table, "--setting-env", &self.setting_env, |_, name| reference("env", name.to_owned()))?;
        gather(&mut table, "--setting-file", &self.setting_file, |_, path| reference("file", absolute(path)))?;
        Ok((!table.is_empty()).then(|| table.into()))
    }
}

/// No complaint quotes an assignment, which may be a secret that was typed in the wrong place.
fn gather(
    table: &mut InlineTable,
    flag: &str,
    assignments: &[String],
    value: impl Fn(&str, &str) -> Value,
) -> Result<(), Failure> {
    let refuse = |what: &str, fix: &str| Failure::Usage(Complaint::new(format!("{flag} {what}")).hint(fix));
    for assignment in assignments {
        let (name, text) =
            assignment.split_once('=').ok_or_else(|| refuse("lacks `=`", "write it like region=north"))?;
        let (name, value) = (name.trim(), value(name.trim(), text.trim()));
        let (holder, key) = match name.split_once('.') {
            Some((map, key)) => (table.entry(map).or_insert(InlineTable::new().into()).as_inline_table_mut(), key),
            None => (Some(&mut *table), name),
        };
        if holder.is_none_or(|holder| holder.insert(key, value).is_some()) {
            return Err(refuse("gives a setting that is already given", "keep one"));
        }
    }
    Ok(())
}
