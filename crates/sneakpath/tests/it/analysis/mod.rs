//! Commands that work on the results of runs.

mod exchange;
mod report;
mod select;
mod stats;
pub mod study;
