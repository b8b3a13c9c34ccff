//! Which prices hold for a provider.

use super::drivers;
use super::failure::Failure;
use crate::model::Prices;
use crate::provider::{Provider, price_file};

/// `None` where nothing is known, so that every cost is unknown.
pub fn prices(provider: &Provider) -> Result<Option<Prices>, Failure> {
    let is_for_its_region =
        |prices: &Prices| provider.settings.region.is_none() || provider.settings.region == prices.region;
    let table = drivers::list_prices(provider.driver).filter(is_for_its_region);
    let Some(path) = &provider.prices else { return Ok(table) };
    let own = price_file::load(path, &drivers::dialect(provider.driver))?;
    Ok(Some(Prices { fallback: table.filter(|table| table.currency == own.currency).map(Box::new), ..own }))
}
