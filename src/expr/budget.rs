//! The limits of expansion, which keep a slip such as `count = 10000000` from taking the machine.

use std::cell::Cell;

use minijinja::{Error, ErrorKind};

/// For one expression or template: about one unit for a step, or for 64 bytes of text.
pub const FUEL_AT_ONCE: u64 = 1_000_000;
const FUEL: u64 = 20_000_000;
const BYTES: u64 = 128 << 20;
const MEMBERS: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Excess {
    #[error("the file's expressions take over 20 million steps together")]
    Fuel,
    #[error("the file expands to over 128 MiB")]
    Bytes,
    #[error("the file repeats its tables over 100,000 times in all")]
    Members,
}

/// For one reading of a file. Once a limit is passed, all further spending fails.
#[derive(Default)]
pub struct Budget {
    fuel: Cell<u64>,
    bytes: Cell<u64>,
    members: Cell<u64>,
    excess: Cell<Option<Excess>>,
}

impl Budget {
    pub fn excess(&self) -> Option<Excess> {
        self.excess.get()
    }

    pub(super) fn spend_fuel(&self, fuel: u64) -> Result<(), Excess> {
        self.spend(&self.fuel, fuel, FUEL, Excess::Fuel)
    }

    pub fn spend_bytes(&self, bytes: usize) -> Result<(), Excess> {
        self.spend(&self.bytes, bytes as u64, BYTES, Excess::Bytes)
    }

    pub fn spend_members(&self, members: u64) -> Result<(), Excess> {
        self.spend(&self.members, members, MEMBERS, Excess::Members)
    }

    fn spend(&self, spent: &Cell<u64>, more: u64, most: u64, excess: Excess) -> Result<(), Excess> {
        spent.set(spent.get().saturating_add(more));
        self.excess.set(self.excess.get().or((spent.get() > most).then_some(excess)));
        self.excess.get().map_or(Ok(()), Err)
    }
}

impl From<Excess> for Error {
    fn from(excess: Excess) -> Self {
        Self::new(ErrorKind::OutOfFuel, excess.to_string())
    }
}
