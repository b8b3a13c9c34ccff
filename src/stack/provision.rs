//! The `[provision.NAME]` tables.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::expand::{Expander, Reading};
use super::formula::Context;
use super::{data, guests, outputs, playbook, relations};
use crate::expr::Sight;
use crate::kinds::guest::read_timeout;
use crate::kinds::{Declarations, grammar, instance};
use crate::model::guest::{
    Guest, LONGEST_PROVISION_NAME, OF_DRIVER, PROVISION, Playbook, PlaybookVariables, Provision,
};
use crate::model::{Facts, Flaw, Formula, Found, Key, Secret, Spread, is_slug};
use crate::source::{Content, Item, Node, Table, suggestion};

pub struct Provisions<'a> {
    pub context: &'a Arc<Context>,
    pub reading: &'a Reading<'a>,
    pub declarations: &'a Declarations,
    pub guests: &'a [Guest],
}

impl Provisions<'_> {
    pub fn read(&self, all: Item<'_>) -> Vec<Provision> {
        let items = all.entries().unwrap_or_default();
        let provisions: Vec<_> = items.into_iter().filter_map(|item| self.read_one(item)).collect();
        self.check_room_for_labels(all, &provisions);
        provisions
    }

    fn read_one(&self, item: Item<'_>) -> Option<Provision> {
        if !matches!(item.content(), Content::Table(_)) {
            item.key_error(format!("`{}` belongs to no provision", item.key), "name the table: `[provision.main]`");
            return None;
        }
        check_name(item);
        let mut table = item.table()?;
        for key in ["count", "for_each"] {
            table.refuse(key, "a provision cannot be repeated", "list all its instances in `hosts`");
        }
        let [playbook, hosts] = [("playbook", "\"site.yml\""), ("hosts", "[\"web\"]")];
        let [playbook, hosts] = [playbook, hosts].map(|(key, example)| table.require(key, example));
        let [files, variables, timeout, _] = ["files", "vars", "timeout", "when"].map(|key| table.get(key));
        suggest(&mut table);
        table.finish(&format!("provision.{}", item.key));

        let expander = Expander { reading: self.reading, sight: &Sight::Blind("this setting"), each: None };
        expander.repetition(item.node).filter(|it| !it.is_repeated && !it.members.is_empty())?;
        let settled = [playbook, hosts, files, timeout].map(|item| Some((item?, expander.data(item?.node))));
        for (item, _) in settled[..2].iter().flatten().filter(|(_, node)| node.is_none()) {
            item.error(format!("`{}` cannot be `none`", item.key), "to switch the provision off, use `when`");
        }
        let [playbook, hosts, files, timeout] = settled
            .each_ref()
            .map(|it| it.as_ref().and_then(|(item, node)| Some(item.rewritten(item.key, node.as_ref()?))));
        let (hosts, variables) = (hosts.map(|it| self.read_hosts(it)), variables.map(|it| self.read_variables(it)));
        let (timeout, (variables, sample)) = (timeout.and_then(read_timeout), variables.unzip());
        let sample = sample.unwrap_or_default();
        let playbook = self.read_playbook(playbook?, files)?;
        Some(Provision { key: PROVISION.key(item.key), playbook, hosts: hosts?, variables, sample, timeout })
    }

    fn read_playbook(&self, item: Item<'_>, files: Option<Item<'_>>) -> Option<Playbook> {
        let read_file = |item: Item<'_>| {
            let path = guests::read_path(item, self.context)?;
            match std::fs::metadata(&path) {
                Ok(_) => Some((item.text()?.to_owned(), path)),
                Err(error) => item.reject(format!("cannot read {}: {error}", path.display()), "check the path"),
            }
        };
        let has_files = files.is_some();
        let files: Vec<_> = files.iter().flat_map(Item::one_or_more).filter_map(read_file).collect();
        let path = guests::read_path(item, self.context)?;
        let (playbook, findings) = playbook::read(item.text()?, &path, self.context.directory(), &files)
            .map_or_else(|flaw| item.reject(flaw.message, flaw.fix), Some)?;
        if let Some((name, file)) = findings.unfollowed.filter(|_| !has_files) {
            item.warn(
                format!(
                    "an edit may not make the playbook run again: {name:?} in {} cannot be followed",
                    file.display()
                ),
                "list what it may name in `files`; `files = []` says that there is nothing to add",
            );
        }
        if let Some((_, file)) = findings.diverted.iter().find(|(owner, _)| self.is_in_inventory(owner)) {
            let message =
                format!("{} sets `ansible_connection`, so the playbook may run on another machine", file.display());
            return item.reject(message, "remove that; for a task on this machine, use `delegate_to: localhost`");
        }
        Some(playbook)
    }

    /// As a host or as a group.
    fn is_in_inventory(&self, name: &str) -> bool {
        let plain = |name: &str| name.replace('-', "_").trim_matches('_').to_owned();
        let mut names = self.guests.iter().flat_map(|guest| guest.table.iter().chain([&guest.key.name]));
        ["all", "ungrouped"].contains(&name)
            || name.starts_with("label_")
            || (name != "localhost" && names.any(|it| plain(it) == plain(name)))
    }

    /// In the order of the file's instances.
    fn read_hosts(&self, list: Item<'_>) -> Vec<Key> {
        let named: HashSet<_> = list.one_or_more().into_iter().filter_map(|it| self.names(it)).flatten().collect();
        self.guests.iter().filter(|guest| named.contains(&guest.key.name)).map(|guest| guest.key.clone()).collect()
    }

    fn names(&self, item: Item<'_>) -> Option<Vec<String>> {
        let word = item.keyword()?;
        let key = instance::KIND.key(word.strip_prefix("instance.").unwrap_or(&word));
        let names = match self.context.roster.find(&key) {
            Found::Table(Spread::Repeated(members)) => members.clone(),
            Found::Table(Spread::SwitchedOff | Spread::Unknowable) => return None,
            Found::One => vec![key.name],
            Found::Nothing if word == "all" => {
                return Some(self.guests.iter().filter(|it| !it.is_existing).map(|it| it.key.name.clone()).collect());
            }
            Found::Nothing => {
                let names = self.guests.iter().map(|it| it.table.as_deref().unwrap_or(&it.key.name));
                let mut names: Vec<_> = names.chain(["all"]).collect();
                names.dedup();
                return item.reject(format!("the file declares no {key}"), suggestion(&key.name, &names));
            }
        };
        match self.guests.iter().find(|guest| guest.is_existing && names.contains(&guest.key.name)) {
            Some(guest) => item.reject(
                format!("{} is declared as `existing`, and so is never changed", guest.key),
                "leave it out, or `adopt` it",
            ),
            None => Some(names),
        }
    }

    /// With their sample.
    fn read_variables(&self, item: Item<'_>) -> (Arc<dyn Formula<Option<PlaybookVariables>>>, PlaybookVariables) {
        let worked = outputs::work_out(item.node, &Sight::Names(Arc::clone(&self.context.roster)), self.reading);
        if worked.has_a_date {
            item.error("`vars` cannot hold a date", "put it in quotes");
        }
        for key in &worked.keys(&self.context.roster) {
            relations::check_declared(key, item.span(), self.declarations, item.diagnostics);
        }
        let entries = worked.node.as_ref().and_then(|node| item.rewritten(item.key, node).entries());
        for entry in entries.into_iter().flatten().filter(|entry| !is_identifier(entry.key)) {
            let message = format!("Ansible takes no variable called `{}`", entry.key);
            entry.key_error(message, "use letters, digits and `_`, and no digit first");
        }
        let recipe = Recipe { context: Arc::clone(self.context), node: item.node.clone() };
        (Arc::new(recipe), worked.node.as_ref().map(variables_of).unwrap_or_default())
    }

    fn check_room_for_labels(&self, all: Item<'_>, provisions: &[Provision]) {
        let is_full = |guest: &&Guest| {
            let labels = self.declarations.get(&guest.key).and_then(|it| it.resource()).map_or(0, |it| it.labels.len());
            labels + provisions.iter().filter(|it| it.hosts.contains(&guest.key)).count() > grammar::MOST_LABELS
        };
        if let Some(guest) = self.guests.iter().find(is_full) {
            let message = format!("{} has no room for a label for each of its provisions", guest.key);
            all.key_error(message, format!("keep its labels and provisions to {} together", grammar::MOST_LABELS));
        }
    }
}

fn check_name(item: Item<'_>) {
    if !is_slug(item.key) || item.key.len() > LONGEST_PROVISION_NAME {
        item.key_error(
            format!("`{}` cannot be a provision's name", item.key),
            format!("use up to {LONGEST_PROVISION_NAME} of a-z, 0-9, `-` and `_`, starting with a letter or a digit"),
        );
    } else if item.key.starts_with(OF_DRIVER) {
        item.key_error(format!("names that start with `{OF_DRIVER}` are for a driver's playbooks"), "choose another");
    }
}

fn suggest(table: &mut Table<'_>) {
    table.suggest_for("hosts", &["instances", "targets", "on"]);
    table.suggest_for("vars", &["variables", "extra_vars"]);
    table.suggest_for("files", &["triggers", "watch"]);
    let fix = "remove it: provisions run in the order of the file, once all resources are there";
    ["depends_on", "after", "order"].into_iter().for_each(|key| table.refuse(key, "a provision needs no order", fix));
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

struct Recipe {
    context: Arc<Context>,
    node: Node,
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a playbook's variables")
    }
}

impl Formula<Option<PlaybookVariables>> for Recipe {
    fn evaluate(&self, facts_of: &dyn Fn(&Key) -> Option<Facts>) -> Result<Option<PlaybookVariables>, Flaw> {
        let Ok((worked, flaw)) = outputs::work_out_fully(&self.node, &self.context, facts_of) else { return Ok(None) };
        flaw.map_or(Ok(()), Err)?;
        Ok(worked.is_whole.then(|| worked.node.as_ref().map(variables_of).unwrap_or_default()))
    }
}

fn variables_of(node: &Node) -> PlaybookVariables {
    let mut secrets = Vec::new();
    let values = reveal(&node.content, false, &mut secrets).to_string();
    let public = data::to_json_with(&node.content, &mut |_| Some(json!("(secret)"))).unwrap_or_default();
    PlaybookVariables { values: Secret::new(values).certain(has_a_secret(&node.content)), public, secrets }
}

fn has_a_secret(content: &Content) -> bool {
    data::to_json_with(content, &mut |it| (!matches!(it, Content::Secret(_))).then_some(Json::Null)).is_none()
}

/// Gathers each text that derives from a secret.
fn reveal(content: &Content, is_secret: bool, secrets: &mut Vec<Secret>) -> Json {
    match content {
        Content::Secret(inner) => reveal(inner, true, secrets),
        Content::List(nodes) => nodes.iter().map(|it| reveal(&it.content, is_secret, secrets)).collect(),
        Content::Table(entries) => {
            entries.iter().map(|it| (it.key.clone(), reveal(&it.node.content, is_secret, secrets))).collect()
        }
        plain => {
            let Some(value) = data::to_json_with(plain, &mut |_| None) else { return json!("unknown") };
            secrets.extend(is_secret.then(|| Secret::new(data::spell(value.clone())).certain(true)));
            value
        }
    }
}
