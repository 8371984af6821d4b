//! `sneakpath study`

use std::path::PathBuf;

use sneakpath_app::commands::Context;
use sneakpath_app::commands::study::{self, Results, Studied};
use sneakpath_app::error::{Result, Status};

use super::shard;
use crate::flags::{ClusterArgs, ShardArgs};
use crate::terminal::Out;

/// Compare testing techniques: run an experiment, analyse it, and write CSV files and a report
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  sneakpath study compare.toml

where compare.toml is:
  subjects = [\"atm\", \"ordset\", \"cd_player\"]
  techniques = [\"transitions\", \"round-trip+sneak-paths\", \"random\"]
  seeds = 5")]
pub struct Study {
    /// The study file
    file: PathBuf,

    /// The folder for the results [default: NAME-results, beside the study file]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// Run every test again, and reuse no stored result
    #[arg(long)]
    fresh: bool,

    /// Print every analysis, and not just the scores and their order
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    shards: ShardArgs,

    #[command(flatten)]
    cluster: ClusterArgs,
}

impl Study {
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let request = study::Request {
            file: self.file,
            output: self.output,
            fresh: self.fresh,
            shards: self.shards.into(),
            cluster: self.cluster.into(),
        };
        out.present(study::run(request, context)?, |out, studied| match studied {
            Studied::Whole(results) => show(out, results, self.all),
            Studied::Shard(summary) => shard::show(out, summary),
        })
    }
}

fn show(out: &mut Out, Results { summaries, analyses, files, .. }: &Results, shows_all: bool) {
    for section in summaries.iter().chain(analyses.iter().filter(|_| shows_all)) {
        out.section(section);
        out.line("");
    }
    if !shows_all && !analyses.is_empty() {
        let count = analyses.len();
        out.line(format!("further analyses are in the report ({count}); --all prints them"));
    }
    out.line(format!("wrote {}", files.join(", ")));
}
