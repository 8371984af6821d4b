//! What to test, and who asks.

use std::path::{Path, PathBuf};

use sneakpath_engine::{Implementation, Oracle};

use crate::project::flag_values::Amount;
use crate::project::implementation::ImplementationOptions;
use crate::project::options::{CriteriaOptions, ModelOptions};

#[derive(Default)]
pub struct Request {
    pub model: ModelOptions,
    pub implementation: ImplementationOptions,
    /// Suite files, which take the place of a generated suite.
    pub suites: Vec<PathBuf>,
    pub criteria: CriteriaOptions,
    pub oracle: Option<Oracle>,
    /// How far to go after the short suite.
    pub effort: Option<Amount>,
    /// The file for the verdicts as JUnit XML.
    pub junit: Option<PathBuf>,
}

/// Only the shell's runs are stored, and only they handle signals.
pub enum Caller<'a> {
    Shell {
        jobs: Option<u16>,
    },
    /// The library, for the implementation that the configuration names.
    Library,
    /// The library, for an implementation in its own process.
    Owner(&'a mut dyn Implementation),
}

impl Request {
    /// The model is named as it was here, so that the same configuration applies.
    pub(super) fn replay_command(&self, saved: &Path, implementation: Vec<String>) -> String {
        let mut words = vec!["sneakpath".to_owned(), "test".to_owned()];
        words.extend(self.model.place.iter().map(|model| model.display().to_string()));
        words.extend(["--suite".to_owned(), saved.display().to_string()]);
        words.extend(self.model.budget.iter().flat_map(|n| ["--budget".to_owned(), n.to_string()]));
        words.extend(self.oracle.iter().flat_map(|it| ["--oracle".to_owned(), it.to_string()]));
        words.extend(implementation);
        shlex::try_join(words.iter().map(String::as_str)).expect("no argument can hold a NUL")
    }
}
