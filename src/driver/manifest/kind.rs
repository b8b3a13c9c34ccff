//! `[kind.NAME]`.

use super::{entries, field, identifier, members, switch};
use crate::kinds::described::{self, ADDRESS, Change, Description, Field, Form, RESERVED_KINDS};
use crate::kinds::{self, Definition, address, grammar, instance};
use crate::model::{Capability, Kind, PUBLIC_IP};
use crate::source::{Item, Table};

const MOST_KINDS: usize = 200;

pub fn read_all(root: &mut Table<'_>, has_address_hooks: bool) -> (&'static [Definition], Vec<Capability>) {
    let items = entries(root.get("kind"));
    if !(1..=MOST_KINDS).contains(&items.len()) {
        let fix = "describe each under `[kind.NAME]`";
        root.diagnostics.error(root.span_of("kind"), format!("a manifest has 1 to {MOST_KINDS} kinds"), fix);
        return Default::default();
    }
    // A field may refer to a kind that comes later.
    let heads: Vec<_> = items.into_iter().filter_map(head).collect();
    let kinds: Vec<_> = heads.iter().map(|(kind, _)| *kind).collect();
    if has_address_hooks && ![instance::KIND, address::KIND].iter().all(|kind| kinds.contains(kind)) {
        let message = "`address_hooks` needs the kinds `instance` and `address`";
        root.diagnostics.error(root.span_of("capabilities"), message, "describe both, or switch it off");
    }
    let (definitions, capabilities): (Vec<_>, _) =
        heads.into_iter().map(|(kind, table)| read(kind, table, &kinds, has_address_hooks)).unzip();
    (definitions.leak(), capabilities)
}

fn head(item: Item<'_>) -> Option<(Kind, Table<'_>)> {
    let (name, mut table) = (identifier(item, "a kind")?, item.table()?);
    if RESERVED_KINDS.contains(&name) {
        item.key_error(format!("`{name}` has another meaning in a stack file"), "choose another name");
    }
    let service = table.get("service").and_then(|item| item.choice(&kinds::services()));
    Some((described::kind(name, service.unwrap_or(instance::KIND.service), switch(&mut table, "holds_data")), table))
}

fn read(kind: Kind, mut table: Table<'_>, kinds: &[Kind], has_address_hooks: bool) -> (Definition, Capability) {
    let [unique_names, can_stop, has_zone] = ["unique_names", "can_stop", "has_zone"].map(|it| switch(&mut table, it));
    let typical_seconds = table.get("typical_seconds").and_then(|item| item.positive_integer());
    let mut facts: Vec<_> = members(table.get("facts")).into_iter().filter_map(fact).collect();
    let volatile = members(table.get("volatile_facts"));
    let volatile_facts = volatile.into_iter().filter_map(|item| item.choice(&facts)).collect();
    let fields = entries(table.get("field")).into_iter();
    let mut fields: Vec<_> = fields.filter_map(|item| field::read_field(item, kinds, can_stop)).collect();

    let attaches_address = has_address_hooks && kind == instance::KIND;
    if let Some(&to) = kinds.iter().find(|it| attaches_address && **it == address::KIND) {
        if fields.iter().any(|field| field.name == ADDRESS) {
            let message = format!("`address_hooks` gives an instance its field `{ADDRESS}`");
            table.diagnostics.error(table.span_of("field"), message, "remove this description of it");
        }
        fields.push(Field::new(ADDRESS, Form::Reference { to, is_exclusive: true }));
    }
    if (attaches_address || (has_address_hooks && kind == address::KIND)) && !facts.contains(&PUBLIC_IP) {
        facts.push(PUBLIC_IP);
    }
    table.suggest_for("field", &["fields"]);
    table.finish(&format!("[kind.{kind}]"));
    let capability = Capability {
        unique_names,
        typical_seconds: typical_seconds.map_or(Capability::BRIEF_SECONDS, |seconds| seconds.min(24 * 3600)),
        ..capability(kind, &fields, has_zone)
    };
    let description = Description { kind, fields, can_stop, has_zone, facts, volatile_facts, attaches_address };
    (description.into_definition(), capability)
}

fn capability(kind: Kind, fields: &[Field], has_zone: bool) -> Capability {
    let pattern = |it: &Field| if it.form == Form::Map { &*format!("{}.**", it.name).leak() } else { it.name };
    let such = |is_one: &dyn Fn(&Field) -> bool| fields.iter().filter(|it| is_one(it)).map(pattern).collect::<Vec<_>>();
    let mut replaced = such(&|it| it.change == Change::Replace);
    replaced.extend(has_zone.then_some(crate::model::ZONE));
    let is_detachable = |it: &Field| {
        matches!(it.form, Form::Reference { .. } | Form::References(_))
            && it.change == Change::InPlace
            && !it.is_required
    };
    Capability {
        shows_progress: true,
        replace_fields: replaced.leak(),
        restart_fields: such(&|it| it.change == Change::Restart).leak(),
        grow_only_fields: such(&|it| it.change == Change::Grow).leak(),
        detachable_fields: such(&is_detachable).leak(),
        ..Capability::of(kind)
    }
}

fn fact(item: Item<'_>) -> Option<&'static str> {
    let name = item.keyword()?;
    let stem = name.strip_suffix(".*").unwrap_or(&name);
    if !grammar::is_word(stem, "_", grammar::LONGEST_NAME) {
        return item.reject("this cannot be a fact's name", "write it like \"private_ip\" or \"outputs.*\"");
    }
    if ["id", "name", "zone", "key"].contains(&stem) {
        return item.reject(format!("`{stem}` has one meaning for every kind, so it cannot be a fact"), "remove it");
    }
    Some(name.leak())
}
