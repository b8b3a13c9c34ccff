//! The vocabulary that every other module shares. No I/O, and no knowledge of any one kind.

mod capability;
mod desired;
pub mod graph;
mod identity;
mod key;
pub mod mark;
mod object;
mod value;

pub use capability::{Capability, ChangeMode};
pub use desired::{Agreement, Existing, Resource, STATE, Selector, Spec, Stack, ZONE, Zone};
pub use identity::{Identity, is_slug, slug};
pub use key::{Key, Kind};
pub use mark::{Claim, Labels};
pub use object::{Object, PRIVATE_IP, PUBLIC_IP, Status};
pub use value::{Fields, Link, Secret, Value, gib};
