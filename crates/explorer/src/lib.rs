//! Explores code that has no model. Internal to Sneakpath: nothing here is stable.
//!
//! A [`Search`] proposes scripts, and learns from what they do. It knows no language, and runs
//! nothing itself. Two jobs stand on it: [`kill`] finds tests on which mutants differ from the
//! original, and [`compare`] finds those on which two versions differ.

mod budget;
mod comparing;
mod covering;
mod crashes;
mod difference;
mod editing;
mod exploring;
mod killing;
mod redundancy;
mod sampling;
mod search;
mod shrink;
mod steady;
mod values;
mod wording;

pub use budget::Budget;
pub use comparing::{Comparison, Difference, compare};
pub use covering::{CodeCriterion, CoveringTest, Explored, covering_row};
pub use crashes::Crash;
pub use killing::{Hunt, Kills, kill};
pub use sampling::{Sample, sample};
pub use search::{Search, Trial};
pub use steady::is_local;
pub use wording::{calls_in_words, datum_in_words};

type Result<T> = std::result::Result<T, sneakpath_mutate::HarnessError>;
type Random = rand_chacha::ChaCha8Rng;
