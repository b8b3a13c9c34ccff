//! Keeps the catalog in step with each listing, and answers from it.

use super::console::Console;
use super::failure::Failure;
use super::reach::{Scopes, Source};
use super::rounds::{Rounds, Seen, Visit};
use crate::audit::Inventory;
use crate::kinds;
use crate::provider::Catalog;
use crate::report::{Complaint, Searched};

const REFRESH: &str = "run the same command without --cached once";

/// As [`Rounds::make`]. `digest` is also given what the catalog held before, where `compares`.
pub fn list<'a, T: Send>(
    rounds: &Rounds<'a>,
    compares: bool,
    digest: impl Fn(Seen<'_>, Inventory) -> Vec<T> + Sync,
) -> Result<Vec<Visit<'a, T>>, Failure> {
    let unwritten = std::sync::OnceLock::new();
    let visits = rounds.make(|seen| {
        let (catalog, scope) = (Catalog(&seen.source.provider), seen.searched.scope());
        let before = compares.then(|| catalog.read(scope)).flatten().unwrap_or_default();
        _ = catalog.refresh(scope, &seen.inventory).map_err(|error| unwritten.set(error));
        digest(seen, before)
    })?;
    for source in rounds.sources {
        let own = visits.iter().filter(|visit| std::ptr::eq(visit.source, source));
        // One without a scope says that they could not all be found.
        if let Some(scopes) = own.map(|visit| visit.searched.scope.clone()).collect::<Option<Vec<_>>>() {
            _ = note_scopes(source, &scopes, compares, rounds.console).map_err(|error| unwritten.set(error));
        }
    }
    if let Some(error) = unwritten.get() {
        let complaint = Complaint::new(format!("the catalog was not refreshed: {error}"));
        rounds
            .console
            .warn(&[complaint.hint("for --cached and --changes, point EARMARK_HOME at a writable directory")]);
    }
    Ok(visits)
}

fn note_scopes(source: &Source, scopes: &[String], compares: bool, console: &Console) -> std::io::Result<()> {
    let catalog = Catalog(&source.provider);
    let are_all = match source.scopes {
        Scopes::These(_) => return Ok(()),
        Scopes::Usual => false,
        Scopes::Reachable => true,
    };
    let before = (compares && are_all).then(|| catalog.scopes(are_all)).flatten().unwrap_or_default();
    for lost in before.iter().filter(|scope| !scopes.contains(scope)) {
        let message =
            format!("provider {} no longer reaches scope {lost}, so nothing is said of it", source.provider.name);
        console.warn(&[Complaint::new(message).hint("it was deleted, or the login has lost its role there")]);
    }
    catalog.note_scopes(are_all, scopes)
}

/// No call is made, and no credential is read.
pub fn recall<'a, T>(rounds: &Rounds<'a>, digest: impl Fn(Inventory) -> Vec<T>) -> Result<Vec<Visit<'a, T>>, Failure> {
    let mut visits = Vec::new();
    for source in rounds.sources {
        if let Some(kind) = rounds.insists_on(source).filter(|kind| !source.searches(*kind, rounds.console)) {
            return Err(Failure::KindNotSearched { kind: kind.name, service: kind.service });
        }
        let catalog = Catalog(&source.provider);
        let scopes = match &source.scopes {
            Scopes::These(scopes) => Some(scopes.clone()),
            Scopes::Usual => catalog.scopes(false),
            Scopes::Reachable => catalog.scopes(true),
        };
        let unlisted =
            |scope| Visit::in_vain(source, scope, vec![Complaint::new("the catalog has no listing").hint(REFRESH)]);
        visits.extend(scopes.is_none().then(|| unlisted(None)));
        for scope in scopes.into_iter().flatten() {
            let Some(mut inventory) = catalog.read(&scope) else {
                visits.push(unlisted(Some(scope)));
                continue;
            };
            let searched = narrow(&mut inventory, rounds, source, scope);
            visits.push(Visit { source, searched, found: digest(inventory) });
        }
    }
    Ok(visits)
}

/// Leaves the kinds that a listing of the cloud would have searched.
fn narrow(inventory: &mut Inventory, rounds: &Rounds<'_>, source: &Source, scope: String) -> Searched {
    let offered = inventory.offered.iter().filter_map(|name| kinds::kind_named(name));
    let kinds: Vec<_> =
        offered.filter(|kind| rounds.is_wanted(*kind) && source.searches(*kind, rounds.console)).collect();
    inventory.sections.retain(|section| kinds.iter().any(|kind| kind.name == section.kind));
    let unread: Vec<_> = kinds.iter().copied().filter(|kind| inventory.section(kind.name).is_none()).collect();
    // No stack can be called expired on a part of its objects.
    inventory.sections.iter_mut().for_each(|section| section.is_whole = unread.is_empty());
    let names = unread.iter().map(|kind| kind.name).collect::<Vec<_>>().join(", ");
    let fault = Complaint::new(format!("the catalog has no listing of {names}")).hint(REFRESH);
    Searched {
        listed_at: inventory.sections.iter().map(|section| section.listed_at()).min(),
        faults: (!unread.is_empty()).then_some(fault).into_iter().collect(),
        kinds,
        unread,
        ..source.searched(Some(scope))
    }
}
