//! `earmark list-owned`: what stacks own, from the cloud or from the catalog.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::Timestamp;

use super::cataloguing;
use super::console::Console;
use super::failure::{Exit, Failure};
use super::options::Format;
use super::reach::Reach;
use super::rounds::{self, Rounds};
use super::values;
use crate::audit::{self, Entry, Holder, Inventory, Movement};
use crate::model::Kind;
use crate::report::{ChangeListing, Complaint, Coverage, Grouping, OwnedListing, Searched, TotalListing, metrics};

#[derive(Args)]
pub struct ListOwned {
    #[command(flatten)]
    reach: Reach,
    /// Only this kind
    #[arg(long, value_parser = values::Kinds)]
    kind: Option<Kind>,
    /// Only stacks whose ttl has run out
    #[arg(long)]
    expired: bool,
    /// Instead, what no stack's labels claim
    #[arg(long, conflicts_with_all = ["project", "stack", "owner", "expired", "by"])]
    unowned: bool,
    /// Give totals instead of objects
    #[arg(long, value_name = "WHAT", ignore_case = true, value_parser = groupings())]
    by: Option<Grouping>,
    /// Answer from the last listing, without the cloud
    #[arg(long)]
    cached: bool,
    /// Show what came, went or changed since the last listing
    #[arg(long, conflicts_with_all = ["cached", "by", "expired"])]
    changes: bool,
}

fn groupings() -> impl TypedValueParser<Value = Grouping> {
    let named = |word: String| Grouping::ALL.into_iter().find(|it| word.eq_ignore_ascii_case(it.word()));
    PossibleValuesParser::new(Grouping::ALL.map(Grouping::word))
        .try_map(move |word| named(word).ok_or("no such grouping"))
}

pub fn run(arguments: &ListOwned, console: &Console) -> Result<Exit, Failure> {
    let is_for_metrics = console.options.format == Format::Prometheus;
    let is_by_stack = arguments.by.is_none_or(|by| by == Grouping::Stack);
    if is_for_metrics && (arguments.changes || arguments.unowned || arguments.kind.is_some() || !is_by_stack) {
        let complaint = Complaint::new("--format prometheus excludes --by, --changes, --kind and --unowned");
        return Err(Failure::Usage(
            complaint.hint("leave those out: the metrics are of whole stacks, and count each kind and what is unowned"),
        ));
    }
    let sources = &arguments.reach.sources(console)?;
    let needed = arguments.kind;
    // Whether a stack has expired depends on its objects of every kind.
    let is_needed_alone = needed.is_some() && !arguments.expired;
    let rounds = Rounds { console, sources, is_wide: arguments.reach.is_wide(), needed, is_needed_alone };
    if arguments.changes {
        return show_changes(arguments, &rounds);
    }
    let visits = if arguments.cached {
        cataloguing::recall(&rounds, |searched, inventory| arguments.choose(searched, inventory))?
    } else {
        cataloguing::list(&rounds, false, |seen, _| arguments.choose(seen.searched, seen.inventory))?
    };
    let mut found = rounds.gather(visits, name);
    found.coverage.is_cached = arguments.cached;
    let (listing, complaints) =
        (OwnedListing { found: &found, is_unowned: arguments.unowned }, &found.coverage.complaints());
    match arguments.by {
        _ if is_for_metrics => {
            console.write_out(metrics(&found).as_bytes());
            console.complain(complaints);
        }
        Some(by) => console.finish(&TotalListing { listing, by }, complaints),
        None => console.finish(&listing, complaints),
    }
    Ok(conclude(&found.coverage, console))
}

fn show_changes(arguments: &ListOwned, rounds: &Rounds<'_>) -> Result<Exit, Failure> {
    let is_wanted = |entry: &Entry| {
        (entry.identity().is_none() || !arguments.unowned) && arguments.reach.selection().concerns(&entry.holder)
    };
    let visits = cataloguing::list(rounds, true, |seen, before| {
        let audit::Comparison { since, first_seen, mut movements } = audit::compare(&before, &seen.inventory);
        (seen.searched.compared_with, seen.searched.uncompared) = (since, first_seen);
        movements.retain(|it: &Movement| it.before.iter().chain([&it.entry]).any(is_wanted));
        movements.sort_by(|a, b| a.entry.holder.cmp(&b.entry.holder));
        movements
    })?;
    let found = rounds.gather(visits, |movement| name(&movement.entry));
    rounds.console.finish(&ChangeListing(&found), &found.coverage.complaints());
    Ok(conclude(&found.coverage, rounds.console))
}

fn conclude(coverage: &Coverage, console: &Console) -> Exit {
    if console.options.format == Format::Csv {
        console.warn(&coverage.cautions().iter().map(Complaint::new).collect::<Vec<_>>());
    }
    rounds::exit(coverage)
}

fn name(entry: &Entry) -> String {
    format!("{} {}", entry.kind, entry.id)
}

impl ListOwned {
    /// Of its JSON document.
    pub fn list_key(&self) -> &'static str {
        match self.by {
            Some(_) => "totals",
            None if self.changes => "changes",
            None => "resources",
        }
    }

    /// What no stack owns is among them, for a report to list or to count.
    fn choose(&self, searched: &Searched, inventory: Inventory) -> Vec<Entry> {
        let expired = self.expired.then(|| inventory.expired(Timestamp::now()));
        let has_expired = |holder: &Holder| match &expired {
            Some(expired) => searched.faults.is_empty() && holder.identity().is_some_and(|it| expired.contains_key(it)),
            None => true,
        };
        let sections =
            inventory.sections.into_iter().filter(|it| self.kind.as_ref().is_none_or(|kind| kind.name == it.kind));
        let entries = sections.flat_map(|section| section.entries);
        let wanted = entries.filter(|it| self.reach.selection().concerns(&it.holder) && has_expired(&it.holder));
        let mut entries: Vec<_> = wanted.map(Entry::without_settings).collect();
        entries.sort_by(|a, b| a.holder.cmp(&b.holder));
        entries
    }
}
