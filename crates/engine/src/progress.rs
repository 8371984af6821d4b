//! How work tells the user what it does before it has a result. Only the command line knows the terminal.

use std::fmt;

use sneakpath_model::{Diagnostic, Source};

/// Hears of work as it goes on. By default it passes over what it hears.
pub trait Progress: Sync {
    /// A new stage starts, of `total` units if that is known.
    fn begin(&self, _stage: &str, _total: Option<u64>) {}

    /// So many more units of the stage are done.
    fn advance(&self, _units: u64) {}

    /// The last stage is over, and results may be written where its progress was shown.
    fn end(&self) {}

    /// News of work that takes long.
    fn note(&self, _message: &str) {}

    /// Something is amiss, but the work goes on.
    fn warn(&self, _message: &str) {}

    /// Warnings that point into files.
    fn diagnose(&self, _diagnostics: &[Diagnostic], _sources: &[Source]) {}
}

/// Always the same, since who listens must not change the key of a stored result.
impl fmt::Debug for dyn Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Progress")
    }
}

/// Reports nothing.
pub struct Silent;

impl Progress for Silent {}
