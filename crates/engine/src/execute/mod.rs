//! Runs tests on an implementation, and turns what fails into one short report for each cause.

mod arguments;
mod asides;
mod blame;
mod campaign;
mod causes;
mod contracts;
mod culprit;
mod deeper;
mod experiments;
mod explain;
pub(crate) mod implementation;
mod judge;
mod leftovers;
mod oracle;
mod real_time;
pub(crate) mod short_killers;
mod shrink;
mod simulation;
mod stand_in;
mod study;
#[cfg(test)]
mod tests;
mod trial;
mod verdict_runner;
mod verdicts;
mod visibility;
mod workers;

pub use campaign::{RunOptions, run_tests};
pub use contracts::Breach;
pub use culprit::Culprit;
pub use deeper::{Depth, Effort, Ending, Stopwatch};
pub use judge::{Judge, Notes, Oracle};
pub use oracle::Symptom;
pub use simulation::{Refusal, Simulation};
pub use stand_in::StandIn;
pub use verdict_runner::{Miss, VerdictRunner};
pub use verdicts::{Failure, RunError, Verdicts};
pub use visibility::{Unevaluated, Unseen};
pub use workers::{Helpers, Started};
