//! The images that a provider last listed. Only `discover images` reads this, and nothing is decided by it.

use std::io;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Provider;
use super::cache_file::CacheFile;
use crate::driver::discovery::Image;

pub const LIFETIME: Duration = Duration::from_secs(3600);

pub struct ImageCache(CacheFile);

#[derive(Serialize, Deserialize)]
pub struct Listed {
    seconds: i64,
    pub images: Vec<Image>,
}

impl Listed {
    pub fn new(images: Vec<Image>, now: Timestamp) -> Self {
        Self { seconds: now.as_second(), images }
    }

    /// `None` for a time to come, as after the clock was set back.
    pub fn age(&self, now: Timestamp) -> Option<Duration> {
        now.as_second().checked_sub(self.seconds)?.try_into().ok().map(Duration::from_secs)
    }
}

impl ImageCache {
    pub fn of(provider: &Provider, scope: &str) -> Self {
        Self(CacheFile::of("images", provider, scope))
    }

    pub fn read(&self, now: Timestamp) -> Option<Listed> {
        self.0.read().filter(|listed: &Listed| listed.age(now).is_some_and(|age| age < LIFETIME))
    }

    pub fn write(&self, listed: &Listed) -> io::Result<()> {
        self.0.write(listed)
    }
}
