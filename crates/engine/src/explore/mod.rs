//! What a model can do: its graph of configurations, and searches in it.
//!
//! - A *configuration* is all that a model remembers between steps: its active states, its
//!   variables and its timers.
//! - A *stimulus* is an input with its arguments, or a wait. A *step* sends one.
//! - The *state space* numbers configurations as *nodes*. An *edge* is a step between two, and its
//!   *label* holds the stimulus, what the model shows, and the *marks*: what happened inside the
//!   step, such as a transition that fired.
//! - A *walker* is one thread's view of the space. It also numbers what was not explored.
//! - A *monitor* watches the steps of a test for one thing, and is *met* when it has seen that. It
//!   sleeps until a step carries its *cue*, which is a mark.
//! - A *rival* is a mutant of the model that a monitor runs beside it, to see the two differ.
//! - A *witness* is a shortest test that meets a monitor.
//! - A *finding* is something that `check` reports of the model itself.

pub(crate) mod control_graph;
mod findings;
pub(crate) mod guard;
pub(crate) mod monitor;
pub(crate) mod parallel;
pub(crate) mod space;
pub(crate) mod structure;
pub(crate) mod tables;
pub(crate) mod timeless;
pub(crate) mod witness;

pub use findings::{Finding, findings};
pub use parallel::STACK_BYTES;
pub use space::{FaultTrace, Purpose, StateSpace};
