//! The products that an instance is billed as.

use super::address;
use crate::model::{Capacity, Fields, Measure, PUBLIC_IP, STATE, STOPPED, Usage, Value, gib};

/// Where a cloud sells cores and memory by platform. A stopped instance costs nothing there, and holds no dynamic address.
pub fn of_fields(fields: &Fields) -> Usage {
    match billed(fields, 1.0) {
        started if fields.text(STATE) == Some(STOPPED) => {
            Usage { started: Some(Box::new(started)), ..billed(fields, 0.0) }
        }
        running => running,
    }
}

fn billed(fields: &Fields, share_of_time: f64) -> Usage {
    let cores = fields.integer("cores").unwrap_or_default() as f64;
    let memory_gib = if let Some(Value::Size(bytes)) = fields.get("memory_gib") { gib(*bytes) } else { 0.0 };
    let capacity = Capacity { cores, memory_gib, ..Capacity::default() };
    let is_set = |field: &str| fields.get(field) == Some(&true.into());
    let (platform, share) =
        (fields.text("platform").unwrap_or_default(), fields.integer("core_fraction").unwrap_or(100));
    let terms = if is_set("preemptible") { "/preemptible" } else { "" };
    let addresses = fields.iter().filter(|(field, value)| field.ends_with(PUBLIC_IP) && **value == true.into()).count();
    let addresses = addresses as f64 * share_of_time;
    // A size that is pending reads as zero.
    let unmeasured = [Measure::Cores, Measure::Memory].into_iter().filter(|it| capacity.of(*it) == Some(0.0)).collect();
    let usage = Usage { capacity: Capacity { addresses, ..capacity }, unmeasured, ..Usage::default() }
        .and(format!("cores/{platform}/{share}{terms}"), Some(cores * share_of_time))
        .and(format!("memory/{platform}{terms}"), Some(memory_gib * share_of_time));
    if addresses > 0.0 { usage.and(address::KIND.name, Some(addresses)) } else { usage }
}

/// Where a cloud sells fixed shapes, which it keeps for a stopped instance too. `size` is its cores and its MiB.
pub fn of_flavor(name: &str, size: Option<(u64, u64)>) -> Usage {
    let (cores, memory_gib) = size.map(|(cores, mib)| (cores as f64, mib as f64 / 1024.0)).unzip();
    let capacity = Capacity {
        cores: cores.unwrap_or_default(),
        memory_gib: memory_gib.unwrap_or_default(),
        ..Capacity::default()
    };
    let unmeasured = if size.is_some() { Vec::new() } else { vec![Measure::Cores, Measure::Memory] };
    let usage = Usage { capacity, unmeasured, bundle: Some(format!("flavor/{name}")), ..Usage::default() };
    usage.and(format!("cores/{name}"), cores).and(format!("memory/{name}"), memory_gib)
}
