//! `sneakpath harden`

use std::path::PathBuf;

use sneakpath_app::commands::Context;
use sneakpath_app::commands::harden::{self, Added, CodeKills, Edit, Survivor};
use sneakpath_app::error::{Result, Status};
use sneakpath_app::messages::size_of_suite;
use sneakpath_engine::Oracle;
use sneakpath_model::{counted, grouped};

use super::{goals, passed_over};
use crate::flags::{CodeArgs, ImplementationArgs, Listing, ModelArgs, MutationArgs};
use crate::terminal::{DOUBTFUL, HEADING, Out};

/// Add tests that kill the mutants which a suite leaves alive
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath harden atm.sneak --suite mine.json -o stronger.json
  sneakpath harden atm.sneak --impl atm.py:Atm --mutate -o stronger.json")]
pub struct Harden {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    implementation: ImplementationArgs,

    /// The suite to start from, whose tests are all kept [default: none; with --mutate, the default suite]
    #[arg(long)]
    suite: Option<PathBuf>,

    /// Write the stronger suite to this file, which may be the same
    #[arg(long, short, value_name = "SUITE")]
    output: PathBuf,

    #[command(flatten)]
    mutation: MutationArgs,

    #[command(flatten)]
    listing: Listing,

    /// Kill mutants of the code only by what this level compares [default: all that the model shows]
    #[arg(long, value_name = "LEVEL")]
    oracle: Option<Oracle>,

    /// Run every test on the mutants of the code again, and reuse no stored result
    #[arg(long)]
    fresh: bool,

    #[command(flatten)]
    code: CodeArgs,
}

impl Harden {
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let request = harden::Request {
            model: self.model.into(),
            implementation: self.implementation.into(),
            suite: self.suite,
            output: self.output,
            mutation: self.mutation.into(),
            code: self.code.into(),
            oracle: self.oracle,
            fresh: self.fresh,
            limit: self.listing.limit(),
        };
        out.present(harden::run(request, context)?, |out, hardened| {
            goals::show(out, &hardened.summary);
            out.line(format!("of which new: {}", size(&hardened.added)));
            if let Some(kills) = &hardened.code_mutants {
                show_code(out, kills, self.listing);
            }
        })
    }
}

fn size(added: &Added) -> String {
    size_of_suite(added.tests, added.steps)
}

fn show_code(out: &mut Out, kills: &CodeKills, listing: Listing) {
    let [equivalent, not_viable] = [kills.equivalent, kills.not_viable].map(grouped);
    out.line("");
    // Only `--since` can leave none.
    if kills.total == 0 {
        passed_over::show(out, &kills.passed_over, kills.skipped, listing);
        return out.line("No changed line has a mutant to kill.");
    }
    let counts = format!(": {equivalent} equivalent, {not_viable} not viable");
    out.labelled(HEADING, &counted(kills.total, "code mutant"), counts);
    out.line(format!("  {} killed by the model's tests", grouped(kills.killed_before)));
    if let more @ 1.. = kills.killed - kills.killed_before {
        out.line(format!("  {} more by {}", grouped(more), size(&kills.added)));
    }
    passed_over::show(out, &kills.passed_over, kills.skipped, listing);
    if !kills.survivors.is_empty() {
        let why = ": perhaps equivalent, or outside what the model describes (`--budget` searches further)";
        out.labelled(DOUBTFUL, &counted(kills.survivors.len(), "survivor"), why);
    }
    listing.show(out, &kills.survivors, |out, Survivor { id, edits }| {
        for Edit { place, operator, old, new } in edits {
            out.line(format!("  {place}  {operator} {id}: `{old}` -> `{new}`"));
        }
    });
}
