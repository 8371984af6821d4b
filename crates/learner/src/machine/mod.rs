//! Learns a Mealy machine from the replies of any implementation, by L# (Vaandrager, Garhewal, Rot
//! and Wißmann, 2022). It reads no file, starts no process and knows no clock. Start at `learner`.
//!
//! - A *word* is a sequence of inputs, and a *query* sends one after a reset. Its *cost* is its
//!   steps and that reset.
//! - All answers are kept in one *tree*. Two nodes are *apart* if some word got different outputs
//!   from them, which proves that they are different states.
//! - The *basis* is a set of nodes that are all apart, and the *frontier* is their other children.
//!   The *candidates* of a frontier node are the basis nodes that it is not apart from.
//! - Once each has just one, they make a *hypothesis*. Tests then look for a *counterexample*: a
//!   word on which it is wrong.

mod bandit;
mod basis;
mod chart;
mod differences;
mod effort;
mod evidence;
mod identify;
mod learner;
mod link;
mod outcome;
mod queries;
mod separation;
mod suite;
mod system;
mod table;
mod testers;
mod tree;
mod vote;
mod walk;

#[cfg(test)]
mod tests;

pub use differences::{Difference, differences};
pub use effort::Effort;
pub use learner::{Task, learn};
pub use outcome::{Conflict, Ending, LearnError, Learned, Round};
pub use system::{Allowance, Event, System, Trace};
pub use table::Machine;

/// Inputs, by their numbers.
type Word = Vec<usize>;
