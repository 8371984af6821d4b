//! The arguments that ask for mutants of the code.

use std::path::PathBuf;

use super::code_mutation::Request;
use crate::error::{Error, Result};
use crate::project::config::Config;
use crate::project::options::MutationArgs;
use crate::project::{flag_values, options};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Code mutants")]
pub struct CodeArgs {
    /// Mutate these source files or folders, in a copy [default: the implementation's file]
    #[arg(long, value_name = "PATH", num_args = 0..)]
    mutate: Option<Vec<PathBuf>>,

    /// 2 pairs the mutants into half as many second-order ones [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=2))]
    order: Option<u8>,

    /// Score only so many code mutants, drawn at random by --seed
    #[arg(long, value_name = "N", value_parser = flag_values::count)]
    sample: Option<usize>,

    /// Mutate only the lines that have changed since this git revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,

    /// The mutants to count as equivalent, with reasons [default: sneakpath-ignore.toml]
    #[arg(long, value_name = "FILE")]
    ignore: Option<PathBuf>,

    /// Build each mutant alone, which is slow
    #[arg(long)]
    isolate: bool,
}

impl CodeArgs {
    /// `None` if neither the command line nor the configuration asks for any.
    pub fn request(
        &self,
        mutation: &MutationArgs,
        config: &Config,
        jobs: Option<u16>,
    ) -> Result<Option<Request>> {
        if self.mutate.is_none() && config.mutate.is_empty() {
            let given = [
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
            operators: mutation.code_operators(config),
            is_second_order: self.order == Some(2),
            sample: self.sample,
            seed: mutation.settings(config).seed,
            since: self.since.clone(),
            ignore: self.ignore.clone(),
            is_isolated: self.isolate,
            jobs: jobs.or(config.jobs),
        }))
    }
}
