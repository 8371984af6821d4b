//! `sneakpath generate`

use std::path::PathBuf;

use sneakpath_app::commands::Context;
use sneakpath_app::commands::generate::{self, StepInWords};
use sneakpath_app::error::{Result, Status};
use sneakpath_model::counted;

use super::goals;
use crate::flags::{CriteriaArgs, Listing, ModelArgs};
use crate::terminal::{HEADING, Out};

/// Make a suite that covers the chosen criteria
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  sneakpath generate atm.sneak --criterion transitions,boundaries -o suite.json")]
pub struct Generate {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    criteria: CriteriaArgs,

    /// Write the suite to this file [default: print its tests]
    #[arg(long, short, value_name = "SUITE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    listing: Listing,
}

impl Generate {
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let request = generate::Request {
            model: self.model.into(),
            criteria: self.criteria.into(),
            output: self.output,
            limit: self.listing.limit(),
        };
        out.present(generate::run(request, context)?, |out, suite| {
            suite.for_each_unwritten(|name, steps| show_test(out, name, steps));
            goals::show(out, &suite.summary);
        })
    }
}

fn show_test(out: &mut Out, name: &str, steps: &[StepInWords]) {
    out.labelled(HEADING, &format!("test {name}"), format!(", {}", counted(steps.len(), "step")));
    let width = steps.iter().map(|step| step.call.chars().count()).max().unwrap_or(0);
    for StepInWords { call, states, response } in steps {
        out.line(format!("  {call:width$}  {states}  / {response}"));
    }
    out.line("");
}
