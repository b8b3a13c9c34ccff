//! Tries a provider's login, each of its services and its location, by reading alone.

use std::collections::BTreeSet;

use crate::cli::connection::{Connection, choose_services};
use crate::cli::console::Console;
use crate::cli::drivers;
use crate::cli::failure::{Exit, Failure};
use crate::cli::pricing;
use crate::driver::{CloudError, Discovery, Reason};
use crate::exec::Gap;
use crate::provider::Provider;
use crate::report::{Check, Checks, Complaint};
use crate::source::one_of;

/// What was tried, and all that is said against it.
type Trial = (String, Vec<Complaint>);

pub fn run(provider: &Provider, console: &Console) -> Result<Exit, Failure> {
    let (mut checks, mut complaints) = (Vec::new(), Vec::new());
    for scope in super::scopes(provider, console.options.scope.clone())? {
        let tried = if provider.driver.is_full() {
            try_scope(console, provider, scope.clone())
        } else {
            try_cluster(console, provider)
        };
        let (scope, trials) = match tried {
            Ok((scope, trials)) => (Some(scope), trials),
            Err(failure) => (scope, vec![("login".to_owned(), failure.complaints())]),
        };
        for (subject, faults) in trials {
            checks.push(Check { scope: scope.clone(), subject, is_ok: faults.is_empty() });
            complaints
                .extend(faults.into_iter().map(|it| scope.iter().fold(it, |it, id| it.about(format!("scope {id}")))));
        }
    }
    if provider.prices.is_some() {
        let fault = pricing::prices(provider).err();
        fault.iter().for_each(|failure| console.show_findings_of(failure));
        checks.push(Check { scope: None, subject: "prices".to_owned(), is_ok: fault.is_none() });
        complaints.extend(fault.iter().flat_map(Failure::complaints));
    }
    console.finish(&Checks { provider, checks: &checks }, &complaints);
    Ok(if complaints.is_empty() { Exit::Done } else { Exit::Failed })
}

fn try_scope(console: &Console, provider: &Provider, scope: Option<String>) -> Result<(String, Vec<Trial>), Failure> {
    let named = choose_services(console, provider);
    let connection = Connection::to(console, provider, scope, named)?;
    let (cloud, place) = (connection.cloud(), &connection.place);
    let mut gaps = cloud.survey().gaps;
    let own = cloud.driver.checks(cloud.limits.read_timeout());
    if !own.is_empty() {
        // They name each fault once, where every service would repeat it.
        let complain = |error: &CloudError| Complaint::new(error).caused_by(error);
        let trials = own.into_iter().map(|(subject, faults)| (subject, faults.iter().map(complain).collect()));
        let mut trials: Vec<Trial> = trials.collect();
        if trials.iter().all(|(_, faults)| faults.is_empty()) {
            trials.push(("listing".to_owned(), Complaint::of_gaps(&gaps)));
        }
        return Ok((place.scope.clone(), trials));
    }
    // A tool logs in only when it is called, and then each service would fail for the one cause.
    let is_shut_out = |gap: &Gap| matches!(gap.error.reason, Reason::Unauthenticated | Reason::WrongScope);
    let has_none = place.kinds.iter().all(|kind| gaps.iter().any(|gap| gap.kind == *kind));
    if let Some(gap) = gaps.iter().find(|gap| has_none && is_shut_out(gap)) {
        let faults = vec![Complaint::new(&gap.error).caused_by(&gap.error)];
        return Ok((place.scope.clone(), vec![("login".to_owned(), faults)]));
    }

    let has_no_answer = has_none && !gaps.is_empty() && gaps.iter().all(|gap| gap.error.reason != Reason::Denied);
    let mut trials: Vec<Trial> = (!has_no_answer).then(|| ("login".to_owned(), Vec::new())).into_iter().collect();
    let offered: BTreeSet<_> = place.kinds.iter().map(|kind| kind.service).collect();
    for service in named.iter().map(String::as_str).chain(offered.clone()).collect::<BTreeSet<_>>() {
        let mut faults =
            Complaint::of_gaps(&gaps.extract_if(.., |gap| gap.kind.service == service).collect::<Vec<_>>());
        if !offered.contains(service) {
            let message = format!("provider {} has no kind of the service `{service}`", provider.name);
            faults.push(Complaint::new(message).hint("take it out of `services`"));
        }
        trials.push((service.to_owned(), faults));
    }
    if provider.driver.has_discovery() {
        trials.extend(try_location(console, provider, connection.discovery()));
    }
    Ok((place.scope.clone(), trials))
}

fn try_cluster(console: &Console, provider: &Provider) -> Result<(String, Vec<Trial>), Failure> {
    let (context, cluster) = drivers::connect_for_discovery(console, provider, None)?;
    let error = cluster.regions(console.options.limits().read_timeout()).err();
    let faults = error.iter().map(|error| Complaint::new(error).caused_by(error)).collect();
    let (login, nodes) = (("login".to_owned(), Vec::new()), "nodes".to_owned());
    let trials = match error.map(|error| error.reason) {
        None => [login, (nodes, faults)].into_iter().chain(try_location(console, provider, &*cluster)).collect(),
        Some(Reason::Denied) => vec![login, (nodes, faults)],
        Some(_) => vec![(login.0, faults)],
    };
    Ok((context, trials))
}

fn try_location(console: &Console, provider: &Provider, cloud: &dyn Discovery) -> Vec<Trial> {
    let timeout = console.options.limits().read_timeout();
    let regions = || cloud.regions(timeout).map(|all| all.into_iter().map(|it| it.name).collect::<Vec<_>>());
    let zones =
        || cloud.zones(timeout).map(|all| all.into_iter().filter(|it| it.is_available).map(|it| it.name).collect());
    let region = provider.settings.region.as_ref().map(|name| ("region", name, regions()));
    let zone = provider.zone.as_ref().map(|name| ("zone", name, zones()));
    let judge = |(key, name, available): (&str, &String, Result<Vec<String>, _>)| {
        let fault = match available {
            Ok(names) if names.contains(name) => None,
            Ok(names) => {
                let fix = if names.is_empty() {
                    format!("leave out `{key}`")
                } else {
                    format!("set `{key}` to {}", one_of(names))
                };
                Some(Complaint::new(format!("the {key} \"{name}\" is not available")).hint(fix))
            }
            Err(error) => Some(Complaint::new(format!("could not list the {key}s: {error}")).caused_by(&error)),
        };
        (key.to_owned(), fault.into_iter().collect())
    };
    region.into_iter().chain(zone).map(judge).collect()
}
