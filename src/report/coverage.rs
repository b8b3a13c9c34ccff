//! Where a listing looked, how long ago, and what it could not read.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value as Json, json};

use super::Complaint;
use super::text::{CAUTION, PLAIN, count, line};
use crate::model::{Kind, Prices};

/// One scope of one provider.
#[derive(Default)]
pub struct Searched {
    pub provider: String,
    /// `None` stands for the scopes that could not be found.
    pub scope: Option<String>,
    pub prices: Option<Prices>,
    pub kinds: Vec<Kind>,
    /// Those of them of which there may be more.
    pub unread: Vec<Kind>,
    pub listed_at: Option<Timestamp>,
    pub faults: Vec<Complaint>,
    /// For a comparison: the time of the earlier listing, and the kinds that it lacks.
    pub compared_with: Option<Timestamp>,
    pub uncompared: Vec<String>,
}

pub struct Coverage {
    pub scopes: Vec<Searched>,
    /// Otherwise there is just one scope.
    pub is_wide: bool,
    pub is_cached: bool,
    pub now: Timestamp,
}

pub struct Gathered<T> {
    pub coverage: Coverage,
    /// For each of its scopes.
    pub items: Vec<Vec<T>>,
}

impl<T> Gathered<T> {
    pub fn iter(&self) -> impl Iterator<Item = (&Searched, &T)> {
        self.coverage.scopes.iter().zip(&self.items).flat_map(|(place, items)| items.iter().map(move |it| (place, it)))
    }
}

impl Searched {
    pub fn scope(&self) -> &str {
        self.scope.as_deref().unwrap_or_default()
    }

    pub fn currency(&self) -> Option<&str> {
        self.prices.as_ref().map(|prices| prices.currency.as_str())
    }

    pub fn title(&self) -> String {
        let scope = self.scope.as_ref().map(|scope| format!("scope {scope} of ")).unwrap_or_default();
        format!("{scope}provider {}", self.provider)
    }

    fn json(&self) -> Json {
        json!({
            "provider": self.provider,
            "scope": self.scope,
            "complete": self.faults.is_empty(),
            "searched": names(&self.kinds),
            "unread": names(&self.unread),
            "listed_at": self.listed_at.map(moment),
            "prices_as_of": self.prices.as_ref().and_then(|prices| prices.as_of.as_ref()),
        })
    }
}

impl Coverage {
    pub fn is_complete(&self) -> bool {
        self.scopes.iter().all(|place| place.faults.is_empty())
    }

    pub fn complaints(&self) -> Vec<Complaint> {
        let placed = |place: &Searched, fault: &Complaint| {
            if self.is_wide || self.is_cached { fault.clone().about(place.title()) } else { fault.clone() }
        };
        self.scopes.iter().flat_map(|place| place.faults.iter().map(move |fault| placed(place, fault))).collect()
    }

    /// Of the oldest part.
    fn listed_at(&self) -> Option<Timestamp> {
        self.scopes.iter().filter_map(|place| place.listed_at).min()
    }

    fn age(&self) -> Option<SignedDuration> {
        Some(SignedDuration::from_secs(self.now.duration_since(self.listed_at()?).as_secs().max(0)))
    }

    fn kinds(&self) -> Vec<&'static str> {
        let mut all = Vec::new();
        for kind in self.scopes.iter().flat_map(|place| &place.kinds) {
            all.extend((!all.contains(&kind.name)).then_some(kind.name));
        }
        all
    }

    /// `found` says how much there is.
    pub fn text(&self, found: &str) -> String {
        let unread: Vec<_> = self.scopes.iter().filter(|place| !place.faults.is_empty()).map(Searched::title).collect();
        let mut text = match &self.scopes[..] {
            _ if !unread.is_empty() => line(
                CAUTION,
                format!("{found}, and there may be more: the listing of {} is incomplete.", unread.join(", ")),
            ),
            [only] => line(PLAIN, format!("{found}. Searched {} for: {}.", only.title(), self.kinds().join(", "))),
            several => {
                let mut providers: Vec<_> = several.iter().map(|place| place.provider.as_str()).collect();
                providers.dedup();
                let (scopes, kinds) = (count(several.len(), "scope"), self.kinds().join(", "));
                line(PLAIN, format!("{found}. Searched {scopes} of {} for: {kinds}.", providers.join(", ")))
            }
        };
        if let Some((time, age)) = self.listed_at().zip(self.age()).filter(|_| self.is_cached) {
            text += &line(CAUTION, format!("From the catalog, as listed {age:#} ago, at {}.", moment(time)));
        }
        text
    }

    pub fn json(&self) -> Json {
        let only = self.scopes.first().filter(|_| !self.is_wide);
        json!({
            "complete": self.is_complete(),
            "provider": only.map(|place| &place.provider),
            "scope": only.and_then(|place| place.scope.as_ref()),
            "searched": self.kinds(),
            "scopes": self.scopes.iter().map(Searched::json).collect::<Json>(),
            "cached": self.is_cached,
            "age_seconds": self.age().filter(|_| self.is_cached).map(|age| age.as_secs()),
        })
    }
}

fn names(kinds: &[Kind]) -> Vec<&'static str> {
    kinds.iter().map(|kind| kind.name).collect()
}

pub fn moment(time: Timestamp) -> String {
    format!("{time:.0}")
}
