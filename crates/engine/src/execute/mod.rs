//! Runs tests on an implementation, and turns what fails into one short report for each cause.
//!
//! - An [`Implementation`] gives a [`Reply`] to each step. A [`Simulation`] runs the model beside
//!   it, and a [`Judge`] compares the two as far as the [`Oracle`] level asks. One test run in this
//!   way is a *trial*.
//! - A [`Symptom`] is what was wrong with a reply, and a *failing trace* is the steps up to it.
//! - The *site* of a step is the part of the model that decided it, mostly a transition. The
//!   [`Culprit`] is the part that answers for a symptom. The *cause* is where the implementation
//!   most likely went astray, which may be steps earlier.
//! - After the suite, *experiments* shrink each failure and find its cause, within an *allowance*
//!   of steps. An unlike failure that turns up on the way is a *stray*.
//! - An *aside* is a step of a second instance, which must make no difference to the first.
//! - A model that leaves choices has no fixed expectations, and is tested `online`.
//!
//! A wrong reply may come of a test's surroundings. Each suspect has its own second try:
//!
//! | suspect | second try | module |
//! | --- | --- | --- |
//! | other workers | the failed tests, alone | `workers` |
//! | earlier tests, where it can start afresh | the test, on a new instance | `workers` |
//! | earlier tests, where it cannot | passed and failed tests, to see a verdict change | `leftovers` |
//! | a step too near to the end of a real timer | the test, with other pauses | `real_time` |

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
mod handles;
mod implementation;
mod judge;
mod leftovers;
mod online;
mod oracle;
mod outcomes;
mod readings;
mod real_time;
mod short_killers;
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
pub use implementation::{
    Batch, BatchCall, Check, Clock, Direction, Expected, Implementation, ImplementationError,
    Properties, Reply, StepCost, StepRequest, WireMessage,
};
pub use judge::{Judge, Notes, Oracle};
pub use online::{Alternatives, OnlineGoal, OnlineOptions, OnlineRun, Standing, run_online};
pub use oracle::Symptom;
pub use short_killers::ShortKillers;
pub use simulation::{Refusal, Simulation};
pub use stand_in::StandIn;
pub use verdict_runner::{Miss, VerdictRunner};
pub use verdicts::{Failure, RunError, Verdicts};
pub use visibility::{Unevaluated, Unseen};
pub use workers::{Helpers, Started};
