//! A cloud's own limits, and what an object counts against them.

/// What an object adds to one quota.
pub struct Demand {
    /// What [`super::Driver::quotas`] finds it under.
    pub service: &'static str,
    /// As the cloud calls it.
    pub quota: String,
    pub amount: f64,
    /// The amount, the limit and the use are in GiB. Otherwise they are counts.
    pub is_size: bool,
}

impl Demand {
    pub fn count(service: &'static str, quota: impl Into<String>, amount: f64) -> Self {
        Self { service, quota: quota.into(), amount, is_size: false }
    }

    pub fn size(service: &'static str, quota: impl Into<String>, gib: f64) -> Self {
        Self { is_size: true, ..Self::count(service, quota, gib) }
    }
}

pub struct Quota {
    pub name: String,
    pub limit: f64,
    pub used: f64,
}
