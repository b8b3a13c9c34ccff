//! The tables `[provider.NAME.allocation.PROJECT]`.

use std::collections::BTreeSet;
use std::time::Duration;

use super::masking;
use super::price_file::amount;
use crate::model::{Allocation, Measure, slug};
use crate::source::{Content, Item};
use crate::stack::parse_ttl;

pub fn read(item: Item<'_>) -> Vec<Allocation> {
    let mut projects = BTreeSet::new();
    let mut allocations = Vec::new();
    for item in item.entries().unwrap_or_default() {
        match slug(item.key).map(|project| projects.insert(project)) {
            _ if masking::holds_a_token(item.key) => item.key_error("this looks like a secret", "name a project"),
            None => item.key_error("an allocation's project is empty", "name it, or write \"*\" for every project"),
            Some(false) => item.key_error(format!("\"{}\" has two allocations", item.key.trim()), "keep one"),
            Some(true) => allocations.extend(of_project(item)),
        }
    }
    allocations
}

fn of_project(item: Item<'_>) -> Option<Allocation> {
    if !matches!(item.content(), Content::Table(_)) {
        let fix = "put the limits under [provider.NAME.allocation.PROJECT], with \"*\" for every project";
        item.key_error(format!("`{}` stands where a project's name belongs", item.key), fix);
        return None;
    }
    let mut table = item.table()?;
    let limit = |measure: Measure| Some((measure, amount(table.get(measure.key())?)?));
    let limits = Measure::ALL.into_iter().filter_map(limit).collect();
    let longest_ttl = table.get("longest_ttl").and_then(ttl);
    table.suggest_for("cores", &["cpu", "cpus", "vcpu", "vcpus"]);
    table.suggest_for("memory_gib", &["ram"]);
    table.suggest_for("monthly_cost", &["cost", "budget"]);
    table.suggest_for("longest_ttl", &["ttl", "max_ttl"]);
    table.finish("an allocation");
    Some(Allocation { project: item.key.trim().to_owned(), limits, longest_ttl })
}

fn ttl(item: Item<'_>) -> Option<Duration> {
    parse_ttl(item.text()?).map_or_else(|fix| item.reject("`longest_ttl` is not a time", fix), Some)
}
