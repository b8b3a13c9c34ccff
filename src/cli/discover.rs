//! `discover regions|zones|flavors|images`.

mod filters;

use std::time::Duration;

use clap::{Args, Subcommand};
use jiff::Timestamp;
use serde_json::{Value as Json, json};

use self::filters::{Flavors, Images, Name, Zones};
use super::connection::choose_provider;
use super::console::Console;
use super::drivers;
use super::failure::{Exit, Failure};
use super::options::Format;
use crate::driver::discovery::Image;
use crate::driver::{CloudError, Discovery};
use crate::provider::image_cache::{ImageCache, Listed};
use crate::report::{Complaint, Discovered, Offers};

#[derive(Args)]
pub struct Discover {
    #[command(subcommand)]
    topic: Topic,
    /// Look at this region instead of the provider's
    #[arg(long, global = true, value_name = "NAME")]
    region: Option<String>,
    /// Show only the first N
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
}

#[derive(Subcommand)]
enum Topic {
    /// List the regions
    Regions(Name),
    /// List the zones
    Zones(Zones),
    /// List the sizes of machine, the smallest first
    Flavors(Flavors),
    /// List the images that a disk can be made from; they are cached for an hour
    Images(Images),
}

impl Discover {
    pub fn blank_document(&self) -> Json {
        match self.topic {
            Topic::Regions(_) => json!({ "regions": [] }),
            Topic::Zones(_) => json!({ "zones": [] }),
            Topic::Flavors(_) => json!({ "flavors": [] }),
            Topic::Images(_) => json!({ "images": [] }),
        }
    }
}

pub fn run(arguments: &Discover, console: &Console) -> Result<Exit, Failure> {
    let mut provider = choose_provider(console, None)?;
    if let Some(region) = arguments.region.as_deref().map(str::trim).filter(|region| !region.is_empty()) {
        provider.settings.region =
            Some(if provider.driver.is_yandex() { region.to_ascii_lowercase() } else { region.to_owned() });
    }
    let scope = provider.choose_scope(console.options.scope.clone())?;
    let (scope, cloud) = drivers::connect_for_discovery(console, &provider, scope)?;
    let timeout = console.options.limits().read_timeout();
    let found = match &arguments.topic {
        Topic::Regions(name) => cloud.regions(timeout).map(|all| (all.len(), Offers::Regions(name.choose(all)))),
        Topic::Zones(filter) => cloud.zones(timeout).map(|all| (all.len(), Offers::Zones(filter.choose(all)))),
        Topic::Flavors(filter) => cloud.flavors(timeout).map(|all| (all.len(), Offers::Flavors(filter.choose(all)))),
        Topic::Images(filter) => images(filter, &ImageCache::of(&provider, &scope), &*cloud, console),
    };
    let (total, mut offers) = found.map_err(Failure::Cloud)?;
    offers.truncate(arguments.limit.map_or(usize::MAX, |limit| limit as usize));
    let report = Discovered { provider: &provider, scope: &scope, offers, total };
    console.finish(&report, &[]);
    // A table of cells has no place for it.
    if console.options.format == Format::Csv {
        console.progress.print(&report.freshness());
    }
    Ok(Exit::Done)
}

/// What the cache lacks may be new, so a miss asks the cloud.
fn images(
    filter: &Images,
    cache: &ImageCache,
    cloud: &dyn Discovery,
    console: &Console,
) -> Result<(usize, Offers), CloudError> {
    let offers =
        |all: Vec<Image>, age: Option<Duration>| (all.len(), Offers::Images { images: filter.choose(all), age });
    let now = Timestamp::now();
    let cached = if filter.refresh { None } else { cache.read(now) };
    if let Some(listed) = cached.filter(|listed| listed.images.iter().any(|image| filter.admits(image))) {
        let age = listed.age(now);
        return Ok(offers(listed.images, age));
    }
    let listed = Listed::new(cloud.images(console.options.limits().read_timeout())?, now);
    if let Err(error) = cache.write(&listed) {
        let complaint = Complaint::new(format!("the images could not be cached: {error}"));
        console.warn(&[complaint.hint("point EARMARK_HOME or XDG_CACHE_HOME at a writable directory")]);
    }
    Ok(offers(listed.images, None))
}
