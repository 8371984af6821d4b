//! What each command does, apart from the command line. Internal to Sneakpath: nothing here is stable.

pub mod commands;
pub mod document;
pub mod emitting;
pub mod error;
pub mod files;
pub mod measure;
pub mod messages;
pub mod project;
pub mod report;
pub mod runs;
pub mod study;
