//! What an object takes of a cloud: the capacity that limits count, and the products that a bill lists.

use std::collections::HashSet;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::Object;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub capacity: Capacity,
    /// None for what is free.
    pub products: Vec<Product>,
    /// A product that stands for all of those where it has a price, such as a flavor.
    pub bundle: Option<String>,
    /// It has another price while nothing uses it.
    pub can_idle: bool,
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
pub struct InUse<'a>(HashSet<&'a str>);

impl<'a> InUse<'a> {
    pub fn among(objects: &'a [Object]) -> Self {
        let users = objects.iter().filter(|object| !object.cloud_made);
        Self(users.flat_map(|object| object.uses.iter().map(String::as_str)).collect())
    }

    pub fn has(&self, object: &Object) -> bool {
        object.in_use || self.0.contains(object.id.as_str())
    }

    /// As the object is billed now. What the cloud made for another object counts with that one.
    pub fn usage(&self, object: &Object) -> Usage {
        if object.cloud_made {
            Usage::default()
        } else if self.has(object) {
            object.usage.clone()
        } else {
            object.usage.clone().idle()
        }
    }
}
