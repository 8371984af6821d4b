//! From criteria to tests.
//!
//! - A [`Criterion`] says what a suite should cover, by listing *goals*. Each goal has monitors,
//!   and a test covers it by meeting them. A goal that provably no test covers is *infeasible*.
//! - The *planner* (`plan`) covers any mix of goals in few steps, so a new criterion needs no search
//!   of its own: only a name and its goals, in `goal`.
//! - A *tour* takes every transition in the fewest steps.
//! - *Deep* tests are an endless, seeded supply for after the short suite has passed.
//! - A *pool* is a set of tests from which an experiment draws many suites.

mod candidates;
mod complete;
pub(crate) mod deep;
mod event_pool;
mod goal;
mod plan;
mod pool;
mod random;
mod suites;
mod tour;

pub use candidates::CandidateTests;
pub use event_pool::{EventPool, EventSuite};
pub use goal::{Coverage, Criterion, OpenGoal, Status, Tally};
pub use pool::adequate_suites;
pub use random::random_like;
pub use suites::{Generated, coverage, generate};
pub use tour::{SingleTest, Tour};
