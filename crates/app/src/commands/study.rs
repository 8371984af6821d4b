//! `sneakpath study`: an experiment, run and analysed, with its tables and its report.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::parts::{CommandResult, Context};
use crate::document::Section;
use crate::error::Result;
use crate::files::output::{self, Kind};
use crate::measure::shards::Shards;
use crate::measure::{ClusterOptions, ShardOptions, ShardSummary};
use crate::runs::record::StudyRecord;
use crate::runs::store::Store;
use crate::study::{self, Data, Findings, Runner};
use crate::{files, report};

const REPORT: &str = "report.html";
/// A study comes back to every one of its subjects and conditions.
const CONTEXTS_KEPT: u32 = 4096;

/// Which study to run, and where.
pub struct Request {
    /// The study file.
    pub file: PathBuf,
    /// The folder for the results. By default it is beside the study file, and named after it.
    pub output: Option<PathBuf>,
    /// Whether to run every test again, and reuse no stored result.
    pub fresh: bool,
    pub shards: ShardOptions,
    pub cluster: ClusterOptions,
}

/// What a run of a study, or of a part of it, gave.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Studied {
    Whole(Box<Results>),
    /// A shard has no tables, only a result file for the merge.
    Shard(ShardSummary),
}

impl CommandResult for Studied {}

/// All that a study measured and found.
#[derive(Serialize)]
pub struct Results {
    #[serde(flatten)]
    data: Data,
    title: String,
    /// Those that were written: the tables, and then the report.
    pub files: Vec<String>,
    /// The scores and their order.
    #[serde(skip)]
    pub summaries: Vec<Section>,
    /// The further questions that were asked of the scores.
    #[serde(skip)]
    pub analyses: Vec<Section>,
}

/// Runs the study, stores it, and writes its files.
pub fn run(request: Request, context: Context) -> Result<Studied> {
    run_part(&request, &request.cluster.shard_options(&request.shards)?, context)
}

/// Runs the whole, one shard of it, or the merge of its shards.
fn run_part(request: &Request, part: &ShardOptions, context: Context) -> Result<Studied> {
    let (Request { file, cluster, .. }, Context { jobs, progress }) = (request, context);
    let (plan, home, folder) = (&study::read(file)?, files::folder_of(file), request.folder());
    let shards = &part.open(home)?;
    let (tables, report) = (Data::files(&folder), folder.join(REPORT));
    if !shards.is_shard() || cluster.submits() {
        tables.iter().try_for_each(|table| output::guard(table, Kind::StudyTable))?;
        output::guard(&report, Kind::Report)?;
    }
    let store = store_for(shards, home, &folder)?;

    let unread = &[&tables[..], &[report.clone(), file.clone()]].concat();
    let (store, is_fresh) = (store.as_ref(), request.fresh);
    let runner = Runner { plan, store, shards, is_fresh, jobs, unread, progress };
    if cluster.submits() && shards.is_shard() {
        runner.open(file)?;
        return run_part(request, &cluster.campaign(shards, jobs, is_fresh, progress)?, context);
    }
    let data = runner.measure(file)?;
    runner.progress.end();
    let Some(store) = store else { return shards.finish().map(Studied::Shard) };

    let Findings { results, summaries, analyses } = study::analyse(plan, &data);
    let written = data.write(&folder)?;
    let sections = [&summaries[..], &analyses].concat();
    let record = StudyRecord { title: plan.title.clone(), results, sections };
    store.save_study(&record)?;
    report::write_study(&record, &report)?;
    let files = written.iter().chain([&report]).map(|path| path.display().to_string()).collect();
    Ok(Studied::Whole(Results { data, title: record.title, files, summaries, analyses }.into()))
}

impl Request {
    fn folder(&self) -> PathBuf {
        let stem = self.file.file_stem().unwrap_or_default().display();
        let beside = || files::folder_of(&self.file).join(format!("{stem}-results"));
        self.output.clone().unwrap_or_else(beside)
    }
}

/// Also makes the folder for the results, so that a long run does not fail at its end. A shard needs
/// neither.
fn store_for(shards: &Shards, home: &Path, folder: &Path) -> Result<Option<Store>> {
    if shards.is_shard() {
        return Ok(None);
    }
    files::make_folder(folder)?;
    Ok(Some(Store::open(home)?.keeping(CONTEXTS_KEPT).saving_repeats(!shards.is_used())))
}
