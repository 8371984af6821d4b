//! What each command does, apart from the command line. Internal to Sneakpath: nothing here is stable.

mod analysis;
pub mod commands;
pub mod document;
pub mod error;
pub mod files;
pub mod measure;
pub mod messages;
pub mod project;
mod report;
pub mod runs;
mod study;
