//! `[outputs]`. They are checked now, and worked out whenever they are asked for.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use serde_json::Value as Json;

use super::expand::{Expander, Reading};
use super::formula::Context;
use super::{data, relations, variables};
use crate::expr::Sight;
use crate::kinds::Declarations;
use crate::model::{Facts, Flaw, Formula, Key, Knowledge, Output, OutputValue, Roster, Secret};
use crate::source::{Content, Diagnostics, Item, Node};

struct Recipe {
    context: Arc<Context>,
    node: Node,
}

#[derive(Default)]
pub struct Worked {
    pub node: Option<Node>,
    value: Json,
    /// Each as `kind.name`.
    waits_for: BTreeSet<String>,
    is_secret: bool,
    pub is_whole: bool,
    pub has_a_date: bool,
    is_faulty: bool,
}

/// With the resources that they name.
pub fn read(
    table: Item<'_>,
    context: &Arc<Context>,
    reading: &Reading<'_>,
    declared: &Declarations,
) -> (Vec<Output>, BTreeSet<Key>) {
    let (mut seen, mut named) = (HashMap::new(), BTreeSet::new());
    let read_one = |item: Item<'_>| {
        variables::check_name(item, "an output");
        if let Some(other) = seen.insert(item.key.to_ascii_uppercase(), item.key.to_owned()) {
            let message = format!("`{other}` and `{}` would be one variable in the environment", item.key);
            item.key_error(message, "rename one of them");
        }
        let worked = work_out(item.node, &Sight::Names(Arc::clone(&context.roster)), reading);
        if worked.has_a_date {
            item.error("an output cannot hold a date", "put it in quotes");
        }
        for key in worked.keys(&context.roster) {
            relations::check_declared(&key, item.span(), declared, reading.diagnostics);
            named.insert(key);
        }
        let formula = Arc::new(Recipe { context: Arc::clone(context), node: item.node.clone() });
        Output { name: item.key.to_owned(), formula }
    };
    (table.entries().unwrap_or_default().into_iter().map(read_one).collect(), named)
}

pub fn work_out(node: &Node, sight: &Sight, reading: &Reading<'_>) -> Worked {
    let mut worked = Worked { is_whole: true, ..Worked::default() };
    let Some(node) = (Expander { reading, sight, each: None }).data(node) else { return worked };
    worked.value = data::to_json_with(&node.content, &mut |content| Some(worked.note(content))).unwrap_or_default();
    Worked { node: Some(node), ..worked }
}

impl Worked {
    pub fn keys(&self, roster: &Roster) -> BTreeSet<Key> {
        self.waits_for.iter().filter_map(|address| roster.parse_key(address)).collect()
    }

    fn note(&mut self, content: &Content) -> Json {
        match content {
            Content::Secret(inner) => {
                self.is_secret = true;
                return data::to_json_with(inner, &mut |content| Some(self.note(content))).unwrap_or_default();
            }
            Content::Pending(addresses) => self.waits_for.extend(addresses.iter().cloned()),
            _ => self.has_a_date = true,
        }
        self.is_whole = false;
        Json::Null
    }
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an output")
    }
}

impl Formula<OutputValue> for Recipe {
    fn evaluate(&self, facts_of: &dyn Fn(&Key) -> Option<Facts>) -> Result<OutputValue, Flaw> {
        match work_out_fully(&self.node, &self.context, facts_of) {
            Err(key) => Ok(OutputValue::Missing(key)),
            Ok((worked, Some(flaw))) if worked.is_faulty => Err(flaw),
            Ok((_, Some(flaw))) => Ok(OutputValue::Lacking(flaw)),
            Ok((worked, None)) if !worked.is_secret => Ok(OutputValue::Plain(worked.value)),
            Ok((worked, None)) => {
                Ok(OutputValue::Secret(worked.is_whole.then(|| Secret::new(data::spell(worked.value)))))
            }
        }
    }
}

/// Each round learns what the last one waited for, since a condition on one resource may lead to another. The error is a
/// resource of which nothing is known.
pub fn work_out_fully(
    node: &Node,
    context: &Context,
    facts_of: &dyn Fn(&Key) -> Option<Facts>,
) -> Result<(Worked, Option<Flaw>), Key> {
    let mut knowledge = Knowledge::new();
    loop {
        let diagnostics = Diagnostics::default();
        let sight = Sight::Facts(Arc::clone(&context.roster), Arc::new(knowledge.clone()));
        let reading = Reading::new(&context.engine, &context.text, &diagnostics);
        let worked = work_out(node, &sight, &reading);
        let is_faulty = reading.has_faulty_expression.get();
        let unknown: Vec<_> =
            worked.keys(&context.roster).into_iter().filter(|key| !knowledge.contains_key(key)).collect();
        if unknown.is_empty() {
            return Ok((Worked { is_faulty, ..worked }, context.flaw(diagnostics)));
        }
        for key in unknown {
            let Some(facts) = facts_of(&key) else { return Err(key) };
            knowledge.insert(key, facts);
        }
    }
}
