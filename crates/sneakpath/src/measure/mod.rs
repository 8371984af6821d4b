//! Suites from any origin, scored on the mutants of model and code, into a [`Record`].
//! It serves `score` and `study`.
//!
//! [`Record`]: crate::record::Record

mod code;
mod model;
mod recording;
mod suites;

pub use code::CodeRun;
pub use model::{as_seen_at, score_model};
pub use suites::{Entry, Origin, usual_origins};
