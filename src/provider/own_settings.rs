//! `[provider.NAME.settings]`, as the driver's manifest describes them.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;

use super::{DriverName, masking, reference};
use crate::driver::Setting;
use crate::kinds::described::{Field, Form};
use crate::source::{Content, Item, Node, Table};

const KEY: &str = "settings";

pub fn read(
    provider: &mut Table<'_>,
    fields: &[Field],
    driver: DriverName,
    directory: &Path,
) -> BTreeMap<&'static str, Setting> {
    let none = Node::new(provider.span.clone(), Content::Table(Vec::new()));
    let item = provider.get(KEY).unwrap_or(Item::root(&none, provider.diagnostics));
    let Some(mut table) = item.table() else { return BTreeMap::new() };
    let mut settings = BTreeMap::new();
    for field in fields {
        let example =
            if field.is_secret && field.form == Form::Text { "{ env = \"NAME\" }" } else { field.form.example() };
        let setting = match table.get(field.name) {
            Some(item) => read_one(field, item, driver, directory),
            None if field.is_required => {
                table.report_missing(field.name, format!("add `{} = {example}` to the provider's `{KEY}`", field.name));
                None
            }
            None => field.default.clone().map(Setting::Plain),
        };
        settings.extend(setting.map(|setting| (field.name, setting)));
    }
    table.finish(&format!("`{KEY}` for the {driver} driver"));
    settings
}

fn read_one(field: &Field, item: Item<'_>, driver: DriverName, directory: &Path) -> Option<Setting> {
    let secret = |item| reference::read(item, Some(driver), directory);
    match (field.form, field.is_secret) {
        (Form::Map, true) => {
            let entries = item.entries()?.into_iter().filter_map(|it| Some((it.key.to_owned(), secret(it)?)));
            Some(Setting::Secrets(entries.collect()))
        }
        (_, true) => secret(item).map(Setting::Secret),
        (Form::Path, _) => {
            let path = reference::path(item, directory)?;
            Some(Setting::Plain(json!(std::path::absolute(&path).unwrap_or(path).to_string_lossy())))
        }
        (Form::Text, _) => reference::harmless(item).map(|text| Setting::Plain(json!(text))),
        _ => match field.read(item)? {
            value if masking::holds_a_token(&value.to_string()) => reference::refuse_token(item),
            value => Some(Setting::Plain(value)),
        },
    }
}
