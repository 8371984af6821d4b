//! From rows to a chart: expressions that give what was seen, and guards that choose among them.
//!
//! A *slot* is one thing that a step decides: its kind of outcome, a result, an output's argument or
//! the next value of a variable. `explain` finds terms for each slot, and takes in only the
//! variables that those need. `chart` then joins the slots into transitions, under the states that
//! make the shortest model. A *cost* is about ten for each word that a reader has to read.

mod atoms;
mod chart;
mod edits;
mod explain;
mod guard;
mod modes;
mod rules;
mod slots;
mod table;
mod vocabulary;

pub use self::chart::{Chart, Transition};
pub use self::explain::{Account, Explanation, Verdicts};
pub use self::modes::Modes;
pub use self::rules::{Ending, Rule};
pub use self::table::{CAPACITY, Context};
