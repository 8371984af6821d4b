//! One module for each command, with a `Request` of plain options and a `run` that gives a typed
//! result.
//!
//! A result, serialised, is the command's JSON. Its fields with `#[serde(skip)]` hold what only the
//! text shows.

pub mod check;
pub mod codegen;
pub mod compare;
pub mod convert;
pub mod draw;
pub mod export;
pub mod generate;
pub mod goals;
pub mod harden;
pub mod init;
pub mod learn;
pub mod report;
pub mod rip;
pub mod score;
pub mod select;
pub mod simulate;
pub mod stats;
pub mod study;
pub mod test;

mod parts;
mod pinned_file;

pub use parts::{CommandResult, Context, Listed, Place};
