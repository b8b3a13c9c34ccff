//! The products that an instance is billed as.

use super::address;
use super::interface::{self, MOST_INTERFACES};
use crate::model::{Capacity, Fields, PUBLIC_IP, STATE, STOPPED, Usage, Value, gib};

/// Where a cloud sells cores and memory by platform. A stopped instance costs nothing there, and holds no dynamic address.
pub fn of_fields(fields: &Fields) -> Usage {
    let cores = fields.integer("cores").unwrap_or_default() as f64;
    let memory_gib = if let Some(Value::Size(bytes)) = fields.get("memory_gib") { gib(*bytes) } else { 0.0 };
    let capacity = Capacity { cores, memory_gib, ..Capacity::default() };
    if fields.text(STATE) == Some(STOPPED) {
        return Usage { capacity, ..Usage::default() };
    }
    let is_set = |field: &str| fields.get(field) == Some(&true.into());
    let (platform, share) =
        (fields.text("platform").unwrap_or_default(), fields.integer("core_fraction").unwrap_or(100));
    let terms = if is_set("preemptible") { "/preemptible" } else { "" };
    let addresses = (0..MOST_INTERFACES).filter(|index| is_set(&interface::field(*index, PUBLIC_IP))).count() as f64;
    let usage = Usage { capacity: Capacity { addresses, ..capacity }, ..Usage::default() }
        .and(format!("cores/{platform}/{share}{terms}"), Some(cores))
        .and(format!("memory/{platform}{terms}"), Some(memory_gib));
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
    let usage = Usage { capacity, bundle: Some(format!("flavor/{name}")), ..Usage::default() };
    usage.and(format!("cores/{name}"), cores).and(format!("memory/{name}"), memory_gib)
}
