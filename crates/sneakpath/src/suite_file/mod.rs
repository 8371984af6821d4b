//! Suites as JSON files.

mod read;
mod recipe;
mod texts;
mod write;

pub use read::read;
pub use recipe::Recipe;
pub use write::{Request, Step, exchanges, steps, write};

/// The version of the format that is written, and the newest that is read.
const FORMAT: u32 = 1;
