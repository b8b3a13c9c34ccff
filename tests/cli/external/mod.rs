//! Drivers that are programs of their own.

mod acme;
mod conformance;
mod life;
mod misbehaviour;
mod secrets;
