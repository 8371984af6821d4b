//! Runs tests on an implementation, and turns what fails into one short report for each cause.

mod blame;
mod campaign;
mod explain;
mod lab;
mod oracle;
mod shrink;
mod simulation;
mod stand_in;
#[cfg(test)]
mod tests;

pub use campaign::{Failure, RunError, Verdicts, run_tests};
pub use oracle::{Symptom, outputs_agree, states_agree};
pub use simulation::{Refusal, Simulation, Site};
pub use stand_in::StandIn;
