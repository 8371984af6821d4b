//! Mutants of a model, which tests kill them, and the scores and selections that follow.
//!
//! - A *mutant* is the model with one small patch, which stands for a mistake in an implementation.
//!   An [`Operator`](crate::Operator) is a kind of patch. A *transfer* mutant has a wrong target state.
//! - A test *kills* a mutant if the two show something different in it. A mutant's [`Fate`] is
//!   whether any test can: if none does, it is *equivalent*.
//! - The [`KillMatrix`] says which test kills which mutant. It serves mutants of code too.
//! - *MS* is the share of the mutants that a suite kills. *MS\** is that share among the
//!   *subsuming* ones. One mutant subsumes another if every test that kills it kills the other too.

pub(crate) mod arithmetic;
pub(crate) mod matrix;
mod model;
pub(crate) mod mutation;
pub(crate) mod replay;
pub(crate) mod selection;
mod transfer_count;

pub use arithmetic::{Fate, Overlap, Scores, Share};
pub use matrix::{Cause, Cell, KillMatrix};
pub use model::Scoring;
pub use mutation::Mutant;
pub use selection::{Choice, Cover, fittest_within, random_within};
pub use transfer_count::TransferCount;
