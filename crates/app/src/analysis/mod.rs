//! Statistical analyses of a table, for `stats` and `study`. Each gives an [`Analysis`]: a typed
//! result, and the same as sentences, tables and plots.

mod anova;
mod cells;
mod columns;
mod compare;
mod correlate;
mod describe;
mod findings;
mod model;
mod pairs;
mod phrases;
mod regress;
mod sample_size;
mod samples;
mod table;
mod welch;

pub use anova::{Anova, anova};
pub use compare::{Compared, Comparison, compare};
pub use correlate::{Correlated, correlate};
pub use describe::{Described, describe};
pub use findings::Analysis;
pub use regress::{Regressed, Regression, regress};
pub use sample_size::{SampleSize, sample_size};
pub use table::Table;
pub use welch::{Welch, welch};
