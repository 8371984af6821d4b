//! `sneakpath report`: stored runs as one HTML file, or as a list.

use std::path::{Path, PathBuf};

use serde::Serialize;
use sneakpath_engine::Progress;

use super::parts::{CommandResult, Context};
use crate::error::{Error, Result};
use crate::files::{self, output};
use crate::project::config;
use crate::report::{self, Runs};
use crate::runs::record::Text;
pub use crate::runs::store::SavedRun;
use crate::runs::store::{Kind, Store};

const REPORT: &str = "report.html";

/// Which runs to show, and where.
pub struct Request {
    /// A project's folder, or a model. `None` is the current folder.
    pub place: Option<PathBuf>,
    /// The file for the report. By default it is beside the store.
    pub output: Option<PathBuf>,
    /// The run to show alone. By default the latest `test` and `score` of one model come together.
    pub run: Option<i64>,
}

/// A report's file, and the runs that it shows.
#[derive(Serialize)]
pub struct WrittenReport {
    pub file: String,
    pub runs: Vec<SavedRun>,
}

impl CommandResult for WrittenReport {}

/// The stored runs of a place, the oldest first.
#[derive(Serialize)]
pub struct RunList {
    pub runs: Vec<ListedRun>,
}

impl CommandResult for RunList {}

/// A stored run, and what it was a run of.
#[derive(Serialize)]
pub struct ListedRun {
    #[serde(flatten)]
    pub run: SavedRun,
    pub subject: String,
}

/// Writes the report.
pub fn run(request: Request, Context { progress, .. }: Context) -> Result<WrittenReport> {
    let (store, stored) = find(request.place.as_deref())?;
    let chosen = match request.run {
        Some(id) => stored.iter().find(|run| run.id == id).ok_or_else(|| {
            Error::Input(format!("there is no run {id}; `sneakpath report --list` lists them"))
        })?,
        None => stored.last().expect("a store with no runs is passed over"),
    };
    let path = request.output.unwrap_or_else(|| store.beside(REPORT));
    output::guard(&path, output::Kind::Report)?;
    let file = path.to_string_lossy().into_owned();

    let other_kind = match chosen.kind {
        Kind::Test => Kind::Score,
        Kind::Score => Kind::Test,
        Kind::Study => {
            report::write_study(&store.load_study(chosen.id)?, &path)?;
            return Ok(WrittenReport { file, runs: vec![chosen.clone()] });
        }
    };
    let partner = stored.iter().rfind(|run| run.kind == other_kind);
    let mut runs = Runs { project: project_name(&store), ..Runs::default() };
    for run in [chosen].into_iter().chain(partner.filter(|_| request.run.is_none())) {
        add(&mut runs, &store, run, progress)?;
    }
    report::write_runs(&runs, &path)?;
    Ok(WrittenReport { file, runs: runs.saved })
}

/// Writes nothing. The place is as in a [`Request`].
pub fn list(place: Option<&Path>) -> Result<RunList> {
    let (store, stored) = find(place)?;
    let runs = stored.into_iter().map(|run| Ok(ListedRun { subject: store.subject(run.id)?, run }));
    Ok(RunList { runs: runs.collect::<Result<_>>()? })
}

/// A store, with its runs that concern the place. A model with no configuration has its runs
/// in the store of the folder that they were started from.
fn find(place: Option<&Path>) -> Result<(Store, Vec<SavedRun>)> {
    let here = Path::new("");
    let (folder, model) = match place {
        None => (here, None),
        Some(folder) if folder.is_dir() => (folder, None),
        Some(missing) if !missing.exists() => return Err(files::not_found(missing)),
        Some(file) if file.ends_with(config::FILE_NAME) => (files::folder_of(file), None),
        Some(file) => (files::folder_of(file), Some(file)),
    };
    for home in [folder, here] {
        let Some(store) = Store::existing(home)? else { continue };
        let mut runs = Vec::new();
        for run in store.runs()? {
            let subject = || store.subject(run.id).map(PathBuf::from);
            let is_wanted = match model {
                Some(model) if home == folder => subject()?.file_name() == model.file_name(),
                Some(model) => files::is_same(&subject()?, model),
                None if home == folder => true,
                None => files::is_same(files::folder_of(&subject()?), folder),
            };
            runs.extend(is_wanted.then_some(run));
        }
        if !runs.is_empty() {
            return Ok((store, runs));
        }
    }
    let place = place.map_or("this folder".into(), |it| it.to_string_lossy());
    Err(Error::Input(format!(
        "no run is stored for {place}; run `sneakpath test`, `sneakpath score` or \
             `sneakpath study` first"
    )))
}

/// The name of the folder that has the store's own.
fn project_name(store: &Store) -> Option<String> {
    let own = files::resolved(&store.beside(REPORT));
    Some(own.ancestors().nth(2)?.file_name()?.to_string_lossy().into_owned())
}

/// A second run joins the first only if their models have the same text.
fn add(runs: &mut Runs, store: &Store, run: &SavedRun, progress: &dyn Progress) -> Result<()> {
    let differ = |one: &[Text], other: &[Text]| {
        one.iter().map(|it| &it.text).ne(other.iter().map(|it| &it.text))
    };
    let is_added = if run.kind == Kind::Test {
        let test = store.load_test(run.id)?;
        let fits = !runs.score.as_ref().is_some_and(|it| differ(&it.model, &test.model));
        runs.test = fits.then_some(test);
        fits
    } else {
        let score = store.load(run.id)?;
        let fits = !runs.test.as_ref().is_some_and(|it| differ(&it.model, &score.model));
        runs.score = fits.then_some(score);
        fits
    };
    if is_added {
        runs.saved.push(run.clone());
    } else {
        let SavedRun { id, kind, .. } = run;
        progress.warn(&format!(
            "run {id} of `{kind}` is left out, since its model is not the same; `--run {id}` shows it"
        ));
    }
    Ok(())
}
