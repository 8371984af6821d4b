//! Serves a Rust type over the adapter protocol. Embedded in Sneakpath; needs Rust 1.85.
//!
//! A generated `main.rs` calls each bound member, and hands [`serve`] a table of those calls.

mod arguments;
mod handles;
mod isolation;
mod json;
#[macro_use]
mod macros;
mod results;
mod serve;
mod subject;

pub use self::arguments::{FromJson, argument, collection, entries, items, optional, same_letters};
pub use self::handles::{Sameness, handle, token};
pub use self::json::Json;
pub use self::results::*;
pub use self::serve::serve;
pub use self::subject::{Member, Program, Trouble, block_on, constructed, existing};
