//! `sneakpath test`

use std::path::PathBuf;

use sneakpath_app::commands::Context;
use sneakpath_app::commands::test::{self, FAILURE_LABEL, LeftGoal, Reach, Tested};
use sneakpath_app::error::{Result, Status};
use sneakpath_app::messages::size_of_suite;
use sneakpath_app::project::flag_values::{self, Amount};
use sneakpath_engine::Oracle;
use sneakpath_model::{counted, grouped};

use crate::flags::{CriteriaArgs, ImplementationArgs, Listing, ModelArgs};
use crate::terminal::{BAD, DOUBTFUL, GOOD, HEADING, Out};

/// Test an implementation against a model, and shrink what fails
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath test atm.sneak --impl atm.py:Atm
  sneakpath test atm.sneak --suite suite.json -- ./adapter --fast")]
pub struct TestCommand {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    implementation: ImplementationArgs,

    /// Run this suite in place of a generated one; it can be repeated
    #[arg(long = "suite", value_name = "SUITE")]
    suites: Vec<PathBuf>,

    #[command(flatten)]
    criteria: CriteriaArgs,

    /// What to compare after each step: outputs, state, contracts or full [default: all that the
    /// model shows]
    #[arg(long, value_name = "LEVEL")]
    oracle: Option<Oracle>,

    /// How long to go on after the short suite: a time such as 30s or 5min, a count such as
    /// 100000steps, or 0 [default: about 2 s for a class, 3 s for a command or a server, and 0 for
    /// a page or with a named suite or criterion]
    #[arg(long, value_name = "AMOUNT", value_parser = flag_values::amount)]
    effort: Option<Amount>,

    /// Also write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    #[command(flatten)]
    listing: Listing,
}

impl TestCommand {
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let request = test::Request {
            model: self.model.into(),
            implementation: self.implementation.into(),
            suites: self.suites,
            criteria: self.criteria.into(),
            oracle: self.oracle,
            effort: self.effort,
            junit: self.junit,
        };
        out.present(test::run(request, context)?, |out, tested| show(out, tested, self.listing))
    }
}

pub fn show(out: &mut Out, tested: &Tested, listing: Listing) {
    if let Some(reach) = tested.reach.as_ref().filter(|reach| !reach.uncovered.is_empty()) {
        show_uncovered(out, reach, listing);
    }
    let left = tested.reach.as_ref().and_then(|reach| reach.left_to_implementation.as_ref());
    if let Some(goals) = left.filter(|goals| !goals.is_empty()) {
        show_left(out, goals, listing);
    }
    listing.show(out, &tested.failures, |out, failure| {
        out.labelled(BAD, FAILURE_LABEL, &failure.in_words()[FAILURE_LABEL.len()..]);
        out.line("");
    });
    if let Some(deeper) = &tested.deeper {
        out.labelled(HEADING, "deeper", format!(": {deeper}"));
        if let Some(complete) = &deeper.complete {
            out.labelled(HEADING, "complete", format!(": {}", complete.in_words));
        }
    }
    let size = size_of_suite(tested.tests, tested.steps);
    let causes = counted(tested.failures.len(), "cause");
    match tested.failed {
        0 => out.labelled(GOOD, "PASS", format!("  {size}")),
        1 if tested.has_failed_deeper => {
            let rest = format!(" in going deeper; the short suite passed ({size}); {causes}");
            out.labelled(BAD, "1 failed", rest);
        }
        failed => {
            let counts = format!("{failed} failed, {} passed", tested.passed);
            out.labelled(BAD, &counts, format!(" ({size}); {causes}"));
        }
    }
}

fn show_left(out: &mut Out, goals: &[LeftGoal], listing: Listing) {
    let rest = format!(": it was not seen to choose {}", counted(goals.len(), "goal"));
    out.labelled(HEADING, "left to the implementation", rest);
    listing.show(out, goals, |out, it| out.line(format!("  {}  {}", it.place, it.goal)));
    out.line("");
}

fn show_uncovered(out: &mut Out, reach: &Reach, listing: Listing) {
    let Reach { uncovered, transitions, handle_limit, .. } = reach;
    let (some, all) = (grouped(uncovered.len()), counted(*transitions, "transition"));
    let limit = handle_limit.as_ref().map(|limit| format!("; a test makes {limit}"));
    let rest = format!(": no test covers {some} of {all}{}", limit.unwrap_or_default());
    out.labelled(DOUBTFUL, "not tested", rest);
    listing.show(out, uncovered, |out, it| out.line(format!("  {}  {}", it.place, it.transition)));
    out.line("");
}
