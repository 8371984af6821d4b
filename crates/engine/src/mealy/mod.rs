//! Methods for a model that unfolds to a plain Mealy machine: a table of states, inputs and outputs.

pub(crate) mod complete;
pub(crate) mod transfer_count;
