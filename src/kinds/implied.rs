//! Kinds that no file declares. A driver adds them to a stack where its cloud needs them as objects of their own.

use crate::model::Kind;

pub const ROUTER: Kind = Kind::new("router", "network");
/// An address in a subnet, for an instance, a balancer or a router.
pub const PORT: Kind = Kind::new("port", "network");

pub const ALL: [Kind; 2] = [ROUTER, PORT];
