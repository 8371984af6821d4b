//! `sneakpath report`

use std::path::PathBuf;

use sneakpath_app::commands::Context;
use sneakpath_app::commands::report::{self, ListedRun, RunList, SavedRun, WrittenReport};
use sneakpath_app::error::{Result, Status};

use crate::terminal::Out;

/// Write the latest stored runs as one HTML file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath report
  sneakpath report --list
  sneakpath report --run 12 -o report.html")]
pub struct Report {
    /// A project's folder, or a model whose runs to show [default: this folder]
    #[arg(value_name = "DIR|MODEL")]
    place: Option<PathBuf>,

    /// Write the report to this file [default: .sneakpath/report.html]
    #[arg(long, short, value_name = "FILE.html")]
    output: Option<PathBuf>,

    /// Show this run alone [default: the latest; a `test` and a `score` of one model come together]
    #[arg(long, value_name = "N")]
    run: Option<i64>,

    /// List the stored runs, and write nothing
    #[arg(long, conflicts_with_all = ["output", "run"])]
    list: bool,
}

impl Report {
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        if self.list {
            return out.present(report::list(self.place.as_deref())?, show_list);
        }
        let request = report::Request { place: self.place, output: self.output, run: self.run };
        out.present(report::run(request, context)?, show)
    }
}

fn show(out: &mut Out, WrittenReport { file, runs }: &WrittenReport) {
    let names = runs.iter().map(|run| format!("run {} of `{}`", run.id, run.kind));
    out.line(format!("wrote {file}: {}", Vec::from_iter(names).join(" and ")));
}

fn show_list(out: &mut Out, list: &RunList) {
    for ListedRun { run: SavedRun { id, kind, saved }, subject } in &list.runs {
        out.line(format!("{id:>4}  {:5}  {saved}  {subject}", kind.name()));
    }
}
