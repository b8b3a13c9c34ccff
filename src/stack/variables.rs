//! `[variables]`: their declarations, and the value that each is given.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::data;
use super::expand::Reading;
use super::inputs::{ENVIRONMENT_PREFIX, Given, Inputs, Origin};
use super::types::{self, Type};
use crate::expr::{Setting, Variable, Variables, has_expression};
use crate::source::{Content, Diagnostic, Diagnostics, Item, Severity, Table, closest, one_of, suggestion};

pub const MOST_VARIABLES: usize = 1000;

#[derive(Default)]
pub struct Declared {
    pub variables: Variables,
    /// What is wrong with each, held back so that a command which needs few of them hears only of those.
    pub complaints: BTreeMap<String, Diagnostics>,
    pub secrets: Vec<String>,
    /// A line for each of the others that is set.
    pub plain_values: String,
}

impl Declared {
    pub fn complain_of_those_used(&mut self, reading: &Reading<'_>) {
        let used = reading.variables.take().into_iter().filter_map(|name| self.complaints.remove(&name));
        used.for_each(|complaints| reading.diagnostics.take_over(complaints));
    }
}

struct Declaration {
    default: Option<Json>,
    value_type: Type,
    is_required: bool,
    is_secret: bool,
    description: Option<String>,
}

pub fn read(root: &mut Table<'_>, inputs: &Inputs) -> Declared {
    let mut declared = Declared::default();
    let items = root.get("variables").and_then(|item| item.entries()).unwrap_or_default();
    if let Some(extra) = items.get(MOST_VARIABLES) {
        extra.key_error("there are over 1,000 variables", "gather them in lists and tables");
    }
    for item in items.into_iter().take(MOST_VARIABLES) {
        let diagnostics = Diagnostics::default();
        let declaration = declare(Item { diagnostics: &diagnostics, ..item });
        let value = settle(Item { diagnostics: &diagnostics, ..item }, &declaration, inputs);
        let value = if diagnostics.errors() > 0 { Setting::Unusable } else { value };
        if let (Setting::Given(json), false) = (&value, declaration.is_secret) {
            declared.plain_values += &format!("{}={json}\n", item.key);
        }
        declared.variables.insert(item.key.to_owned(), Variable::new(value, declaration.is_secret));
        declared.secrets.extend(declaration.is_secret.then(|| item.key.to_owned()));
        declared.complaints.insert(item.key.to_owned(), diagnostics);
    }
    inputs.mistakes.iter().for_each(|mistake| root.diagnostics.add(mistake.clone()));
    let strays = inputs.given.iter().filter(|given| !declared.variables.keys().any(|name| given.is_for(name)));
    strays
        .filter_map(|given| explain_stray(given, &declared.variables, inputs))
        .for_each(|it| root.diagnostics.add(it));
    declared
}

/// A misspelt name would leave the default in force, and that may be another stack.
fn explain_stray(given: &Given, variables: &Variables, inputs: &Inputs) -> Option<Diagnostic> {
    let meant = closest(&given.name, variables.keys().map(String::as_str));
    let is_loose = inputs.are_shared || matches!(given.origin, Origin::Environment);
    let fix = match meant {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if is_loose => return None,
        None if given.name == "variables" => "leave out the `[variables]` line".to_owned(),
        None if variables.is_empty() => "declare it in [variables], or leave it out".to_owned(),
        None => format!("use {}", one_of(variables.keys().map(|name| format!("`{name}`")))),
    };
    let message = format!("{} sets `{}`, but the stack file has no such variable", given.source(), given.name);
    let severity = if is_loose { Severity::Warning } else { Severity::Error };
    Some(Diagnostic { severity, elsewhere: given.place(), ..Diagnostic::error(None, message, fix) })
}

fn declare(item: Item<'_>) -> Declaration {
    check_name(item, "a variable");
    let Some(mut table) = matches!(item.content(), Content::Table(_)).then(|| item.table()).flatten() else {
        let default = read_default(item, None);
        let value_type = default.as_ref().map_or(Type::Text, Type::of);
        return Declaration { default, value_type, is_required: false, is_secret: false, description: None };
    };
    let stated = table.get("type").and_then(read_type);
    let default = table.get("default").and_then(|item| read_default(item, stated));
    let mut switch = |key| table.get(key).and_then(|item| item.boolean()).unwrap_or(false);
    let (is_required, is_secret) = (switch("required"), switch("secret"));
    if is_required && default.is_some() {
        let message = "`required` and `default` exclude each other";
        table.diagnostics.error(table.span_of("required"), message, "keep one of the two");
    }
    let description = table.get("description").and_then(|item| item.text()).map(str::to_owned);
    table.suggest_for("secret", &["sensitive"]);
    table.suggest_for("default", &["value"]);
    table.finish(&format!("the declaration of `{}` (a table that is a value goes under `default`)", item.key));
    let value_type = stated.or(default.as_ref().map(Type::of)).unwrap_or(Type::Text);
    Declaration { default, value_type, is_required, is_secret, description }
}

/// It has to do as a name in an expression and in the environment.
pub fn check_name(item: Item<'_>, what: &str) {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let name = item.key;
    if !(name.len() <= 63 && name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(is_part)) {
        let fix = "use up to 63 letters, digits and `_`, starting with a letter";
        item.key_error(format!("`{name}` cannot be the name of {what}"), fix);
    }
}

fn read_type(item: Item<'_>) -> Option<Type> {
    let word = item.keyword()?;
    let found = types::NAMES.iter().chain(types::SYNONYMS).find(|(name, _)| *name == word).map(|(_, it)| *it);
    let names: Vec<_> = types::NAMES.iter().map(|(name, _)| *name).collect();
    found.or_else(|| item.reject(format!("there is no type \"{word}\""), suggestion(&word, &names)))
}

fn read_default(item: Item<'_>, stated: Option<Type>) -> Option<Json> {
    let Some(value) = data::to_json(item.node) else {
        return item.reject("a default cannot hold a date, or a number that is out of range", "put it in quotes");
    };
    if holds_expression(&value) {
        return item.reject("a default cannot hold an expression", "move the expression to where the value is used");
    }
    let Some(stated) = stated else { return Some(value) };
    let (wanted, fix) = stated.wording();
    stated.read(item.node, None).or_else(|| item.reject(format!("the default is not {wanted}"), fix))
}

fn holds_expression(value: &Json) -> bool {
    match value {
        Json::String(text) => has_expression(text),
        Json::Array(members) => members.iter().any(holds_expression),
        Json::Object(entries) => entries.values().any(holds_expression),
        _ => false,
    }
}

fn settle(item: Item<'_>, declaration: &Declaration, inputs: &Inputs) -> Setting<Json> {
    let (name, Declaration { default, value_type, is_required, is_secret, description }) = (item.key, declaration);
    let Some(given) = inputs.given.iter().rfind(|given| given.is_for(name)) else {
        return match default {
            Some(value) => Setting::Given(value.clone()),
            None if *is_secret && inputs.can_lack_secrets => Setting::Unusable,
            None if *is_required => {
                let about = description.as_ref().map(|text| format!(" ({text})")).unwrap_or_default();
                let flag = if *is_secret { String::new() } else { format!("pass --var {name}=VALUE, ") };
                let fix = format!("{flag}set {ENVIRONMENT_PREFIX}{name}, or put it in a --var-file");
                item.key_error(format!("the variable `{name}` is required{about}"), fix);
                Setting::Unusable
            }
            None => Setting::Unset,
        };
    };
    let complain = |what: String, fix: &str| {
        let message = format!("the value that {} gives `{name}` is {what}", given.source());
        let complaint = Diagnostic::error(Some(item.key_span.clone()), message, fix);
        item.diagnostics.add(Diagnostic { elsewhere: given.place(), ..complaint });
        Setting::Unusable
    };
    if *is_secret && matches!(given.origin, Origin::Flag) {
        let fix = format!("set {ENVIRONMENT_PREFIX}{name}, or put it in a --var-file");
        item.diagnostics.warn(item.key_span, format!("with --var, `{name}` shows in the list of processes"), fix);
    }
    let (wanted, fix) = value_type.wording();
    match given.value.as_ref().and_then(|node| value_type.read(node, default.as_ref())) {
        None => complain(format!("not {wanted}"), fix),
        // This is what a CI system makes of a secret that it lacks.
        Some(Json::String(text)) if *is_required && text.trim().is_empty() => {
            if *is_secret && inputs.can_lack_secrets {
                return Setting::Unusable;
            }
            complain("empty".to_owned(), "it is required: check what should have set it")
        }
        Some(value) => Setting::Given(value),
    }
}
