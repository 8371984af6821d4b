//! What a run was a run of, and the options that bear on its result.

use serde::{Deserialize, Serialize};

/// All of it is unknown for a run that an earlier version stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// What the model's tests ran on, without what may be a secret.
    pub implementation: Option<String>,
    /// The level, if one was chosen.
    pub oracle: Option<String>,
    /// The most code mutants, drawn at random.
    pub sample: Option<usize>,
    pub is_second_order: bool,
    /// It decides which mutants are drawn, and which are paired.
    pub seed: u64,
    /// A git revision.
    pub since: Option<String>,
}
