//! Keeps the catalog in step with each listing, and answers from it.

use super::failure::Failure;
use super::reach::{Scopes, Source};
use super::rounds::{Rounds, Seen, Visit};
use crate::audit::Inventory;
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
    let mut visits = rounds.make(|seen| {
        let (catalog, scope) = (Catalog(&seen.source.provider), seen.searched.scope());
        let before = compares.then(|| catalog.read(scope)).flatten().unwrap_or_default();
        _ = catalog.refresh(scope, &seen.inventory).map_err(|error| unwritten.set(error));
        digest(seen, before)
    })?;
    for source in rounds.sources {
        let own = visits.iter().filter(|visit| std::ptr::eq(visit.source, source));
        // One without a scope says that they could not all be found.
        if let Some(scopes) = own.map(|visit| visit.searched.scope.clone()).collect::<Option<Vec<_>>>() {
            let is_reach = matches!(source.scopes, Scopes::Reachable);
            let before = (compares && is_reach).then(|| Catalog(&source.provider).scopes(true)).flatten();
            visits.extend(before.into_iter().flatten().filter(|it| !scopes.contains(it)).map(|it| lost(source, it)));
            if !matches!(source.scopes, Scopes::These(_)) {
                _ = Catalog(&source.provider).note_scopes(is_reach, &scopes).map_err(|error| unwritten.set(error));
            }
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

fn lost<T>(source: &Source, scope: String) -> Visit<'_, T> {
    let fault = Complaint::new("the last listing had this scope, and the login no longer reaches it");
    Visit::in_vain(
        source,
        Some(scope),
        vec![fault.hint("it was deleted, or the login lost its role; this is said once")],
    )
}

/// No call is made, and no credential is read.
pub fn recall<'a, T>(
    rounds: &Rounds<'a>,
    digest: impl Fn(&Searched, Inventory) -> Vec<T>,
) -> Result<Vec<Visit<'a, T>>, Failure> {
    let mut visits = Vec::new();
    for source in rounds.sources {
        if let Some(kind) = rounds.insists_on().filter(|kind| !source.searches(*kind, rounds.console)) {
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
            visits.push(Visit { source, found: digest(&searched, inventory), searched });
        }
    }
    Ok(visits)
}

/// Leaves the kinds that a listing of the cloud would have searched.
fn narrow(inventory: &mut Inventory, rounds: &Rounds<'_>, source: &Source, scope: String) -> Searched {
    let own = super::drivers::capabilities(source.provider.driver);
    let offered = inventory.offered.iter().filter_map(|name| own.iter().map(|it| it.kind).find(|it| it.name == name));
    let kinds: Vec<_> =
        offered.filter(|kind| rounds.is_wanted(*kind) && source.searches(*kind, rounds.console)).collect();
    inventory.sections.retain(|section| kinds.iter().any(|kind| kind.name == section.kind));
    let unread: Vec<_> = kinds.iter().copied().filter(|kind| inventory.section(kind.name).is_none()).collect();
    let names = unread.iter().map(|kind| kind.name).collect::<Vec<_>>().join(", ");
    let fault = Complaint::new(format!("the catalog has no listing of {names}")).hint(REFRESH);
    Searched {
        listed_at: inventory.sections.iter().map(|section| section.listed_at()).min(),
        faults: (!unread.is_empty()).then_some(fault).into_iter().collect(),
        is_narrowed: kinds.len() < inventory.offered.len(),
        kinds,
        unread,
        ..source.searched(Some(scope))
    }
}
