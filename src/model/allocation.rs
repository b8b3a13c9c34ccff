//! The most that one project may own with a provider.

use std::time::Duration;

use super::identity::is_respelling_of;
use super::{Measure, slug};

#[derive(Clone, Debug)]
pub struct Allocation {
    /// As written.
    pub project: String,
    pub limits: Vec<(Measure, f64)>,
    pub longest_ttl: Option<Duration>,
}

impl Allocation {
    /// Stands for each project that has no allocation of its own.
    pub const ANY_PROJECT: &str = "*";

    /// `project` is a slug. A stray capital letter must not leave it without its limits.
    pub fn find<'a>(all: &'a [Self], project: &str) -> Option<&'a Self> {
        let is_named = |name: &str| name != Self::ANY_PROJECT && slug(name).as_deref() == Some(project);
        (all.iter().find(|it| is_named(&it.project)))
            .or_else(|| all.iter().find(|it| is_named(&it.project.to_lowercase())))
            .or_else(|| all.iter().find(|it| is_respelling_of(project, &it.project)))
            .or_else(|| all.iter().find(|it| it.project == Self::ANY_PROJECT))
    }
}
