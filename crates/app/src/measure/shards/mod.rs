//! Divides the cells of code mutants among processes, and joins their results.
//!
//! A shard never opens the store, and goes on from no result of its own: it knows only what
//! `--merge` gives every shard of its round. So all see the same work, and deal it out alike.

mod file;
mod gather;
mod inputs;
mod options;
mod survey;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use file::Table;
use file::{FORMAT, ResultFile, View};
pub use gather::is_result_file;
pub use inputs::Inputs;
pub use options::{Shard, ShardOptions};
use serde::Serialize;
use sneakpath_engine::{Cell, Progress};
use sneakpath_languages::Language;
use sneakpath_mutate::MutantResult;
pub use survey::Standing;
use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::files;
use crate::files::output;
use crate::files::output::Kind;
use crate::measure::code_mutation::cell_cache::Batch;
use crate::project::config;

const USUAL_FOLDER: &str = ".sneakpath/shards";

/// The default is that of a plain run.
#[derive(Default)]
pub struct Shards {
    /// This process's part, and its result file.
    own: Option<(Shard, PathBuf)>,
    /// The store's folder.
    home: PathBuf,
    /// The files and folders that hold results.
    places: Vec<PathBuf>,
    claims: Vec<(PathBuf, Inputs)>,
    merged: Vec<Table>,
    merged_rounds: usize,
    work: Mutex<Work>,
}

/// What a shard has written to its result file.
#[derive(Serialize)]
pub struct ShardSummary {
    pub shard: usize,
    pub of: usize,
    pub round: usize,
    /// Whether no later stage is left.
    pub complete: bool,
    pub rows: usize,
    pub file: String,
}

#[derive(Default)]
struct Work {
    inputs: Inputs,
    /// The turn at which a mutant was dealt, by context and mutant.
    turns: HashMap<(String, String), usize>,
    tables: Vec<Table>,
    has_later_stage: bool,
}

impl ShardOptions {
    pub fn is_used(&self) -> bool {
        self.shard.is_some() || !self.merge.is_empty()
    }

    /// Reads the result files. `home` is the store's folder.
    pub fn open(&self, home: &Path) -> Result<Shards> {
        let folder = self.shard_dir.clone().unwrap_or_else(|| home.join(USUAL_FOLDER));
        let own = self.shard.map(|shard| (shard, folder.join(shard.file_name())));
        let found = gather::read(&self.merge, own.is_some().then_some(folder.as_path()))?;
        let merged_rounds = gather::count_rounds(&found)?;
        if let Some((_, file)) = &own {
            // Now, and not after hours of work.
            output::guard(file, Kind::ShardResults)?;
            files::make_folder(&folder)?;
        }
        let mut places = [&self.merge[..], &self.unread, &[folder]].concat();
        places.retain(|place| !holds_code(place));
        let home = home.to_owned();
        let mut shards = Shards { own, home, places, merged_rounds, ..Shards::default() };
        for (path, file) in found {
            shards.places.push(path.clone());
            shards.claims.push((path, file.inputs));
            shards.merged.extend(file.tables);
        }
        Ok(shards)
    }
}

/// Whether a file is surely part of the project, and no log or output.
pub fn is_code(file: &Path) -> bool {
    Language::of(file).is_some() || file.ends_with(config::FILE_NAME)
}

/// Such a folder is part of the project, whatever else is put there.
fn holds_code(place: &Path) -> bool {
    WalkDir::new(place).into_iter().flatten().any(|entry| is_code(entry.path()))
}

impl Shards {
    pub fn is_shard(&self) -> bool {
        self.own.is_some()
    }

    /// Whether this is a shard, a merge, or both.
    pub fn is_used(&self) -> bool {
        self.is_shard() || !self.claims.is_empty()
    }

    /// Tells a project from the others of its run, alike in every checkout.
    pub fn name_of(&self, root: &Path) -> PathBuf {
        files::way(&self.home, root)
    }

    /// No test reads these.
    pub fn places(&self) -> &[PathBuf] {
        &self.places
    }

    /// Refuses the results of any other run. This comes before all use of them.
    pub fn admit(&self, mut inputs: Inputs, progress: &dyn Progress) -> Result<()> {
        inputs.add("the version of Sneakpath", env!("CARGO_PKG_VERSION"));
        for (path, claimed) in &self.claims {
            if let Some(differences) = inputs.differences(claimed) {
                return Err(Error::Input(format!(
                    "{} comes from other sources, so nothing is merged; it differs in {differences}",
                    path.display()
                )));
            }
        }
        let strays = self.claims.iter().flat_map(|(_, claimed)| inputs.strays(claimed).cloned());
        let strays = Vec::from_iter(BTreeSet::from_iter(strays));
        if !strays.is_empty() {
            let strays = inputs::first_of(&strays);
            progress
                .warn(&format!("taken to be read by no test, as not every run had it: {strays}"));
        }
        self.work().inputs = inputs;
        Ok(())
    }

    pub fn merged(&self, context: &str, tests: &[String]) -> View<'_> {
        View::new(&self.merged, context, tests)
    }

    /// Keeps this shard's part of the missing cells, less those that it has run already.
    /// Mutants are dealt in turn, so neighbours, which cost alike, go to different shards.
    pub fn deal<'m>(
        &self,
        batch @ Batch { context, ids, .. }: &Batch<'_>,
        missing: &mut Vec<(usize, Vec<usize>)>,
        id: impl Fn(usize) -> &'m str,
    ) {
        let Some((shard, _)) = self.own else { return };
        let Work { turns, tables, .. } = &mut *self.work();
        let done = View::new(tables, context, ids);
        missing.retain_mut(|(mutant, places)| {
            let next = turns.len();
            let turn = *turns.entry((context.to_string(), id(*mutant).to_owned())).or_insert(next);
            if turn % shard.of + 1 != shard.number {
                return false;
            }
            let MutantResult::Row(cells) = done.known(id(*mutant)) else { return false };
            places.retain(|&place| cells[place] == Cell::NotRun);
            !places.is_empty() && !batch.is_settled_by(&cells)
        });
    }

    pub fn keep(&self, table: Table) {
        self.work().tables.extend((table.len() > 0).then_some(table));
    }

    /// A stage needs the results of the other shards, so it is left for the next round.
    pub fn put_off_stage(&self) {
        self.work().has_later_stage = true;
    }

    /// Writes the shard's result file.
    pub fn finish(&self) -> Result<ShardSummary> {
        let (shard, path) = self.own.as_ref().expect("only a shard has results");
        let Work { inputs, tables, has_later_stage, .. } = std::mem::take(&mut *self.work());
        let (round, complete) = (self.merged_rounds + 1, !has_later_stage);
        let rows: usize = tables.iter().map(Table::len).sum();
        let (Shard { number, of }, checksum) = (*shard, String::new());
        ResultFile { format: FORMAT, shard: number, of, round, complete, inputs, tables, checksum }
            .write(path)?;
        Ok(ShardSummary {
            shard: number,
            of,
            round,
            complete,
            rows,
            file: path.display().to_string(),
        })
    }

    fn work(&self) -> MutexGuard<'_, Work> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// For a run without code mutants.
pub fn nothing_to_divide(remedy: &str) -> Error {
    Error::Input(format!(
        "there is nothing to divide: shards run mutants of the code, and this run has none; {remedy}"
    ))
}
