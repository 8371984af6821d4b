//! Reads and writes models in each file format. Internal to Sneakpath: nothing here is stable.

mod diagram;
mod dot;
mod graphwalker;
mod kiss2;
mod load;
pub mod read;
mod script;
mod scxml;
mod sneak;
mod syntax;
pub mod write;
mod xstate;

pub use load::load;
