//! `sneakpath harden`

use std::path::PathBuf;

use sneakpath_app::commands::Context;
use sneakpath_app::commands::harden::{
    self, Added, CodeKills, Edit, Hardening, Survivor, WrittenTests,
};
use sneakpath_app::error::{Result, Status};
use sneakpath_app::messages::size_of_suite;
use sneakpath_app::project::flag_values::{self, Amount};
use sneakpath_engine::Oracle;
use sneakpath_model::{counted, grouped};

use super::{calls, goals, passed_over};
use crate::flags::{CodeArgs, ImplementationArgs, Listing, ModelArgs, MutationArgs};
use crate::terminal::{DOUBTFUL, HEADING, Out};

/// Add tests that kill the mutants which a suite leaves alive, with a model or without
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath harden --mutate src -o tests/test_more.py
  sneakpath harden atm.sneak --suite mine.json -o stronger.json
  sneakpath harden atm.sneak --impl atm.py:Atm --mutate -o stronger.json")]
pub struct Harden {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    implementation: ImplementationArgs,

    /// The suite to start from, whose tests are all kept [default: none; with --mutate, the default
    /// suite, or with no model the project's own tests]
    #[arg(long)]
    suite: Option<PathBuf>,

    /// Write the stronger suite to this file, which may be the same. A source file gets new tests in
    /// its language, and needs no model
    #[arg(long, short, value_name = "FILE")]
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

    /// With no model, how long to search: a time such as 30s or 5min, or 100000steps [default: about
    /// a second for each survivor]
    #[arg(long, value_name = "AMOUNT", value_parser = flag_values::amount)]
    effort: Option<Amount>,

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
            effort: self.effort,
            limit: self.listing.limit(),
        };
        out.present(harden::run(request, context)?, |out, hardening| match hardening {
            Hardening::Tests(written) => show_written(out, written, self.listing),
            Hardening::Suite(hardened) => {
                goals::show(out, &hardened.summary);
                out.line(format!("of which new: {}", size(&hardened.added)));
                if let Some(kills) = &hardened.code_mutants {
                    out.line("");
                    show_counts(out, kills, Some("the model's tests"), self.listing);
                    let why = "perhaps equivalent, or outside what the model describes (`--budget` searches further)";
                    show_survivors(out, kills, why, self.listing);
                }
            }
        })
    }
}

fn show_written(out: &mut Out, written: &WrittenTests, listing: Listing) {
    let kills = &written.code_mutants;
    let why = match written.unreached.len() {
        0 => "perhaps equivalent (`--effort` searches further)".to_owned(),
        count => format!(
            "{} not reached, and any other perhaps equivalent (`--effort` searches further)",
            grouped(count)
        ),
    };
    show_survivors(out, kills, &why, listing);
    if !written.not_called.is_empty() {
        out.labelled(DOUBTFUL, "not called", "");
        listing.show(out, &written.not_called, |out, it| {
            out.line(format!("  {}: {}", it.name, it.why))
        });
    }
    if !written.crashes.is_empty() {
        out.labelled(DOUBTFUL, "crashes to review", ", which no test asserts");
        listing.show(out, &written.crashes, |out, crash| {
            calls::show(out, &crash.calls, "  ");
            out.line(format!("    {}", crash.what));
        });
    }
    calls::note_cut(out, written.cut_short);
    show_counts(out, kills, written.has_own_tests.then_some("your own tests"), listing);
    let Some(file) = &written.file else { return out.line("no test was written") };
    let passed = written.confirmed_by.as_ref().map(|it| format!(", which pass under {it}"));
    out.line(format!(
        "wrote {} to {file}{}",
        counted(written.tests, "test"),
        passed.unwrap_or_default()
    ));
}

fn size(added: &Added) -> String {
    size_of_suite(added.tests, added.steps)
}

fn show_counts(out: &mut Out, kills: &CodeKills, first_tests: Option<&str>, listing: Listing) {
    let [equivalent, not_viable] = [kills.equivalent, kills.not_viable].map(grouped);
    // Only `--since` can leave none.
    if kills.total == 0 {
        passed_over::show(out, &kills.passed_over, kills.skipped, listing);
        return out.line("No changed line has a mutant to kill.");
    }
    let counts = format!(": {equivalent} equivalent, {not_viable} not viable");
    out.labelled(HEADING, &counted(kills.total, "code mutant"), counts);
    if let Some(tests) = first_tests {
        out.line(format!("  {} killed by {tests}", grouped(kills.killed_before)));
    }
    if let more @ 1.. = kills.killed - kills.killed_before {
        let how = if first_tests.is_some() { "more" } else { "killed" };
        out.line(format!("  {} {how} by {}", grouped(more), size(&kills.added)));
    }
    passed_over::show(out, &kills.passed_over, kills.skipped, listing);
}

fn show_survivors(out: &mut Out, kills: &CodeKills, why: &str, listing: Listing) {
    if !kills.survivors.is_empty() {
        out.labelled(DOUBTFUL, &counted(kills.survivors.len(), "survivor"), format!(": {why}"));
    }
    listing.show(out, &kills.survivors, |out, Survivor { id, edits }| {
        for Edit { place, operator, old, new } in edits {
            out.line(format!("  {place}  {operator} {id}: `{old}` -> `{new}`"));
        }
    });
}
