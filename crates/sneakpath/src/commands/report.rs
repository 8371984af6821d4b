//! `sneakpath report`

use std::path::{Path, PathBuf};

use crate::terminal::Out;
use crate::terminal::PROGRESS;
use serde_json::json;
use sneakpath_app::commands::Context;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::files::output;
use sneakpath_app::project::config;
use sneakpath_app::report::Runs;
use sneakpath_app::runs::record::Text;
use sneakpath_app::runs::store::{Kind, SavedRun, Store};
use sneakpath_app::{files, report};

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
    pub fn run(self, _: Context, out: &mut Out) -> Result<Status> {
        let json = out.is_json();
        let (store, stored) = self.find()?;
        if self.list {
            return list(&store, &stored, json, out);
        }
        let newest = match self.run {
            Some(id) => stored.iter().find(|run| run.id == id).ok_or_else(|| {
                Error::Input(format!("there is no run {id}; `sneakpath report --list` lists them"))
            })?,
            None => stored.last().expect("a store with no runs is passed over"),
        };
        let path = self.output.unwrap_or_else(|| store.beside("report.html"));
        output::guard(&path, output::Kind::Report)?;
        let mut runs = Runs::default();
        let partner = match newest.kind {
            Kind::Study => None,
            Kind::Test => stored.iter().rfind(|run| run.kind == Kind::Score),
            Kind::Score => stored.iter().rfind(|run| run.kind == Kind::Test),
        };
        if newest.kind == Kind::Study {
            report::write_study(&store.load_study(newest.id)?, &path)?;
            runs.saved.push(newest.clone());
        } else {
            for run in [newest].into_iter().chain(partner.filter(|_| self.run.is_none())) {
                add(&mut runs, &store, run)?;
            }
            report::write_runs(&runs, &path)?;
        }

        if json {
            out.json(&json!({ "file": path.to_string_lossy(), "runs": runs.saved }));
        } else {
            let names = runs.saved.iter().map(|run| format!("run {} of `{}`", run.id, run.kind));
            out.line(format!("wrote {}: {}", path.display(), Vec::from_iter(names).join(" and ")));
        }
        Ok(Status::Fine)
    }

    /// A store, with its runs that concern the place. A model with no configuration has its runs
    /// in the store of the folder that they were started from.
    fn find(&self) -> Result<(Store, Vec<SavedRun>)> {
        let here = Path::new("");
        let (folder, model) = match self.place.as_deref() {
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
        let place = self.place.as_ref().map_or("this folder".into(), |it| it.to_string_lossy());
        Err(Error::Input(format!(
            "no run is stored for {place}; run `sneakpath test`, `sneakpath score` or \
             `sneakpath study` first"
        )))
    }
}

/// A second run joins the first only if their models have the same text.
fn add(runs: &mut Runs, store: &Store, run: &SavedRun) -> Result<()> {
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
        PROGRESS.warn(&format!(
            "run {id} of `{kind}` is left out, since its model is not the same; `--run {id}` shows it"
        ));
    }
    Ok(())
}

fn list(store: &Store, runs: &[SavedRun], json: bool, out: &mut Out) -> Result<Status> {
    let mut listed = Vec::new();
    for SavedRun { id, kind, saved } in runs {
        let subject = store.subject(*id)?;
        if json {
            listed.push(json!({ "id": id, "kind": kind, "saved": saved, "subject": subject }));
        } else {
            out.line(format!("{id:>4}  {:5}  {saved}  {subject}", kind.name()));
        }
    }
    if json {
        out.json(&json!({ "runs": listed }));
    }
    Ok(Status::Fine)
}
