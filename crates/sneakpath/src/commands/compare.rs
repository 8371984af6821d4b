//! `sneakpath compare`

use std::path::PathBuf;

use sneakpath_app::commands::Context;
use sneakpath_app::commands::compare::{self, Compared, Difference};
use sneakpath_app::error::{Result, Status};
use sneakpath_app::project::flag_values::{self, Amount};
use sneakpath_model::{counted, grouped};

use super::calls;
use crate::flags::{DeadlineArgs, Listing};
use crate::terminal::{BAD, DOUBTFUL, GOOD, Out};

/// Find the shortest calls on which two versions of some code differ, with no model
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath compare old/cache.py cache.py
  sneakpath compare atm.py:Atm atm.c -o test_atm.c")]
pub struct Compare {
    /// The version that is taken to be right: a source file, FILE:Class or a library's class
    old: String,

    /// The other version, which may be in another language
    new: String,

    /// Write the differences as tests of the new version, in its language
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// How long to search: a time such as 30s or 5min, or 100000steps [default: about 20 s]
    #[arg(long, value_name = "AMOUNT", value_parser = flag_values::amount)]
    effort: Option<Amount>,

    /// The seed of the search [default: 0]
    #[arg(long, value_name = "N", value_parser = flag_values::whole)]
    seed: Option<u64>,

    #[command(flatten)]
    deadlines: DeadlineArgs,

    #[command(flatten)]
    listing: Listing,
}

impl Compare {
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let Self { old, new, output, effort, seed, deadlines, listing } = self;
        let request = compare::Request {
            old,
            new,
            output: output.clone(),
            effort,
            seed,
            deadlines: deadlines.into(),
        };
        out.present(compare::run(request, context)?, |out, compared| {
            show(out, compared, listing);
            match (compared.tests_written, output) {
                (Some(0), Some(file)) => {
                    out.line(format!("no test was written to {}", file.display()))
                }
                (Some(tests), Some(file)) => {
                    out.line(format!("wrote {} to {}", counted(tests, "test"), file.display()))
                }
                _ => {}
            }
        })
    }
}

fn show(out: &mut Out, compared: &Compared, listing: Listing) {
    listing.show(out, &compared.differences, |out, Difference { cause, calls, old, new }| {
        out.labelled(BAD, "DIFFERS", format!("  {cause}"));
        calls::show(out, calls, "         ");
        out.line(format!("         old  {old}"));
        out.line(format!("         new  {new}"));
        out.line("");
    });
    listing.show(out, &compared.removed, |out, name| {
        out.labelled(BAD, "REMOVED", format!("  {name}"))
    });
    if !compared.not_compared.is_empty() {
        out.labelled(DOUBTFUL, "not compared", "");
        listing.show(out, &compared.not_compared, |out, it| {
            out.line(format!("  {}: {}", it.name, it.why))
        });
    }
    let sides = compared.statements.iter().zip(["old", "new"]);
    let sides = sides.filter_map(|(it, side)| {
        it.as_ref().map(|it| format!("{} of {} in the {side}", it.covered, it.total))
    });
    let sides = Vec::from_iter(sides).join(", ");
    if !sides.is_empty() {
        out.line(format!("statements that ran: {sides}"));
    }
    calls::note_cut(out, compared.cut_short);
    let tried = format!(
        "{}, {} calls to {}",
        counted(compared.tests, "test"),
        grouped(compared.calls as usize),
        counted(compared.compared.len(), "member")
    );
    match compared.differences.len() + compared.removed.len() {
        0 => out.labelled(GOOD, "SAME", format!("  no difference in {tried}")),
        count => out.line(format!("{} in {tried}", counted(count, "difference"))),
    }
}
