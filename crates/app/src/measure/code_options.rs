//! From what a user asks of the mutants of code to a request for them.

use std::path::PathBuf;

use super::code_mutation::Request;
use crate::error::{Error, Result};
use crate::project::config::Config;
use crate::project::options;
use crate::project::options::{MutationOptions, Tested};

/// Which mutants of the code are asked for.
#[derive(Clone, Default)]
pub struct CodeOptions {
    /// Files and folders. An empty list stands for the implementation's own.
    pub mutate: Option<Vec<PathBuf>>,
    /// Patterns for the files among them to leave out.
    pub exclude: Vec<PathBuf>,
    /// How many changes each mutant has: 1 or 2.
    pub order: Option<u8>,
    pub sample: Option<usize>,
    /// A git revision.
    pub since: Option<String>,
    /// The file of mutants that count as equivalent.
    pub ignore: Option<PathBuf>,
    /// Whether each mutant is built alone.
    pub isolate: bool,
}

impl CodeOptions {
    /// `None` if neither the command line nor the configuration asks for any.
    pub fn request(
        &self,
        mutation: &MutationOptions,
        config: &Config,
        tested: Tested,
        jobs: Option<u16>,
    ) -> Result<Option<Request>> {
        if self.mutate.is_none() && config.mutate.is_empty() {
            let given = [
                ("--exclude", !self.exclude.is_empty()),
                ("--order", self.order.is_some()),
                ("--sample", self.sample.is_some()),
                ("--since", self.since.is_some()),
                ("--ignore", self.ignore.is_some()),
                ("--isolate", self.isolate),
                ("a code operator", mutation.names_code()),
            ];
            return match given.into_iter().find(|&(_, is_given)| is_given) {
                Some((what, _)) => Err(Error::Input(format!("{what} needs --mutate"))),
                None => Ok(None),
            };
        }
        let named = self.mutate.as_deref().unwrap_or_default();
        Ok(Some(Request {
            paths: options::first_given([named, &config.mutate]),
            exclude: self.exclude.clone(),
            operators: mutation.code_operators(config, tested),
            is_second_order: self.order == Some(2),
            sample: self.sample,
            seed: mutation.settings(config).seed,
            since: self.since.clone(),
            ignore: self.ignore.clone(),
            is_isolated: self.isolate,
            stops_at_kill: false,
            jobs: jobs.or(config.jobs),
        }))
    }
}
