//! The choices that, with the model and the budget, determine a result.

use crate::operator::Operator;

/// What the user chose for generating and scoring tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub seed: u64,
    /// For the `mutants` criterion and for scores.
    pub operators: Vec<Operator>,
    pub walks: Walks,
    /// How many more states than the model the complete methods allow an implementation.
    pub extra_states: usize,
}

/// The size of a `random` suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Walks {
    pub tests: usize,
    pub length: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            operators: Operator::ALL.to_vec(),
            walks: Walks { tests: 10, length: 20 },
            extra_states: 0,
        }
    }
}
