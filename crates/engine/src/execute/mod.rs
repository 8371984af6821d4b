//! Runs tests on an implementation, and turns what fails into one short report for each cause.

mod arguments;
mod blame;
mod campaign;
mod explain;
mod lab;
mod oracle;
mod shrink;
mod simulation;
mod site;
mod stand_in;
#[cfg(test)]
mod tests;
mod visibility;

pub use campaign::{Failure, RunError, Verdicts, run_tests};
pub use oracle::Symptom;
pub use simulation::{Refusal, Simulation};
pub use site::Site;
pub use stand_in::StandIn;
pub use visibility::Unseen;
