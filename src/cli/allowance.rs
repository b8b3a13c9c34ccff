//! Counts what a project owns in all of a provider's scopes, for the limits that a plan may bring it nearer to.

use super::budget::Budget;
use super::connection::Connection;
use crate::exec::Cloud;
use crate::kinds::products::kinds_counted_by;
use crate::model::{Kind, Prices};
use crate::plan::{Amount, Footprint, Plan, Share, Standing, Tally};
use crate::report::{Allowance, Complaint};

/// `None` for a project without an allocation.
pub fn check(
    budget: Budget<'_>,
    plan: &Plan,
    footprint: impl FnOnce() -> Footprint,
    prices: &Prices,
) -> Option<Allowance> {
    let (provider, project) = (&budget.connection.provider, &budget.stack.identity.project);
    let allocation = provider.allocation_of(project)?;
    let footprint = &footprint();
    // A stack from before the limit may stay as it is, or shrink, without being given an expiry.
    let only_stays = budget.stack.ttl.is_none() && footprint.taken.is_empty() && plan.renewals.is_empty();
    let tallies =
        allocation.limits.iter().map(|&(measure, limit)| (measure, limit, Tally::of(footprint, measure, prices)));
    let growing: Vec<_> = tallies.filter(|(.., tally)| tally.may_grow()).collect();
    let kinds: Vec<_> = match provider.driver.manifest() {
        Some(manifest) => manifest.kinds.iter().map(|definition| definition.kind).collect(),
        None => growing.iter().flat_map(|(measure, ..)| kinds_counted_by(*measure)).collect(),
    };
    let (siblings, uncounted) = if growing.is_empty() { Default::default() } else { siblings(budget, &kinds) };
    let standing = |(measure, limit, tally): (_, _, Tally)| {
        let after = tally.after().plus(&Amount::of(&siblings, measure, prices));
        Standing { measure, limit, after, added: tally.change().known }
    };
    Some(Allowance {
        provider: provider.name.clone(),
        project: project.clone(),
        currency: prices.currency.clone(),
        standings: growing.into_iter().map(standing).collect(),
        uncounted,
        ttl: budget.stack.ttl,
        longest_ttl: allocation.longest_ttl,
        is_exempt_from_ttl: only_stays,
    })
}

/// What the project's other stacks own, and why there may be more.
fn siblings(
    Budget { console, connection, stack, survey, place }: Budget<'_>,
    kinds: &[Kind],
) -> (Vec<Share>, Vec<Complaint>) {
    let (provider, own) = (&connection.provider, connection.cloud());
    let mut shares = Share::of_siblings(own.world(&stack.identity, survey), &place.scope);
    let offered = own.driver.capabilities().iter().map(|capability| capability.kind);
    let unseen: Vec<_> =
        offered.filter(|it| kinds.contains(it) && !place.kinds.contains(it)).map(|it| it.name).collect();
    if !unseen.is_empty() {
        let complaint = Complaint::new(format!("these kinds count, and were not listed: {}", unseen.join(", ")));
        let hint =
            "search their services too (--services, or the provider's `services`), with a login that may list them";
        return (shares, vec![complaint.hint(hint)]);
    }

    let (mut others, mut faults) = (Vec::new(), Vec::new());
    for scope in provider.scopes.iter().filter(|scope| **scope != place.scope) {
        match Connection::to(console, provider, Some(scope.clone()), &[]) {
            Ok(mut other) => {
                other.place.kinds.retain(|kind| kinds.contains(kind));
                others.push(other);
            }
            Err(failure) => {
                faults.extend(failure.complaints().into_iter().map(|it| it.about(format!("scope {scope}"))))
            }
        }
    }
    let clouds: Vec<_> = others.iter().map(Connection::cloud).collect();
    for (cloud, mut survey) in clouds.iter().zip(Cloud::survey_each(&clouds)) {
        shares.extend(Share::of_siblings(cloud.world(&stack.identity, &survey), &place.scope));
        // Their advice to narrow the search would not hold here.
        survey.gaps.iter_mut().for_each(|gap| gap.readable_services.clear());
        let gaps = Complaint::of_gaps(&survey.gaps).into_iter();
        faults.extend(gaps.map(|it| it.about(format!("scope {}", cloud.driver.scope()))));
    }
    (shares, faults)
}
