//! The functions that divide address ranges.

use std::net::Ipv4Addr;

use ipnet::Ipv4Net;
use minijinja::{Environment, Error, ErrorKind, Value};

use super::convert::refuse;

pub const NAMES: [&str; 4] = ["cidrsubnet", "cidrhost", "range", "dict"];

pub fn install(environment: &mut Environment<'static>) {
    // With `namespace` a loop could nest a value without bound.
    ["debug", "namespace"].into_iter().for_each(|name| environment.remove_global(name));
    environment.add_function("cidrsubnet", cidrsubnet);
    environment.add_function("cidrhost", cidrhost);
    environment.add_filter("cidrsubnet", cidrsubnet);
    environment.add_filter("cidrhost", cidrhost);
}

fn range(value: &Value) -> Result<Ipv4Net, Error> {
    let text = if value.is_undefined() { Err(ErrorKind::UndefinedError) } else { Ok(value.to_string()) }?;
    let range = text.trim().parse().map_err(|_| refuse(format!("\"{text}\" is not an IPv4 range like 10.0.0.0/16")));
    range.map(|range: Ipv4Net| range.trunc())
}

/// As Terraform's: the `number`th of the ranges that `bits` more bits of prefix divide it into.
fn cidrsubnet(prefix: Value, bits: i64, number: i64) -> Result<String, Error> {
    let outer = range(&prefix)?;
    let spare = i64::from(32 - outer.prefix_len());
    if !(0..=spare).contains(&bits) {
        return Err(refuse(format!("{outer} can take 0 to {spare} more bits, not {bits}")));
    }
    if !(0..1 << bits).contains(&number) {
        return Err(refuse(format!("{bits} more bits give the ranges 0 to {}, not {number}", (1_i64 << bits) - 1)));
    }
    Ok(format!("{}/{}", offset(outer, number << (spare - bits)), 32 - spare + bits))
}

/// A negative number counts from the end.
fn cidrhost(prefix: Value, number: i64) -> Result<String, Error> {
    let outer = range(&prefix)?;
    let size = 1_i64 << (32 - outer.prefix_len());
    if !(-size..size).contains(&number) {
        return Err(refuse(format!("{outer} has the addresses 0 to {}, not {number}", size - 1)));
    }
    Ok(offset(outer, number.rem_euclid(size)).to_string())
}

fn offset(range: Ipv4Net, by: i64) -> Ipv4Addr {
    Ipv4Addr::from_bits(range.network().to_bits() | by as u32)
}
