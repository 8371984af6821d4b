//! Exploration, test generation and model mutation. Internal to Sneakpath: nothing here is stable.

mod implementation;

pub use implementation::{Breakdown, Implementation, Reply};
