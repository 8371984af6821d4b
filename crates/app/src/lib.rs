//! What each command does, apart from the command line. Internal to Sneakpath: nothing here is stable.

pub mod document;
pub mod emitting;
pub mod error;
pub mod files;
pub mod goals;
pub mod measure;
pub mod messages;
pub mod progress;
pub mod project;
pub mod report;
pub mod runs;
pub mod study;
pub mod terminal;
