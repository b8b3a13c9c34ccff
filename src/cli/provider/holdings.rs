//! The stacks that live in a provider's scopes.

use std::collections::BTreeMap;

use crate::cli::connection::Connection;
use crate::cli::console::Console;
use crate::driver::Reason;
use crate::model::Kind;
use crate::provider::Provider;
use crate::report::{Complaint, Holding, Holdings};

/// With a complaint for all that could not be listed.
pub fn survey(console: &Console, provider: &Provider, scopes: Vec<Option<String>>) -> (Holdings, Vec<Complaint>) {
    let (mut holdings, mut complaints) = (Holdings::default(), Vec::new());
    let is_served = |kind: Kind| provider.services.is_empty() || provider.services.iter().any(|it| it == kind.service);
    for scope in scopes.into_iter().filter(|_| provider.driver.is_full()) {
        // --services may have put a stack beyond the provider's own, so all that the login can see is searched.
        let (scope, faults) = match Connection::to(console, provider, scope.clone(), &[]) {
            Ok(connection) => {
                let (mut survey, scope) = (connection.cloud().survey(), connection.place.scope);
                let mut stacks: BTreeMap<_, Vec<_>> = BTreeMap::new();
                for (identity, object) in survey.objects.iter().filter_map(|it| Some((it.identity()?, it))) {
                    stacks.entry(identity).or_default().push(object);
                }
                holdings.stacks.extend(stacks.into_iter().map(|(identity, objects)| {
                    Holding {
                        scope: scope.clone(),
                        identity,
                        objects: objects.len(),
                        expires_at: objects
                            .iter()
                            .map(|it| it.expires_at())
                            .collect::<Option<Vec<_>>>()
                            .and_then(|it| it.into_iter().max()),
                    }
                }));
                survey.gaps.retain(|gap| is_served(gap.kind) || gap.error.reason != Reason::Denied);
                // Their advice to narrow the search with --services would not hold here.
                survey.gaps.iter_mut().for_each(|gap| gap.readable_services.clear());
                (Some(scope), Complaint::of_gaps(&survey.gaps))
            }
            Err(failure) => (scope, failure.complaints()),
        };
        complaints.extend(faults.into_iter().map(|it| scope.iter().fold(it, |it, id| it.about(format!("scope {id}")))));
        holdings.scopes.extend(scope);
    }
    holdings.is_complete = complaints.is_empty();
    (holdings, complaints)
}
