//! `sneakpath study`

use std::path::PathBuf;

use crate::flags::{ClusterArgs, ShardArgs};
use crate::terminal::Out;
use crate::terminal::PROGRESS;
use serde_json::json;
use sneakpath_app::commands::Context;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::files::output;
use sneakpath_app::files::output::Kind;
use sneakpath_app::measure::{ClusterOptions, ShardOptions};
use sneakpath_app::runs::record::StudyRecord;
use sneakpath_app::runs::store::Store;
use sneakpath_app::study::{Findings, Runner};
use sneakpath_app::{files, report, study};

const REPORT: &str = "report.html";
/// A study comes back to every one of its subjects and conditions.
const CONTEXTS_KEPT: u32 = 4096;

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
        let json = out.is_json();
        self.run_as(&self.cluster().shard_options(&self.shards.clone().into())?, context, json, out)
    }

    fn cluster(&self) -> ClusterOptions {
        self.cluster.clone().into()
    }

    fn run_as(
        &self,
        part: &ShardOptions,
        context: Context,
        json: bool,
        out: &mut Out,
    ) -> Result<Status> {
        let (plan, home) = (&study::read(&self.file)?, files::folder_of(&self.file));
        let stem = self.file.file_stem().unwrap_or_default().display();
        let folder = self.output.clone().unwrap_or_else(|| home.join(format!("{stem}-results")));
        let shards = &part.open(home)?;
        let open_store = || {
            files::make_folder(&folder)?;
            let store = Store::open(home)?.keeping(CONTEXTS_KEPT);
            Ok::<_, Error>(store.saving_repeats(!shards.is_used()))
        };

        let names = json!(study::Data::default());
        let csv = |name: &String| folder.join(format!("{name}.csv"));
        let names = names.as_object().into_iter().flat_map(|tables| tables.keys());
        let tables = Vec::from_iter(names.map(csv));
        if !shards.is_shard() || self.cluster().submits() {
            tables.iter().try_for_each(|table| output::guard(table, Kind::StudyTable))?;
            output::guard(&folder.join(REPORT), Kind::Report)?;
        }
        let store = (!shards.is_shard()).then(open_store).transpose()?;
        let unread = [tables, vec![folder.join(REPORT), self.file.clone()]].concat();
        let (bar, jobs) = (PROGRESS, context.jobs);
        let (is_fresh, unread) = (self.fresh, &unread[..]);
        let store = store.as_ref();
        let runner = Runner { plan, store, shards, is_fresh, jobs, unread, progress: bar };
        if self.cluster().submits() && shards.is_shard() {
            runner.open(&self.file)?;
            return self.run_as(
                &self.cluster().campaign(shards, jobs, is_fresh, bar)?,
                context,
                json,
                out,
            );
        }
        let data = runner.measure(&self.file)?;
        let Some(store) = store else { return out.present(shards.finish()?, super::shard::show) };

        let Findings { summaries, analyses } = study::analyse(plan, &data);
        let (mut object, mut written) = (json!(data), Vec::new());
        for (name, rows) in object.as_object().into_iter().flatten() {
            // The file of an earlier design would pass for a result of this one.
            if let Some(rows) = rows.as_array().filter(|it| !it.is_empty() || csv(name).exists()) {
                study::write_csv(&csv(name), rows)?;
                written.push(csv(name));
            }
        }
        let sections = [&summaries[..], &analyses].concat();
        let record = StudyRecord { title: plan.title.clone(), sections };
        store.save_study(&record)?;
        report::write_study(&record, &folder.join(REPORT))?;
        written.push(folder.join(REPORT));

        let written: Vec<_> = written.iter().map(|path| path.display().to_string()).collect();
        if json {
            (object["title"], object["files"]) = (json!(plan.title), json!(written));
            out.json(&object);
        } else {
            for section in if self.all { &record.sections } else { &summaries } {
                out.section(section);
                out.line("");
            }
            if !self.all && !analyses.is_empty() {
                let count = analyses.len();
                out.line(format!(
                    "further analyses are in the report ({count}); --all prints them"
                ));
            }
            out.line(format!("wrote {}", written.join(", ")));
        }
        Ok(Status::Fine)
    }
}
