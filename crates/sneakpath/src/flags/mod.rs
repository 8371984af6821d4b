//! Flags that several commands share. Each group turns into the options that `app` takes.

mod code;
mod division;
mod implementation;
mod language;
mod listing;
mod model;

pub use code::CodeArgs;
pub use division::{ClusterArgs, ShardArgs};
pub use implementation::{DeadlineArgs, ImplementationArgs};
pub use language::language_parser;
pub use listing::Listing;
pub use model::{CriteriaArgs, ModelArgs, MutationArgs};
