//! `sneakpath select`

mod remarks;

use std::path::PathBuf;

use sneakpath_app::commands::Context;
use sneakpath_app::commands::select::{self, Account, PickOptions, Selection, Size, Task, Unit};
use sneakpath_app::error::{Result, Status};
use sneakpath_app::messages::listed;
use sneakpath_app::project::flag_values;
use sneakpath_model::counted;

use crate::flags::{Listing, ModelArgs};
use crate::terminal::{HEADING, Out};

/// Reduce a suite with no kill lost, order it, or pick the best tests within a number of steps
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath select atm.sneak --suite all.json -o fewer.json
  sneakpath select atm.sneak --suite all.json --prioritise -o ordered.json
  sneakpath select atm.sneak --suite all.json --max-steps 200 --focus ror,withdraw -o next.json
  sneakpath score --suite tests --mutate src && sneakpath select --suite tests")]
pub struct Select {
    #[command(flatten)]
    model: ModelArgs,

    /// A suite file, or the name of a suite that `score` has run, such as a folder of your own
    /// tests; it can be repeated [default: the suites of the last run]
    #[arg(long = "suite", value_name = "SUITE")]
    suites: Vec<PathBuf>,

    /// Keep every test, and order them so that faults show early
    #[arg(long, visible_alias = "prioritize", conflicts_with = "max_steps")]
    prioritise: bool,

    /// Pick the best tests of at most this many steps in all; for your own tests, calls
    #[arg(long, value_name = "N", value_parser = flag_values::count)]
    max_steps: Option<usize>,

    /// How to pick within --max-steps; `adaptive` learns from the stored runs [default: adaptive]
    #[arg(long, requires = "max_steps", ignore_case = true)]
    strategy: Option<Strategy>,

    /// The faults that matter most to the adaptive pick: `model`, `code`, operators, levels
    /// (expression, statement, class), functions, files or folders
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', requires = "max_steps")]
    focus: Vec<String>,

    /// The seed of the pick [default: 0]
    #[arg(long, value_name = "N", value_parser = flag_values::whole)]
    seed: Option<u64>,

    /// Write the chosen tests to this suite file
    #[arg(long, short, value_name = "SUITE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    listing: Listing,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Strategy {
    Adaptive,
    Coverage,
    Random,
}

impl From<Strategy> for select::Strategy {
    fn from(strategy: Strategy) -> Self {
        match strategy {
            Strategy::Adaptive => Self::Adaptive,
            Strategy::Coverage => Self::Coverage,
            Strategy::Random => Self::Random,
        }
    }
}

impl Select {
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let task = match self.max_steps {
            Some(limit) => Task::Pick(PickOptions {
                limit: limit as u64,
                strategy: self.strategy.map(Into::into).unwrap_or_default(),
                focus: self.focus,
            }),
            None if self.prioritise => Task::Prioritise,
            None => Task::Reduce,
        };
        let request = select::Request {
            model: self.model.into(),
            suites: self.suites,
            task,
            seed: self.seed,
            output: self.output,
        };
        out.present(select::run(request, context)?, |out, it| show(out, it, self.listing))
    }
}

fn show(out: &mut Out, selection: &Selection, listing: Listing) {
    let Selection { suites, before, after, selected, dropped, .. } = selection;
    let cost = |steps: u64, lead: &str| match selection.unit {
        Unit::Test => String::new(),
        unit => format!("{lead}{}", counted(steps as usize, unit.noun())),
    };
    let size = |it: &Size| counted(it.tests, "test") + &cost(it.steps, ", ");
    let (verb, heading, shown) = match selection.account {
        Account::Reduce(_) if dropped.is_empty() => ("kept", "No test can go.", dropped),
        Account::Reduce(_) => ("kept", "These can go:", dropped),
        Account::Prioritise(_) => ("ordered", "Run these:", selected),
        Account::Pick(_) => ("picked", "Run these:", selected),
    };
    out.line(format!("{}: {}", listed(suites), size(before)));
    out.labelled(HEADING, verb, format!(" {}", size(after)));
    remarks::of(selection).iter().for_each(|remark| out.line(remark));
    out.line("");
    out.labelled(HEADING, heading, "");
    listing.show(out, shown, |out, test| {
        out.line(format!("  {}{}", test.name, cost(test.steps, "  ")))
    });
}
