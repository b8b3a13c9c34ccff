pub mod driver;
pub mod exec;
pub mod kinds;
pub mod model;
pub mod plan;
pub mod source;
pub mod stack;
