//! What the drivers of the five languages make of a user's class.

mod classes;
mod clocks;
pub mod conformance;
mod crashes;
mod keywords;
mod scripts;
mod types;
