//! The histories of a stack's objects, merged. Each look gives only what earlier looks have not.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::Instant;

use jiff::Timestamp;

use super::{Cloud, Gap, Survey, parallel};
use crate::driver::CloudError;
use crate::driver::history::{Event, EventState, Evidence, History, Recall};
use crate::model::{Claim, Identity, Key, Kind, Object};

pub struct Watch<'a> {
    cloud: Cloud<'a>,
    identity: &'a Identity,
    since: Option<Timestamp>,
    /// By id.
    watched: BTreeMap<String, Watched>,
    /// The keys of the events that have been given while they ran, and with their end.
    begun: HashSet<String>,
    ended: HashSet<String>,
}

struct Watched {
    object: Object,
    running: Vec<Event>,
    is_delete_told: bool,
    /// It is watched a while longer for the end of what is running.
    left_at: Option<Instant>,
}

#[derive(Clone, Copy, PartialEq)]
enum Departure {
    Deleted,
    Relabelled,
}

/// One of the stack's objects.
#[derive(Clone)]
pub struct Member {
    pub kind: Kind,
    pub id: String,
    /// `None` where its labels name none.
    pub resource: Option<Key>,
}

#[derive(Default)]
pub struct News {
    /// Oldest first.
    pub events: Vec<(Member, Event)>,
    pub unlisted: Vec<Gap>,
    pub unread: Vec<(Member, CloudError)>,
    /// Those that are listed now.
    pub members: Vec<Member>,
    /// Of stacks with the same project and name.
    pub other_owners: BTreeSet<String>,
}

impl Member {
    fn of(object: &Object) -> Self {
        Self { kind: object.kind, id: object.id.clone(), resource: object.key() }
    }
}

impl News {
    pub fn is_complete(&self) -> bool {
        self.unlisted.is_empty() && self.unread.is_empty()
    }
}

impl<'a> Watch<'a> {
    pub fn new(cloud: Cloud<'a>, identity: &'a Identity, since: Option<Timestamp>) -> Self {
        Self { cloud, identity, since, watched: BTreeMap::new(), begun: HashSet::new(), ended: HashSet::new() }
    }

    pub fn look(&mut self) -> News {
        let cloud = self.cloud;
        let survey = cloud.list_all(Some(self.identity), false);
        let mut news = self.take_in(&survey);
        let listed: HashSet<_> = news.members.iter().map(|member| member.id.clone()).collect();
        let may_have_left = |it: &Object| !listed.contains(&it.id) && survey.gaps.iter().all(|gap| gap.kind != it.kind);
        let all: Vec<_> = self.watched.values().collect();
        let reads = parallel::map(&all, cloud.limits.reads_at_once(), |it| {
            (it.object.id.clone(), self.read(it, it.left_at.is_none() && may_have_left(&it.object)))
        });

        for (id, (history, departure)) in reads {
            self.record(&id, history, departure, &mut news);
        }
        let now = cloud.clock.now();
        let is_awaited = |it: &Watched, left_at| !it.running.is_empty() && now < left_at + cloud.limits.timeout;
        self.watched.retain(|_, it| it.left_at.is_none_or(|left_at| is_awaited(it, left_at)));

        let names: HashMap<_, _> = survey.objects.iter().map(|object| (&object.id, &object.name)).collect();
        for (_, event) in news.events.iter_mut().filter(|(_, event)| event.who_name.is_none()) {
            event.who_name = event.who.as_ref().and_then(|id| names.get(id)).map(|name| (*name).clone());
        }
        news.events.sort_by_key(|(_, event)| event.started_at);
        News { unlisted: survey.gaps, ..news }
    }

    fn take_in(&mut self, survey: &Survey) -> News {
        let mut news = News::default();
        for object in self.cloud.world(self.identity, survey).members() {
            news.members.push(Member::of(object));
            // A listing that lags may show a deleted object once more. Only a part's id is ever used again.
            let is_deleted = self.ended.contains(&key_of_departure(&object.id)) && !object.kind.is_part();
            let fresh =
                || Watched { object: object.clone(), running: Vec::new(), is_delete_told: false, left_at: None };
            if !is_deleted {
                let watched = self.watched.entry(object.id.clone()).or_insert_with(fresh);
                (watched.object, watched.left_at) = (object.clone(), None);
            }
        }
        let Identity { project, stack, owner } = self.identity;
        let is_namesake = |it: &Identity| it.project == *project && it.stack == *stack && it.owner != *owner;
        let namesakes = survey.objects.iter().filter_map(Object::identity).filter(is_namesake);
        News { other_owners: namesakes.map(|it| it.owner).collect(), ..news }
    }

    /// Whether it has left is asked first, so that the history holds the reason.
    fn read(&self, watched: &Watched, is_unlisted: bool) -> (History, Option<Departure>) {
        let (cloud, object) = (self.cloud, &watched.object);
        if cloud.is_interrupted() {
            return (History::default(), None);
        }
        let is_member =
            |it: &Object| matches!(it.claim(self.identity, cloud.driver.scope()), Claim::Ours(_) | Claim::Unreadable);
        let departure = match is_unlisted.then(|| cloud.get(object.kind, &object.id)) {
            Some(Err(error)) => return (History { events: Vec::new(), gap: Some(error) }, None),
            Some(Ok(None)) => Some(Departure::Deleted),
            Some(Ok(Some(fresh))) if !is_member(&fresh) => Some(Departure::Relabelled),
            _ => None,
        };
        let recall = &Recall { since: self.since, ended: &self.ended, running: &watched.running };
        let read = || cloud.driver.history(object, recall, cloud.limits.read_timeout());
        (cloud.persist(read, |history| history.gap.as_ref()), departure)
    }

    fn record(&mut self, id: &str, History { events, gap }: History, departure: Option<Departure>, news: &mut News) {
        let Some(member) = self.watched.get(id).map(|it| Member::of(&it.object)) else { return };
        let is_whole = gap.is_none();
        news.unread.extend(gap.map(|error| (member.clone(), error)));
        for event in events {
            let subject = event.subject.as_deref().filter(|subject| self.watched.contains_key(*subject)).unwrap_or(id);
            let Some(watched) = self.watched.get_mut(subject).filter(|_| !self.ended.contains(&event.key)) else {
                continue;
            };
            let is_about_it = event.subject.as_ref().is_none_or(|subject| *subject == watched.object.id);
            watched.is_delete_told |= is_about_it && event.deletes && event.state == EventState::Done;
            watched.running.retain(|it| it.key != event.key);
            let is_news = if event.is_running() {
                watched.running.push(event.clone());
                self.begun.insert(event.key.clone())
            } else {
                self.ended.insert(event.key.clone());
                let time = event.ended_at.unwrap_or(event.started_at);
                self.begun.remove(&event.key) || self.since.is_none_or(|since| time >= since)
            };
            news.events.extend(is_news.then(|| (Member::of(&watched.object), event)));
        }

        // While its history cannot be read, the next look asks again.
        let Some((departure, watched)) = departure.filter(|_| is_whole).zip(self.watched.get_mut(id)) else { return };
        watched.left_at = Some(self.cloud.clock.now());
        let what = match departure {
            Departure::Relabelled => Some("left the stack"),
            Departure::Deleted => {
                self.ended.insert(key_of_departure(id));
                (!watched.is_delete_told && !watched.running.iter().any(|it| it.deletes)).then_some("gone")
            }
        };
        let sighting = |what| Event::new(key_of_departure(id), self.cloud.clock.time(), what, Evidence::Watch);
        news.events.extend(what.map(|what| (member, sighting(what))));
    }
}

fn key_of_departure(id: &str) -> String {
    format!("{id}/departure")
}
