//! A stack's monthly cost before and after a plan. What is not known is never shown as zero.

use serde_json::{Value as Json, json};

use super::text::{CAUTION, PLAIN, line, some_of};
use crate::model::Prices;
use crate::plan::{Amount, Tally};

/// To the hundredth, and never minus zero.
pub(super) fn rounded(amount: f64) -> f64 {
    (amount * 100.0).round() / 100.0 + 0.0
}

/// Such as "the price of X; the size of Y".
pub(super) fn unknown_parts(amount: &Amount) -> String {
    let parts =
        [("price", &amount.unpriced), ("size", &amount.unmeasured)].into_iter().filter(|(_, it)| !it.is_empty());
    let parts =
        parts.map(|(what, names)| format!("the {what} of {}", some_of(&names.iter().cloned().collect::<Vec<_>>())));
    parts.collect::<Vec<_>>().join("; ")
}

pub(super) fn amount_json(amount: &Amount) -> Json {
    let known = rounded(amount.known);
    json!({
        "total": amount.is_exact().then_some(known),
        "known": known,
        "unknown_prices": amount.unpriced,
        "unknown_sizes": amount.unmeasured,
    })
}

pub(super) fn json(cost: &Tally, prices: Option<&Prices>) -> Json {
    json!({
        "estimate": true,
        "period": "month",
        "currency": prices.map(|prices| &prices.currency),
        "price_dates": prices.map(Prices::dates).unwrap_or_default(),
        "before": amount_json(&cost.before()),
        "after": amount_json(&cost.after()),
        "change": amount_json(&cost.change()),
    })
}

pub(super) fn text(cost: &Tally, prices: Option<&Prices>) -> String {
    let Some(prices) = prices else {
        return line(PLAIN, "Estimated cost: unknown, since the provider has no `prices`.");
    };
    let (before, after, change) = (cost.before(), cost.after(), cost.change());
    let sums = if change.is_exact() && rounded(change.known) == 0.0 {
        sum(&after, &prices.currency)
    } else {
        format!("{} -> {} ({})", sum(&before, &prices.currency), sum(&after, &prices.currency), difference(cost))
    };
    let mut text =
        line(PLAIN, format!("Estimated cost a month: {sums}, at prices of {}.", prices.dates().join(" and ")));
    let both = before.plus(&after);
    text.extend((!both.is_exact()).then(|| line(CAUTION, format!("  Not known: {}.", unknown_parts(&both)))));
    text
}

fn sum(amount: &Amount, currency: &str) -> String {
    match rounded(amount.known) {
        known if amount.is_exact() => format!("{known:.2} {currency}"),
        0.0 => "unknown".to_owned(),
        known => format!("at least {known:.2} {currency}"),
    }
}

fn difference(cost: &Tally) -> String {
    let known = rounded(cost.change().known);
    match (cost.freed.is_exact(), cost.taken.is_exact()) {
        (true, true) => format!("{known:+.2}"),
        (true, false) if known != 0.0 => format!("at least {known:+.2}"),
        (false, true) if known != 0.0 => format!("at most {known:+.2}"),
        _ => "by an unknown amount".to_owned(),
    }
}
