//! Which prices hold for a provider.

use super::drivers;
use super::failure::Failure;
use crate::model::Prices;
use crate::provider::Provider;

/// `None` where nothing is known, so that every cost is unknown.
pub fn prices(provider: &Provider) -> Result<Option<Prices>, Failure> {
    let is_for_its_region =
        |prices: &Prices| provider.settings.region.is_none() || provider.settings.region == prices.region;
    Ok(drivers::list_prices(provider.driver).filter(is_for_its_region))
}
