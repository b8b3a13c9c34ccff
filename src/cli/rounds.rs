//! Lists many scopes side by side, with no more calls at once than one scope would be given.

use std::collections::{BTreeSet, HashSet};

use jiff::Timestamp;

use super::console::Console;
use super::failure::{Exit, Failure};
use super::reach::{Scopes, Source};
use crate::audit::Inventory;
use crate::exec::{Cloud, Permits, parallel};
use crate::model::{Kind, Object};
use crate::report::{Complaint, Coverage, Gathered, Searched};

/// Enough scopes are under way to keep every permit busy, and so few that most objects are never in memory together.
const CALLS_PER_PERMIT: usize = 3;
const TYPICAL_KINDS: usize = 12;

pub struct Rounds<'a> {
    pub console: &'a Console,
    pub sources: &'a [Source],
    /// Otherwise one scope was asked for.
    pub is_wide: bool,
    /// It must be among those that are searched.
    pub needed: Option<Kind>,
    /// Whether all other kinds are left out.
    pub is_needed_alone: bool,
}

/// One scope, just listed.
pub struct Seen<'a> {
    pub source: &'a Source,
    pub searched: &'a mut Searched,
    pub objects: &'a [Object],
    pub inventory: Inventory,
}

pub struct Visit<'a, T> {
    pub source: &'a Source,
    pub searched: Searched,
    pub found: Vec<T>,
}

impl<'a, T> Visit<'a, T> {
    pub fn in_vain(source: &'a Source, scope: Option<String>, faults: Vec<Complaint>) -> Self {
        Self { source, searched: Searched { faults, ..source.searched(scope) }, found: Vec::new() }
    }
}

impl<'a> Rounds<'a> {
    /// `digest` keeps what is needed of a scope, whose objects are then dropped.
    pub fn make<T: Send>(&self, digest: impl Fn(Seen<'_>) -> Vec<T> + Sync) -> Result<Vec<Visit<'a, T>>, Failure> {
        let width = self.console.options.limits().reads_at_once();
        let (mut stops, mut unknown) = (Vec::new(), Vec::new());
        let scopes = parallel::map(self.sources, width, |source| self.scopes(source));
        for (source, (scopes, faults)) in self.sources.iter().zip(scopes) {
            stops.extend(scopes.into_iter().map(|scope| (source, scope)));
            unknown.extend((!faults.is_empty()).then(|| Visit::in_vain(source, None, faults)));
        }
        let (reads, kinds) = (Permits::new(width), if self.is_needed_alone { 1 } else { TYPICAL_KINDS });
        let visit = |(source, scope): &(&'a Source, Option<String>)| {
            self.visit(source, scope.clone(), &reads, &digest).or_else(|failure| match failure {
                Failure::Cloud(_) => Ok(Visit::in_vain(source, scope.clone(), failure.complaints())),
                _ => Err(failure),
            })
        };
        let visits = parallel::map(&stops, (CALLS_PER_PERMIT * width).div_ceil(kinds).min(width), visit);
        let visits: Vec<_> = visits.into_iter().chain(unknown.into_iter().map(Ok)).collect::<Result<_, _>>()?;
        let is_idle = |visit: &Visit<'_, T>| visit.searched.kinds.is_empty() && visit.searched.faults.is_empty();
        if !visits.is_empty() && visits.iter().all(is_idle) { Err(Failure::NothingToSearch) } else { Ok(visits) }
    }

    /// What two providers both lead to counts once, with the first. `name` tells one thing of a scope from another.
    pub fn gather<T>(&self, visits: Vec<Visit<'_, T>>, name: impl Fn(&T) -> String) -> Gathered<T> {
        let (mut scopes, mut items, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for Visit { source, searched, found } in visits {
            let place = (source.provider.cloud(), searched.scope.clone());
            let is_new = |item: &T| self.sources.len() == 1 || seen.insert((place.clone(), name(item)));
            items.push(found.into_iter().filter(is_new).collect());
            scopes.push(searched);
        }
        Gathered {
            coverage: Coverage { scopes, is_wide: self.is_wide, is_cached: false, now: Timestamp::now() },
            items,
        }
    }

    /// Among several providers, it is enough that one searches the kind.
    pub fn insists_on(&self) -> Option<Kind> {
        let is_covered = |kind| self.sources.len() > 1 && self.sources.iter().any(|it| it.searches(kind, self.console));
        self.needed.filter(|kind| !is_covered(*kind))
    }

    pub fn is_wanted(&self, kind: Kind) -> bool {
        !self.is_needed_alone || Some(kind) == self.needed
    }

    /// With why there may be more.
    fn scopes(&self, source: &Source) -> (Vec<Option<String>>, Vec<Complaint>) {
        let connection = match &source.scopes {
            Scopes::These(scopes) => return (scopes.iter().cloned().map(Some).collect(), Vec::new()),
            Scopes::Usual => return (vec![None], Vec::new()),
            Scopes::Reachable => match source.connect(None, self.console) {
                Ok(connection) => connection,
                Err(failure) => return (Vec::new(), failure.complaints()),
            },
        };
        let (others, faults) = match connection.cloud().scopes() {
            Ok(scopes) => (scopes, Vec::new()),
            Err(error) => {
                let complaint = Complaint::new(format!("could not list its scopes: {error}")).caused_by(&error);
                (
                    Vec::new(),
                    vec![complaint.hint("grant the right to list them, or name them in the provider's `scopes`")],
                )
            }
        };
        let scopes: BTreeSet<_> = others.into_iter().chain([connection.place.scope]).collect();
        (scopes.into_iter().map(Some).collect(), faults)
    }

    fn visit<T>(
        &self,
        source: &'a Source,
        scope: Option<String>,
        reads: &Permits,
        digest: impl Fn(Seen<'_>) -> Vec<T>,
    ) -> Result<Visit<'a, T>, Failure> {
        let mut connection = source.connect(scope, self.console)?;
        self.insists_on().into_iter().try_for_each(|kind| connection.require(kind))?;
        connection.place.kinds.retain(|kind| self.is_wanted(*kind));
        let (cloud, place) = (Cloud { reads, ..connection.cloud() }, &connection.place);
        let (now, survey) = (cloud.clock.time(), cloud.survey());
        let (unread, read): (Vec<_>, Vec<_>) =
            place.kinds.iter().partition(|kind| survey.gaps.iter().any(|gap| gap.kind == **kind));
        let offered: Vec<_> = cloud.driver.capabilities().iter().map(|capability| capability.kind).collect();
        let inventory = Inventory::of(&survey.objects, &offered, &place.kinds, &read, now);
        let mut searched = Searched {
            kinds: place.kinds.clone(),
            unread,
            is_narrowed: place.kinds.len() < offered.len(),
            listed_at: Some(now),
            faults: Complaint::of_gaps(&survey.gaps),
            ..source.searched(Some(place.scope.clone()))
        };
        let found = digest(Seen { source, searched: &mut searched, objects: &survey.objects, inventory });
        Ok(Visit { source, searched, found })
    }
}

pub fn exit(coverage: &Coverage) -> Exit {
    if coverage.is_complete() { Exit::Done } else { Exit::Failed }
}
