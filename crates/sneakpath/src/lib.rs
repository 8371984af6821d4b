//! Model-based testing: short, strong tests from a state model, measured by mutation.

mod cli;
mod commands;
mod config;
mod drawing;
mod error;
mod files;
mod goals;
mod implementation;
mod junit;
mod options;
mod progress;
mod project;
mod suite_file;
mod terminal;
mod wording;

#[doc(hidden)]
pub use cli::main;
