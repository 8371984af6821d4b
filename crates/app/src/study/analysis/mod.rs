//! Statistical analyses of a table, each as JSON and as a section of sentences, tables and plots.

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

pub use anova::anova;
pub use compare::{Comparison, compare};
pub use correlate::correlate;
pub use describe::describe;
pub use findings::Analysis;
pub use pairs::welch;
pub use regress::{Regression, regress};
pub use sample_size::sample_size;
pub use sneakpath_stats::PowerGoal;
pub use table::Table;
