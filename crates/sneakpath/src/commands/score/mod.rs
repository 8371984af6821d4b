//! `sneakpath score`

mod code;
mod coverage;
mod model;
mod overlap;
mod screen;

use std::path::PathBuf;

use clap::ArgMatches;
use sneakpath_app::commands::Context;
use sneakpath_app::commands::score::{self, Delivery, Kills, NamedSuite, Scored};
use sneakpath_app::error::{Result, Status};
use sneakpath_app::messages::listed;
use sneakpath_app::project::flag_values;
use sneakpath_app::runs::exchange::{FindingsFile, MatrixFile};
use sneakpath_engine::{Criterion, Oracle};

use super::shard;
use crate::flags::{
    ClusterArgs, CodeArgs, CriteriaArgs, ImplementationArgs, Listing, ModelArgs, ShardArgs,
};
use crate::terminal::Out;

const SUITE_ID: &str = "suite";
const COMMAND_ID: &str = "test-command";

/// Measure what suites would miss, by mutating the model and the code
#[derive(clap::Args)]
#[command(mut_arg(CriteriaArgs::ID, |it| it.help(format!(
    "Score a suite generated for this criterion; each of several makes its own: {}",
    listed(Criterion::ALL)
))))]
#[command(after_help = "\
Examples:
  sneakpath score atm.sneak --suite mine.json --criterion transitions,random,default
  sneakpath score atm.sneak --impl atm.py:Atm --mutate
  sneakpath score --suite tests --mutate src
  sneakpath score --mutate --since origin/main --min-score 80 --sarif survivors.sarif")]
pub struct Score {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    implementation: ImplementationArgs,

    /// A suite file, or a file or folder of your own tests; it can be repeated. Each criterion
    /// makes one more suite
    #[arg(id = SUITE_ID, long = "suite", value_name = "SUITE")]
    suites: Vec<PathBuf>,

    /// A command that runs your own tests, as one more suite; it can be repeated
    #[arg(id = COMMAND_ID, long = "test-command", value_name = "CMD", value_parser = flag_values::command)]
    test_commands: Vec<sneakpath_process::Words>,

    #[command(flatten)]
    criteria: CriteriaArgs,

    /// Show each suite's coverage under these criteria [default: transitions, and those of
    /// --criterion that have goals of their own]
    #[arg(long, value_name = "C,...", value_delimiter = ',')]
    coverage: Vec<Criterion>,

    /// Kill mutants only by what this level compares: outputs, state, full or, for code, contracts
    /// [default: all that the model shows]
    #[arg(long, value_name = "LEVEL")]
    oracle: Option<Oracle>,

    /// End with status 1 if a suite's MS is below this; with --mutate, its MS on the code
    #[arg(long, value_name = "PERCENT", value_parser = flag_values::percent)]
    min_score: Option<f64>,

    /// Run nothing, and score a report of Stryker (JSON) or PIT (XML)
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "ModelArgs", "ImplementationArgs", "DeadlineArgs", SUITE_ID, COMMAND_ID, CriteriaArgs::ID, "MutationArgs",
        "coverage", "oracle", "kills", "CodeArgs", "ShardArgs", "ClusterArgs",
    ])]
    import: Option<PathBuf>,

    /// Also write the kill matrix, as FILE.csv or as FILE.json (mutation-testing-elements)
    #[arg(long, value_name = "FILE")]
    matrix: Option<MatrixFile>,

    /// Also write the survivors as SARIF, for code scanning
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,

    /// Also write the mutants as JUnit XML, in which a survivor is a failure
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Also write a short summary in Markdown, for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,

    /// With your own tests, stop at each mutant's first kill, or find them all [default: first,
    /// unless --matrix, a test command or a second suite needs all]
    #[arg(long, value_name = "WHICH", value_parser = ["first", "all"])]
    kills: Option<String>,

    /// Run every test again, and reuse no stored result
    #[arg(long)]
    fresh: bool,

    #[command(flatten)]
    listing: Listing,

    #[command(flatten)]
    code: CodeArgs,

    #[command(flatten)]
    shards: ShardArgs,

    #[command(flatten)]
    cluster: ClusterArgs,
}

impl Score {
    pub fn run(self, matches: &ArgMatches, context: Context, out: &mut Out) -> Result<Status> {
        let (suites, listing) = (self.named_suites(matches), self.listing);
        let findings = [
            self.sarif.map(FindingsFile::Sarif),
            self.junit.map(FindingsFile::Junit),
            self.markdown.map(FindingsFile::Markdown),
        ];
        let delivery = Delivery {
            matrix: self.matrix,
            findings: findings.into_iter().flatten().collect(),
            min_score: self.min_score,
            limit: listing.limit(),
        };
        let scored = if let Some(file) = &self.import {
            score::import(file, delivery, context)?
        } else {
            let request = score::Request {
                model: self.model.into(),
                implementation: self.implementation.into(),
                suites,
                criteria: self.criteria.into(),
                coverage: self.coverage,
                oracle: self.oracle,
                code: self.code.into(),
                kills: self.kills.map(|it| if it == "all" { Kills::All } else { Kills::First }),
                fresh: self.fresh,
                shards: self.shards.into(),
                cluster: self.cluster.into(),
                delivery,
            };
            score::run(request, context)?
        };
        out.present(scored, |out, scored| match scored {
            Scored::Whole(sheet) => screen::show(out, sheet, listing),
            Scored::Shard(summary) => shard::show(out, summary),
        })
    }

    /// In the order of the command line, which only the parser's own record has kept.
    fn named_suites(&self, matches: &ArgMatches) -> Vec<NamedSuite> {
        let positions = |id| matches.indices_of(id).into_iter().flatten();
        let paths = self.suites.iter().cloned().map(NamedSuite::Path);
        let commands = self.test_commands.iter().map(|words| NamedSuite::Command(words.0.clone()));
        let criteria = self.criteria.criteria.iter().copied().map(NamedSuite::Criterion);
        let mut named: Vec<_> = positions(SUITE_ID)
            .zip(paths)
            .chain(positions(COMMAND_ID).zip(commands))
            .chain(positions(CriteriaArgs::ID).zip(criteria))
            .collect();
        named.sort_by_key(|(position, _)| *position);
        named.into_iter().map(|(_, suite)| suite).collect()
    }
}
