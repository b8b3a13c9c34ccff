//! Checks between resources that hold for every kind.

use std::collections::BTreeMap;

use crate::kinds::{self, Body, Bond, Declaration, Declarations, Dialect, Reference};
use crate::model::{Key, Link, Selector, Value, ZONE, Zone};
use crate::source::{Diagnostics, Span, closest};

/// Past this many errors, finding what each name might have meant is only slow.
const MOST_EXPLAINED: usize = 5000;

pub fn check(declarations: &Declarations, dialect: &Dialect, diagnostics: &Diagnostics) {
    check_references(declarations, diagnostics);
    check_names(declarations, diagnostics);
    check_former_names(declarations, diagnostics);
    for declaration in declarations.all() {
        check_agreements(declaration, declarations, diagnostics);
    }
    for check in dialect.definitions().filter_map(|definition| definition.check) {
        check(declarations, diagnostics);
    }
}

fn check_references(declarations: &Declarations, diagnostics: &Diagnostics) {
    let mut occupants = BTreeMap::new();
    for declaration in declarations.all() {
        for Reference { to, span, bond } in &declaration.references {
            if check_declared(to, span, declarations, diagnostics)
                && *bond == Bond::Exclusive
                && let Some(occupant) = occupants.insert(to, &declaration.key)
            {
                let fix = format!("one {} serves one user: declare another", to.kind);
                diagnostics.error(span, format!("{to} is already used by {occupant}"), fix);
            }
        }
    }
}

pub fn check_declared(key: &Key, span: &Span, declarations: &Declarations, diagnostics: &Diagnostics) -> bool {
    let is_declared = declarations.get(key).is_some();
    let may_be_unread = declarations.is_partial && kinds::by_name(key.kind.name).is_some_and(|it| it.can_be_inline);
    if !is_declared && !may_be_unread && diagnostics.errors() < MOST_EXPLAINED {
        let (message, fix) = explain_dangling(key, declarations);
        diagnostics.error(span, message, fix);
    }
    is_declared
}

fn explain_dangling(wanted: &Key, declarations: &Declarations) -> (String, String) {
    let Key { kind, name } = wanted;
    let mut others = kinds::ALL.iter().map(|definition| definition.kind.key(name));
    let message = match others.find(|other| declarations.get(other).is_some()) {
        Some(other) => format!("the file declares {other}, but no {wanted}"),
        None => format!("the file declares no {wanted}"),
    };
    let mut names = declarations.names_of(*kind);
    let only = names.next().filter(|_| names.next().is_none());
    let fix = match closest(name, declarations.names_of(*kind)).or(only) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("declare `[{wanted}]`; for one that is not yours, give it `existing = {{ id = \"...\" }}`"),
    };
    (message, fix)
}

/// No two declarations may stand for one object.
fn check_names(declarations: &Declarations, diagnostics: &Diagnostics) {
    let mut holders = BTreeMap::new();
    for declaration in declarations.all() {
        let (selector, field) = match &declaration.body {
            Body::Owned(_) if declaration.key.kind.is_part() => continue,
            Body::Owned(resource) => (Selector::Name(resource.name.clone()), "name"),
            Body::Existing(selector) => (selector.clone(), "existing"),
            Body::Invalid => continue,
        };
        if let Some(holder) = holders.insert((declaration.key.kind, selector.clone()), &declaration.key) {
            let message = format!("{holder} has the {selector} too");
            diagnostics.error(declaration.span_of(field), message, "declare each object once, under a name of its own");
        }
    }
}

/// An object that bears a former name must stand for one resource alone, however far the renaming has got.
fn check_former_names(declarations: &Declarations, diagnostics: &Diagnostics) {
    let mut heirs = BTreeMap::new();
    for declaration in declarations.all().iter().filter(|it| !it.key.kind.borrows_labels()) {
        let Some(old) = declaration.resource().and_then(|it| it.renamed_from.as_ref()) else { continue };
        let (span, key) = (declaration.span_of("renamed_from"), &declaration.key);
        if declarations.get(old).is_some_and(|it| it.resource().is_some()) {
            let fix = "rename in one apply; in a later one, take `renamed_from` out and use that name again";
            diagnostics.error(span, format!("{key} is renamed from {old}, which the file still declares"), fix);
        } else if let Some(heir) = heirs.insert(old, key) {
            let fix = "give each its own; in a repeated table, write it like \"old-{{ each.key }}\"";
            diagnostics.error(span, format!("{heir} and {key} are both renamed from {old}"), fix);
        }
    }
}

fn check_agreements(declaration: &Declaration, declarations: &Declarations, diagnostics: &Diagnostics) {
    for agreement in declaration.resource().iter().flat_map(|resource| &resource.agreements) {
        let (field, [first, second]) = (agreement.field, &agreement.between);
        let (Some(one), Some(other)) = (known(first, field, declarations), known(second, field, declarations)) else {
            continue;
        };
        // Two `existing` declarations may be one object, which only the cloud can tell.
        let is_existing = |value: &Value| match value {
            Value::Link(Link::Resource(key)) => declarations.get(key).is_none_or(|found| found.resource().is_none()),
            _ => false,
        };
        if one != other && !(is_existing(&one) && is_existing(&other)) {
            let reference = declaration.references.iter().find(|reference| reference.to == *second);
            diagnostics.error(
                reference.map_or(&declaration.span, |reference| &reference.span),
                format!("the {field} of {second} is {other}, but that of {first} is {one}"),
                format!("put both in one {field}"),
            );
        }
    }
}

/// A field's value, where the file alone settles it.
fn known(key: &Key, field: &str, declarations: &Declarations) -> Option<Value> {
    let resource = declarations.get(key)?.resource()?;
    if field != ZONE {
        let value = resource.spec.fields().get(field).cloned();
        return value
            .filter(|value| !matches!(value, Value::Link(Link::Resource(to)) if declarations.get(to).is_none()));
    }
    match resource.zone.as_ref()? {
        Zone::Named(name) => Some(name.as_str().into()),
        Zone::Of(host) => declarations.get(host)?.resource()?.zone_name().map(Value::from),
        Zone::Any => None,
    }
}
