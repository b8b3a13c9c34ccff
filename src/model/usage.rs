//! What an object takes of a cloud: the capacity that limits count, and the products that a bill lists.

use std::collections::HashSet;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::{Object, Status};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub capacity: Capacity,
    /// None for what is free.
    pub products: Vec<Product>,
    /// A product that stands for all of those where it has a price, such as a flavor.
    pub bundle: Option<String>,
    /// It has another price while nothing uses it.
    pub can_idle: bool,
    /// Those in which `capacity` has a zero for what is not known.
    #[serde(default)]
    pub unmeasured: Vec<Measure>,
    /// What it takes once it is started, where that is more.
    #[serde(skip)]
    pub started: Option<Box<Usage>>,
}

/// What can be summed up and limited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    Cores,
    Memory,
    Disk,
    Addresses,
    /// For a month.
    Cost,
}

impl Measure {
    pub const ALL: [Self; 5] = [Self::Cores, Self::Memory, Self::Disk, Self::Addresses, Self::Cost];

    pub fn key(self) -> &'static str {
        match self {
            Self::Cores => "cores",
            Self::Memory => "memory_gib",
            Self::Disk => "disk_gib",
            Self::Addresses => "addresses",
            Self::Cost => "monthly_cost",
        }
    }
}

/// A stopped machine counts too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Capacity {
    pub cores: f64,
    pub memory_gib: f64,
    pub disk_gib: f64,
    /// Public ones.
    pub addresses: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Product {
    /// From the general to the particular: `cores/standard-v3/20`.
    pub name: String,
    /// `None` where only the cloud can tell, and has not.
    pub quantity: Option<f64>,
}

impl Usage {
    pub fn of(product: impl Into<String>, quantity: Option<f64>) -> Self {
        Self::default().and(product, quantity)
    }

    #[must_use]
    pub fn and(mut self, product: impl Into<String>, quantity: Option<f64>) -> Self {
        self.products.reserve_exact(1);
        self.products.push(Product { name: product.into(), quantity });
        self
    }

    /// As it is billed while nothing uses it.
    #[must_use]
    pub fn idle(mut self) -> Self {
        self.products.iter_mut().filter(|_| self.can_idle).for_each(|product| product.name += "/idle");
        Self { can_idle: false, ..self }
    }

    /// With what it leaves to the cloud, a size or a type, taken from a live object's.
    #[must_use]
    pub fn completed_by(self, live: &Self) -> Self {
        let ([own], [seen]) = (&self.products[..], &live.products[..]) else { return self };
        let is_of_its_kind = seen.name == own.name || seen.name.split_once('/').is_some_and(|it| it.0 == own.name);
        match own.quantity {
            _ if !is_of_its_kind => self,
            None => live.clone(),
            quantity => Self { products: vec![Product { name: seen.name.clone(), quantity }], ..self },
        }
    }

    /// As it stands while a setting that decides its size is not known.
    #[must_use]
    pub fn of_unknown_size(mut self) -> Self {
        self.products.iter_mut().for_each(|product| product.quantity = None);
        let sized = Measure::ALL.into_iter().filter(|measure| self.capacity.of(*measure) > Some(0.0));
        self.unmeasured.extend(sized);
        let started = self.started.take().map(|usage| Box::new(usage.of_unknown_size()));
        Self { capacity: Capacity::default(), bundle: None, started, ..self }
    }
}

impl Capacity {
    /// A cost is no capacity.
    pub fn of(&self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::Cores => Some(self.cores),
            Measure::Memory => Some(self.memory_gib),
            Measure::Disk => Some(self.disk_gib),
            Measure::Addresses => Some(self.addresses),
            Measure::Cost => None,
        }
    }
}

impl AddAssign for Capacity {
    fn add_assign(&mut self, more: Self) {
        self.cores += more.cores;
        self.memory_gib += more.memory_gib;
        self.disk_gib += more.disk_gib;
        self.addresses += more.addresses;
    }
}

/// Which objects of a scope something uses.
pub struct InUse<'a> {
    used: HashSet<&'a str>,
    /// By something that is not stopped.
    busy: HashSet<&'a str>,
    counting: Counting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    AsBilled,
    /// A limit must leave room for the apply that starts a preempted machine, or finishes a replacement that was cut short.
    ForLimits,
}

impl Counting {
    pub fn is_at_work(self, is_stopped: bool) -> bool {
        !is_stopped || self == Self::ForLimits
    }

    pub fn of(self, mut usage: Usage) -> Usage {
        usage.started.take().filter(|_| self == Self::ForLimits).map_or(usage, |started| *started)
    }
}

fn used_by(objects: &[Object], counts: impl Fn(&Object) -> bool) -> HashSet<&str> {
    let users = objects.iter().filter(|object| !object.cloud_made && counts(object));
    users.flat_map(|object| object.uses.iter().map(String::as_str)).collect()
}

impl<'a> InUse<'a> {
    pub fn among(objects: &'a [Object]) -> Self {
        Self::counting(objects, Counting::AsBilled)
    }

    pub fn counting(objects: &'a [Object], counting: Counting) -> Self {
        Self { used: used_by(objects, |_| true), busy: HashSet::new(), counting }.without(objects, &HashSet::new())
    }

    /// As objects would be billed if these of the `objects` that it was made from let go of all that they use.
    #[must_use]
    pub fn without(self, objects: &'a [Object], ids: &HashSet<&str>) -> Self {
        Self {
            busy: used_by(objects, |user| {
                self.counting.is_at_work(user.status == Status::Stopped) && !ids.contains(user.id.as_str())
            }),
            ..self
        }
    }

    pub fn has(&self, object: &Object) -> bool {
        object.in_use || self.used.contains(object.id.as_str())
    }

    /// What only a stopped machine uses is billed as idle. A user that cannot be seen is taken to be at work.
    pub fn keeps_busy(&self, object: &Object) -> bool {
        self.busy.contains(object.id.as_str()) || (object.in_use && !self.used.contains(object.id.as_str()))
    }

    /// As the object is billed now. What the cloud made for another object counts with that one.
    pub fn usage(&self, object: &Object) -> Usage {
        if object.cloud_made {
            Usage::default()
        } else if self.keeps_busy(object) {
            self.counting.of(object.usage.clone())
        } else {
            self.counting.of(object.usage.clone()).idle()
        }
    }
}
