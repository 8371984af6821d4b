//! `sneakpath generate`

use std::path::PathBuf;

use sneakpath_app::commands::{Context, generate};
use sneakpath_app::error::{Result, Status};
use sneakpath_app::messages::{listed, response, test_name};
use sneakpath_app::project::suite_file;
use sneakpath_engine::{Simulation, Test};
use sneakpath_model::{Machine, Model, counted};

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
            if let Some((tests, model)) = &suite.unwritten {
                list(out, model, tests);
            }
            goals::show(out, &suite.summary);
        })
    }
}

fn list(out: &mut Out, model: &Model, tests: &[Test]) {
    let machine = Machine::new(model);
    let start = Simulation::start(&machine).expect("the tests were made from this start");
    for test in tests {
        let heading = format!("test {}", test_name(model, test));
        out.labelled(HEADING, &heading, format!(", {}", counted(test.steps.len(), "step")));
        let calls = test.steps.iter().map(|step| model.call(step).to_string());
        let width = calls.clone().map(|call| call.chars().count()).max().unwrap_or(0);
        for (call, (_, reply)) in calls.zip(suite_file::exchanges(&start, &test.steps)) {
            let state = listed(reply.state.as_deref().unwrap_or_default());
            out.line(format!("  {call:width$}  {state}  / {}", response(&reply)));
        }
        out.line("");
    }
}
