//! Suites from any origin, scored on the mutants of model and code, into a [`Record`].
//! It serves `score` and `study`.
//!
//! [`Record`]: crate::runs::record::Record

mod cluster;
mod code;
pub mod code_mutation;
mod code_options;
mod model;
mod recording;
pub mod shards;
mod suites;

pub use cluster::ClusterOptions;
pub use code::CodeRun;
pub use code_options::CodeOptions;
pub use model::{as_seen_at, score_model};
pub use shards::{Shard, ShardOptions, ShardSummary};
pub use suites::{Entry, Origin, usual_origins};
