//! Finds a host for each instance of a stack, and an address for each address, before anything is changed.

use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv4Addr;
use std::time::Duration;

use serde_json::{Map, Value as Json};

use super::record::Slot;
use super::survey::{Sighting, Survey};
use super::wish::Wish;
use super::{IP, OnPrem, SCOPE, lock, manifest};
use crate::driver::Misfit;
use crate::kinds::{address, instance};
use crate::model::{Claim, Flaw, Key, Kind, Object, Resource, Stack};
use crate::source::suggestion;

const SEE_FLAVORS: &str = "`earmark discover flavors` shows the sizes, and how many of each are free";

/// It only orders the candidates: the claim on the host decides.
#[derive(Default)]
pub struct Intentions {
    pub hosts: BTreeMap<usize, Key>,
    /// Those that the file names.
    pub addresses: BTreeSet<Ipv4Addr>,
}

type Flaws = Vec<(Key, Flaw)>;

impl OnPrem {
    pub(super) fn place(&self, stack: &mut Stack, timeout: Duration) -> Result<(), Misfit> {
        let survey = Survey::take(&self.stores, timeout);
        // The plan's own listing tells of that.
        if [instance::KIND, address::KIND].into_iter().any(|kind| survey.gap(kind).is_some()) {
            return Ok(());
        }
        let mut flaws = self.place_instances(stack, &survey);
        flaws.extend(self.place_addresses(stack, &survey));
        if flaws.is_empty() { Ok(()) } else { Err(Misfit::Refused(flaws)) }
    }

    /// The positions of the hosts that would do, the smallest first.
    pub(super) fn candidates(&self, wish: &Wish) -> Vec<usize> {
        let host = |position: &usize| &self.stores[*position].host;
        let mut all: Vec<_> = (0..self.stores.len()).filter(|it| wish.is_met_by(host(it))).collect();
        all.sort_by(|a, b| host(a).size.partial_cmp(&host(b).size).unwrap_or(std::cmp::Ordering::Equal));
        all
    }

    /// Whether an instance that asked for `old` may stay where it is. A provider's new figures alone move nothing.
    pub(super) fn may_stay(&self, hosts: &[usize], old: &Wish, new: &Wish) -> bool {
        old == new || hosts.iter().any(|position| new.is_met_by(&self.stores[*position].host))
    }

    pub(super) fn no_host_for(&self, wish: &Wish) -> Flaw {
        let hosts = || self.fleet.hosts.iter();
        let unknown = |key: &str, wanted: &Option<String>, known: BTreeSet<&str>| {
            let wanted = wanted.as_ref().filter(|wanted| !known.contains(wanted.as_str()))?;
            let fix = suggestion(wanted, &known.into_iter().collect::<Vec<_>>());
            Some(Flaw { message: format!("the provider has no {key} \"{wanted}\""), fix })
        };
        let (message, fix) = match self.candidates(wish).len() {
            0 => (format!("no host of the provider fits it ({wish})"), "ask for less, or add such a host"),
            _ => (format!("no host that fits it ({wish}) is free"), "destroy a stack that holds one, or add one"),
        };
        unknown("host", &wish.host, hosts().map(|host| host.name.as_str()).collect())
            .or_else(|| unknown("flavor", &wish.flavor, hosts().map(|host| host.flavor.as_str()).collect()))
            .unwrap_or(Flaw { message, fix: format!("{fix}; {SEE_FLAVORS}") })
    }

    pub(super) fn no_address_for(&self, wanted: Option<&str>) -> Flaw {
        let see_owners = "`earmark list-owned --kind address` shows who holds what";
        let (message, fix) = match wanted.map(|text| (text, text.parse())) {
            _ if self.fleet.pool.is_empty() => {
                ("the provider has no `address_pool`".to_owned(), "give it one, and a `ledger`".to_owned())
            }
            None => ("the pool has no free address left".to_owned(), format!("widen `address_pool`; {see_owners}")),
            Some((_, Ok(ip))) if self.fleet.offers(ip) => {
                (format!("{ip} is taken"), format!("choose another; {see_owners}"))
            }
            Some((text, _)) => (
                format!("\"{text}\" is not an address that the pool hands out"),
                "choose one of the provider's `address_pool` that is no host's own, or leave out `ip`".to_owned(),
            ),
        };
        Flaw { message, fix }
    }

    fn place_instances(&self, stack: &mut Stack, survey: &Survey<'_>) -> Flaws {
        let own = own_claims(stack, survey, instance::KIND);
        let is_free = |position: &usize| survey.states.get(position).is_some_and(|it| it.is_free(Slot::Instance));
        let mut open: BTreeSet<_> = (0..self.stores.len()).filter(is_free).collect();
        // What the stack holds and does not keep comes free in this apply.
        open.extend(own.iter().flat_map(|(_, sighting)| &sighting.hosts));
        let (mut homeless, mut outgrown) = (Vec::new(), Vec::new());
        for resource in stack.resources.iter().filter(|it| it.key.kind == instance::KIND) {
            let wish = Wish::of(&fields_of(resource));
            let live = claim_of(resource, &own).filter(|_| !stack.to_replace.contains(&resource.key));
            match live {
                Some(it) if self.may_stay(&it.hosts, &Wish::of(&it.held.record.fields), &wish) => {
                    it.hosts.iter().for_each(|position| _ = open.remove(position));
                    continue;
                }
                Some(it) => {
                    let why = format!("host {} does not fit it", self.stores[it.hosts[0]].host.name);
                    outgrown.push((resource.key.clone(), why));
                }
                None => {}
            }
            homeless.push((resource.key.clone(), wish));
        }
        stack.outgrown = outgrown;

        let choices = |wish| self.candidates(wish).into_iter().filter(|position| open.contains(position)).collect();
        let choices: Vec<Vec<_>> = homeless.iter().map(|(_, wish)| choices(wish)).collect();
        let (mut seats, mut flaws) = (BTreeMap::new(), Flaws::new());
        for (index, (key, wish)) in homeless.iter().enumerate() {
            if !seat(index, &choices, &mut seats, &mut BTreeSet::new()) {
                flaws.push((key.clone(), self.no_host_for(wish)));
            }
        }
        lock(&self.intentions).hosts =
            seats.into_iter().map(|(host, index)| (host, homeless[index].0.clone())).collect();
        flaws
    }

    fn place_addresses(&self, stack: &Stack, survey: &Survey<'_>) -> Flaws {
        let own = own_claims(stack, survey, address::KIND);
        let is_own = |it: &Sighting<'_>| own.iter().any(|(_, mine)| mine.held.id == it.held.id);
        let mut taken: BTreeSet<_> =
            survey.claims(address::KIND).iter().filter(|it| !is_own(it)).map(|it| it.held.slot).collect();
        let mut wanting = Vec::new();
        for resource in stack.resources.iter().filter(|it| it.key.kind == address::KIND) {
            let wanted = resource.spec.fields().text(IP).map(str::to_owned);
            let is_as_wanted =
                |slot: &Slot| wanted.as_ref().is_none_or(|it| it.parse().map(Slot::Address) == Ok(*slot));
            match claim_of(resource, &own).map(|it| it.held.slot).filter(is_as_wanted) {
                Some(kept) => _ = taken.insert(kept),
                None => wanting.push((&resource.key, wanted)),
            }
        }
        wanting.sort_by_key(|(_, wanted)| wanted.is_none());
        lock(&self.intentions).addresses = wanting.iter().filter_map(|(_, it)| it.as_ref()?.parse().ok()).collect();
        let mut rest = self.fleet.addresses();
        wanting.retain(|(_, wanted)| match wanted {
            Some(text) => !text.parse().is_ok_and(|ip| self.fleet.offers(ip) && taken.insert(Slot::Address(ip))),
            None => !rest.any(|ip| taken.insert(Slot::Address(ip))),
        });
        wanting.into_iter().map(|(key, wanted)| (key.clone(), self.no_address_for(wanted.as_deref()))).collect()
    }
}

/// Gives one instance the smallest host that is left, or else one whose instance can move aside: a bipartite matching.
fn seat(index: usize, choices: &[Vec<usize>], seats: &mut BTreeMap<usize, usize>, tried: &mut BTreeSet<usize>) -> bool {
    let empty = choices[index].iter().find(|host| !seats.contains_key(host));
    let vacate = |host: &&usize| tried.insert(**host) && seat(seats[*host], choices, seats, tried);
    let found = if empty.is_some() { empty } else { choices[index].iter().find(vacate) };
    found.map(|host| seats.insert(*host, index)).is_some()
}

fn own_claims<'a>(stack: &Stack, survey: &'a Survey<'_>, kind: Kind) -> Vec<(Key, Sighting<'a>)> {
    let owned = |sighting: Sighting<'a>| {
        let blank = Object::new(kind, String::new(), SCOPE.to_owned());
        let object = Object { labels: sighting.held.record.labels.clone(), ..blank };
        if let Claim::Ours(key) = object.claim(&stack.identity, SCOPE) { Some((key, sighting)) } else { None }
    };
    survey.claims(kind).into_iter().filter_map(owned).collect()
}

/// Of twins, the first that was made.
fn claim_of<'a, 'b>(resource: &Resource, own: &'a [(Key, Sighting<'b>)]) -> Option<&'a Sighting<'b>> {
    let labelled = |key: &Key| {
        let twins = own.iter().filter(|(label, _)| label == key).map(|(_, sighting)| sighting);
        twins.min_by_key(|it| (it.held.record.attachment.is_none(), &it.held.record.created_at))
    };
    labelled(&resource.key).or_else(|| labelled(resource.renamed_from.as_ref()?))
}

fn fields_of(resource: &Resource) -> Map<String, Json> {
    let (fields, description) = (resource.spec.fields(), manifest().describe(resource.key.kind));
    let known = description.into_iter().flat_map(|description| &description.fields);
    known.filter_map(|field| Some((field.name.to_owned(), field.sent_as(&fields)?))).collect()
}
