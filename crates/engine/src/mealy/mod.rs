//! Methods for a model that unfolds to a plain Mealy machine: a table of states, inputs and outputs.
//!
//! - The *unfolding* has a state for each configuration of the model, and an input for each stimulus
//!   of a chosen *alphabet*. It is *minimised* by merging the states that behave alike.
//! - A *word* is a sequence of inputs. It *separates* two states if their outputs on it differ, and a
//!   state's *identifiers* are words that separate it from all the others.
//! - A suite is *complete* if every machine that passes it agrees with the model, provided that it
//!   has at most so many *extra states*. The [`Guarantee`] says that with the numbers.
//! - The *classic* methods are W, Wp and HSI. The *checker* can confirm that any suite is complete.

pub(crate) mod complete;

pub use complete::{CompleteMethod, Guarantee, TooLarge};
