//! Drives the real binary, and judges by what is in the simulated cloud afterwards.

mod apply;
mod command_lines;
mod destroy;
mod expiry;
mod failures;
mod flags;
mod generated;
mod lab;
mod limits;
mod listing;
mod neighbours;
mod picking_up;
mod plan;
mod properties;
mod ran;
mod readings;
mod rollback;
mod run;
mod settling;
mod signals;
mod simulator;
mod sweep;
mod terminal;
mod twins;
mod user_data;
mod validate;
