//! `[setting.NAME]` and `[kind.KIND.field.NAME]`.

use super::{identifier, line, switch};
use crate::kinds::described::{Change, Field, Form, RESERVED_FIELDS};
use crate::model::Kind;
use crate::source::{Item, Table, suggestion};

const PLAIN: [Form; 7] = [Form::Text, Form::Integer, Form::Number, Form::Boolean, Form::List, Form::Map, Form::Path];
const REFERENCES: [&str; 2] = ["reference", "references"];
const CHANGES: [Change; 4] = [Change::InPlace, Change::Restart, Change::Replace, Change::Grow];

pub fn read_setting(item: Item<'_>) -> Option<Field> {
    let (name, mut table) = (identifier(item, "a setting")?, item.table()?);
    let word = table.require("type", "\"text\"").and_then(|item| item.choice(&PLAIN.map(Form::word)));
    let setting = read_common(name, word.and_then(plain), &mut table);
    table.finish(&format!("[setting.{name}]"));
    setting
}

/// `kinds` are all that the manifest has.
pub fn read_field(item: Item<'_>, kinds: &[Kind], can_stop: bool) -> Option<Field> {
    let (name, mut table) = (identifier(item, "a field")?, item.table()?);
    if RESERVED_FIELDS.contains(&name) {
        item.key_error(format!("`{name}` has one meaning for every kind, so it cannot be a field"), "rename it");
    }
    let form = read_form(&mut table, kinds);
    let field = read_common(name, form, &mut table);
    let change = table.require("change", "\"replace\"").and_then(|item| read_change(item, form, can_stop));
    let is_chosen = switch(&mut table, "chosen");
    if let Some(item) = table.peek("chosen").filter(|_| is_chosen)
        && field.as_ref().is_some_and(|it| it.is_required || it.default.is_some())
    {
        item.key_error("the cloud cannot choose what is `required` or has a `default`", "keep one of the two");
    }
    table.finish(&format!("the field `{name}`"));
    Some(Field { change: change?, is_chosen, ..field? })
}

fn plain(word: &str) -> Option<Form> {
    PLAIN.into_iter().find(|form| form.word() == word)
}

fn read_form(table: &mut Table<'_>, kinds: &[Kind]) -> Option<Form> {
    let words = [&PLAIN.map(Form::word)[..], &REFERENCES].concat();
    let word = table.require("type", "\"text\"").and_then(|item| item.choice(&words));
    let (target, is_exclusive) = (table.get("kind"), switch(table, "exclusive"));
    let is_apt = |key: &&str| word.is_none_or(|it| it == REFERENCES[0] || (it == REFERENCES[1] && *key == "kind"));
    for item in ["kind", "exclusive"].into_iter().filter(|key| !is_apt(key)).filter_map(|key| table.peek(key)) {
        item.key_error(format!("`{}` is for a reference", item.key), "remove it, or check `type`");
    }
    if let Some(form) = plain(word?) {
        return Some(form);
    }
    let Some(target) = target else {
        table.report_missing("kind", "add the kind that it refers to");
        return None;
    };
    let (name, names) = (target.keyword()?, kinds.iter().map(|kind| kind.name).collect::<Vec<_>>());
    let to = kinds.iter().copied().find(|kind| kind.name == name);
    let to = to.or_else(|| target.reject(format!("the manifest has no kind `{name}`"), suggestion(&name, &names)))?;
    Some(if word? == REFERENCES[0] { Form::Reference { to, is_exclusive } } else { Form::References(to) })
}

fn read_common(name: &'static str, form: Option<Form>, table: &mut Table<'_>) -> Option<Field> {
    let description = table.get("description").and_then(line).unwrap_or_default();
    let [is_required, is_secret] = ["required", "secret"].map(|key| switch(table, key));
    let default = table.get("default");
    let field = Field { description, is_required, is_secret, ..Field::new(name, form?) };
    if is_secret && ![Form::Text, Form::Map].contains(&field.form) {
        table.peek("secret")?.key_error("only `text` and `map` can be secret", "change the `type`");
    }
    let is_plain_data = !matches!(field.form, Form::Path | Form::Reference { .. } | Form::References(_));
    let default = default.and_then(|item| match () {
        () if is_required => item.reject("what is `required` has no `default`", "keep one of the two"),
        () if is_secret || !is_plain_data => {
            item.reject("a secret, a path or a reference has no `default`", "remove it")
        }
        () => field.read(item),
    });
    Some(Field { default, ..field })
}

fn read_change(item: Item<'_>, form: Option<Form>, can_stop: bool) -> Option<Change> {
    let word = item.choice(&CHANGES.map(Change::word))?;
    match CHANGES.into_iter().find(|change| change.word() == word)? {
        Change::Restart if !can_stop => {
            item.reject("only what can stop can restart", "give the kind `can_stop = true`")
        }
        Change::Grow if form? != Form::Integer => item.reject("only an `integer` can grow", "choose another `change`"),
        change => Some(change),
    }
}
