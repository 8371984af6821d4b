//! The command line.

use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use sneakpath_app::commands::Context;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_engine::STACK_BYTES;

use crate::commands;
use crate::completions::Completions;
use crate::terminal::{self, Out, Stderr};

/// Model-based testing: short, strong tests from a state model, measured by mutation.
#[derive(Parser)]
#[command(
    name = "sneakpath",
    version,
    after_help = "\
Example:
  sneakpath test atm.sneak --impl atm.py:Atm

Exit status:
  0  all well
  1  a finding: a failing test, an error that `check` found, a score under --min-score
  2  unusable arguments or input file
  3  the implementation could not be run"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print one JSON object and nothing else
    #[arg(long, global = true, display_order = 100)]
    json: bool,

    /// The number of workers [default: one for each core, or fewer for an implementation]
    #[arg(long, short, global = true, value_name = "N", display_order = 100)]
    #[arg(value_parser = sneakpath_app::project::flag_values::jobs)]
    jobs: Option<u16>,

    /// Log what is run, and all that a build or a child says when it fails
    #[arg(long, short, global = true, display_order = 100)]
    verbose: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Work(Box<commands::Command>),
    Completions(Completions),
}

/// The binary's whole body.
pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let (_, of_command) = matches.subcommand().expect("the parser demands a command");
    ExitCode::from(match run(cli, of_command) {
        Ok(status) => status.code(),
        Err(error) => {
            terminal::tell_error(&error);
            error.code()
        }
    })
}

fn run(Cli { command, json, jobs, verbose }: Cli, matches: &ArgMatches) -> Result<Status> {
    if verbose {
        terminal::start_log();
    }
    let context = Context { jobs, progress: &Stderr { shows_bars: true } };
    on_workers(jobs, || {
        let mut out = Out::new(json);
        let result = match command {
            Command::Work(command) => command.run(matches, context, &mut out),
            Command::Completions(command) => command.run(Cli::command(), &mut out),
        };
        let written = out.finish();
        result.and_then(|status| written.map(|()| status))
    })
}

/// The work runs on one of the workers, so it has their stack, and `jobs` bounds all of it.
pub fn on_workers<T: Send>(
    jobs: Option<u16>,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let workers = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.map_or(0, usize::from))
        .stack_size(STACK_BYTES)
        .build()
        .map_err(|error| {
            Error::Input(format!("cannot start the workers: {error}; try --jobs 1"))
        })?;
    workers.install(work)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_examples_parse(command: &clap::Command) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples = Vec::from_iter(help.lines().filter(|it| it.starts_with("  sneakpath ")));
        assert!(!examples.is_empty(), "`{}` has no example", command.get_name());
        for example in examples {
            let words = shlex::split(example).unwrap().into_iter().take_while(|word| word != ">");
            Cli::try_parse_from(words).unwrap_or_else(|error| panic!("{example}\n{error}"));
        }
        command.get_subcommands().for_each(assert_examples_parse);
    }

    #[test]
    fn every_help_has_an_example_that_parses() {
        assert_examples_parse(&Cli::command());
    }
}
