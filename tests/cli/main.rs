//! Drives the real binary, and judges by what is in the simulated cloud afterwards.

mod apply;
mod command_lines;
mod destroy;
mod failures;
mod flags;
mod generated;
mod lab;
mod listing;
mod neighbours;
mod plan;
mod properties;
mod settling;
mod simulator;
mod terminal;
mod user_data;
mod validate;
