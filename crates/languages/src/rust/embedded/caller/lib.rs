//! Runs scripts on a crate that has no model. Embedded in Sneakpath; needs Rust 1.85.
//!
//! A generated program has one function for each callable, and hands [`serve`] a table of them.
//! This is a crate of its own, so that it is optimised and compiles once for all mutants.

mod arguments;
mod guard;
mod inspection;
#[path = "../driver/isolation.rs"]
mod isolation;
#[allow(dead_code)]
#[path = "../driver/json.rs"]
mod json;
mod panics;
mod results;
mod script;
mod serve;

pub use self::arguments::*;
pub use self::json::Json;
pub use self::panics::attempt;
pub use self::results::*;
pub use self::script::{Glue, Step};
pub use self::serve::{Program, serve};
