//! Runs only the cells that no earlier run has stored, and that fall to no other shard.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use sneakpath_connect::Settings;
use sneakpath_engine::{Cell, Progress, Test};
use sneakpath_model::Model;
use sneakpath_mutate::{
    Baseline, Fingerprint, HarnessError, Keep, Lab, ModelTests, MutantResult, Wanted,
};
use sneakpath_process::os::file_id;

use super::Mutation;
use super::lineage::Lineage;
use crate::error::{Error, Result};
use crate::files;
use crate::measure::shards;
use crate::measure::shards::{Shards, Table};
use crate::runs::store::{Cache, Store};

pub struct CellCache<'a> {
    store: Option<&'a Store>,
    shards: &'a Shards,
    is_fresh: bool,
    root: PathBuf,
    pub(crate) files: BTreeMap<PathBuf, String>,
    /// Which code is mutated, and how. A merge has compared the files already.
    project: String,
    /// What else a stored result depends on.
    surroundings: String,
    /// The same, but for the files.
    tools: String,
    reused: AtomicUsize,
    has_failed: AtomicBool,
    /// Some cells were left to the shards of this round.
    has_gaps: AtomicBool,
    progress: &'static dyn Progress,
}

/// Tests that are ready to run on mutants.
pub struct Batch<'a> {
    /// From [`CellCache::context`].
    pub context: &'a str,
    pub ids: Vec<String>,
    /// Whether what is stored is known to be wrong.
    pub is_fresh: bool,
    /// Whether one kill is all that a mutant needs.
    pub stops_at_kill: bool,
    /// With it, results from before an edit are reused too. The function tells a steady mutant.
    pub lineage: Option<(&'a Lineage, &'a (dyn Fn(usize) -> bool + Sync))>,
    pub run: &'a dyn Fn(&Wanted, &Keep<'_>) -> std::result::Result<(), HarnessError>,
}

impl Batch<'_> {
    /// Whether a mutant with these cells need meet no other test.
    pub fn is_settled_by(&self, cells: &[Cell]) -> bool {
        self.stops_at_kill && cells.iter().any(|cell| cell.is_kill())
    }
}

/// A model's tests in their lab.
#[derive(Clone, Copy)]
pub struct ModelBatch<'a> {
    pub lab: &'a Lab<'a>,
    pub model: &'a Model,
    pub context: &'a str,
    pub tests: &'a [Test],
    pub baseline: &'a Baseline,
}

impl<'a> CellCache<'a> {
    /// No test reads the `unread` files, so a change in them keeps the stored cells.
    pub fn new(
        (store, shards): (Option<&'a Store>, &'a Shards),
        is_fresh: bool,
        mutation: &Mutation,
        unread: &[PathBuf],
    ) -> Result<Self> {
        let streams = ["/dev/stdout", "/dev/stderr"].map(PathBuf::from);
        let unread =
            unread.iter().chain(&mutation.marks.path).chain(&streams).chain(shards.places());
        let unread: Vec<_> = unread.filter_map(|path| file_id(path)).collect();
        let is_unread = |path: &Path| {
            shards::is_result_file(path)
                || files::is_draft(path)
                || file_id(path).is_some_and(|it| unread.contains(&it))
        };
        let Fingerprint { contents: files, libraries } = if store.is_some() || shards.is_used() {
            mutation
                .mutants
                .original
                .fingerprint(&mutation.inputs, &is_unread)
                .map_err(|why| Error::Input(why.to_string()))?
        } else {
            Fingerprint::default()
        };
        // Two builds of one version may differ.
        let binary = std::env::current_exe().and_then(|path| path.metadata()?.modified()).ok();
        let mutated: Vec<_> = mutation.mutants.files.iter().map(|file| &file.path).collect();
        let name = shards.name_of(&mutation.mutants.original.root);
        let (version, is_isolated) = (env!("CARGO_PKG_VERSION"), mutation.request.is_isolated);
        Ok(Self {
            store,
            shards,
            is_fresh,
            root: mutation.mutants.original.root.clone(),
            project: hash(&format!("{version} {name:?} {mutated:?} {is_isolated}")),
            surroundings: hash(&format!("{files:?} {binary:?} {libraries:?}")),
            tools: hash(&format!("{binary:?} {libraries:?}")),
            files,
            reused: 0.into(),
            has_failed: false.into(),
            has_gaps: false.into(),
            progress: mutation.progress,
        })
    }

    pub fn is_shard(&self) -> bool {
        self.shards.is_shard()
    }

    /// For a stage that needs all rows so far: whether it has to wait for the next round.
    pub fn puts_off_stage(&self) -> bool {
        let has_gaps = self.has_gaps.load(Ordering::Relaxed);
        if has_gaps {
            self.shards.put_off_stage();
        }
        has_gaps
    }

    pub fn reused_cells(&self) -> usize {
        self.reused.load(Ordering::Relaxed)
    }

    /// For work that reads back its own cells, which no earlier run has to do with.
    pub(crate) fn uncounted<T>(&self, work: impl FnOnce() -> T) -> T {
        let (before, result) = (self.reused_cells(), work());
        self.set_reused_cells(before);
        result
    }

    pub(crate) fn set_reused_cells(&self, count: usize) {
        self.reused.store(count, Ordering::Relaxed);
    }

    /// A value as text, in which the project's own paths start at its root.
    pub(crate) fn portable(&self, value: &impl Debug) -> String {
        let root = format!("{:?}", self.root);
        let inside = format!("{}/", &root[..root.len() - 1]);
        format!("{value:?}").replace(&root, "<root>").replace(&inside, "<root>/")
    }

    pub(crate) fn portable_settings(&self, settings: &Settings) -> String {
        self.portable(&Settings { cache: None, ..settings.clone() })
    }

    /// `harness` says all else that its verdicts depend on. It is the same on every machine.
    pub(crate) fn context(&self, harness: &impl Debug, settings: &Settings) -> String {
        let (harness, settings) = (self.portable(harness), self.portable_settings(settings));
        hash(&format!("{} {harness} {settings}", self.project))
    }

    pub(crate) fn model_context(&self, harness: &ModelTests<'_>) -> String {
        let model = hash(&texts_of(harness.machine.model()));
        self.context(&(model, harness.oracle, &harness.target), &harness.settings)
    }

    fn cache(&self, context: &str, ids: &[String]) -> Option<Cache<'a>> {
        let cache = self.store?.cache(&hash(&format!("{context} {}", self.surroundings)), ids);
        cache.map_err(|error| self.warn(&error)).ok()
    }

    fn inherited_cache(&self, context: &str, lineage: &Lineage) -> Option<Cache<'a>> {
        let family = hash(&format!("{context} {} {}", self.tools, lineage.common_files));
        let cache = self.store?.cache_in_family(
            (&family, &self.surroundings),
            &lineage.tests,
            Lineage::can_last,
        );
        cache.map_err(|error| self.warn(&error)).ok()
    }

    /// Whether an earlier run has stored anything of this mutant.
    pub(crate) fn knows(&self, context: &str, ids: &[String], mutant: &str) -> bool {
        let known = self.cache(context, ids).and_then(|cache| cache.known(mutant).ok());
        known.is_some_and(|known| known != MutantResult::Row(vec![Cell::NotRun; ids.len()]))
    }

    /// As [`Self::run`].
    pub(crate) fn run_model_tests(
        &self,
        mutation: &Mutation,
        &ModelBatch { lab, model, context, tests, baseline }: &ModelBatch<'_>,
        wanted: impl Iterator<Item = (usize, Vec<usize>)>,
        stage: (&dyn Progress, &str),
        report: &Keep<'_>,
    ) -> Result<()> {
        let (ids, tests) =
            (tests.iter().map(|test| test.id(model)).collect(), Vec::from_iter(tests));
        let run = &|wanted: &Wanted, keep: &Keep<'_>| lab.run(&tests, baseline, wanted, keep);
        self.run(
            mutation,
            &Batch { context, ids, is_fresh: false, stops_at_kill: false, lineage: None, run },
            wanted,
            stage,
            report,
        )
    }

    /// A row may come in two parts: what was known, and what had to be run. A shard reports only
    /// the first, which is the same for all shards.
    pub(crate) fn run(
        &self,
        mutation: &Mutation,
        batch: &Batch<'_>,
        wanted: impl Iterator<Item = (usize, Vec<usize>)>,
        (progress, stage): (&dyn Progress, &str),
        report: &Keep<'_>,
    ) -> Result<()> {
        let cache = match batch.lineage {
            Some((lineage, _)) => self.inherited_cache(batch.context, lineage),
            None => self.cache(batch.context, &batch.ids),
        };
        let merged = self.shards.merged(batch.context, &batch.ids);
        let id = |mutant: usize| mutation.mutants.list[mutant].id.as_str();
        let mut missing = Vec::new();
        for (mutant, mut places) in wanted {
            if batch.is_fresh {
                missing.push((mutant, places));
                continue;
            }
            match self.recall(cache.as_ref(), id(mutant), merged.known(id(mutant)))? {
                MutantResult::Row(cells) => {
                    let known: Vec<_> =
                        places.extract_if(.., |place| cells[*place] != Cell::NotRun).collect();
                    self.reused.fetch_add(known.len(), Ordering::Relaxed);
                    places.retain(|_| !batch.is_settled_by(&cells));
                    let cells = known.iter().map(|&it| cells[it]).collect();
                    report(mutant, &known, MutantResult::Row(cells));
                }
                refusal => report(mutant, &std::mem::take(&mut places), refusal),
            }
            missing.extend((!places.is_empty()).then_some((mutant, places)));
        }
        self.has_gaps.fetch_or(self.is_shard() && !missing.is_empty(), Ordering::Relaxed);
        self.shards.deal(batch, &mut missing, id);

        progress.begin(stage, Some(missing.len() as u64));
        let table = Mutex::new(Table::new(batch.context, &batch.ids));
        let (lineage, tests) = (batch.lineage, batch.ids.len());
        let keep = |mutant: usize, places: &[usize], outcome: MutantResult| {
            let outcome = match outcome {
                MutantResult::NotViable(why) => {
                    MutantResult::NotViable(mutation.secrets.hide_in(&why))
                }
                row => row,
            };
            if self.is_shard() {
                let mut table = table.lock().unwrap_or_else(PoisonError::into_inner);
                table.put_row(id(mutant), places, outcome);
            } else {
                // First, lest an interrupted run leave new cells beside an old mark.
                if let Some((_, is_steady)) = lineage {
                    let mark = if is_steady(mutant) { Lineage::STEADY } else { Lineage::STRAYING };
                    self.store_row(
                        cache.as_ref(),
                        id(mutant),
                        &[tests],
                        &MutantResult::Row(vec![mark]),
                    );
                }
                self.store_row(cache.as_ref(), id(mutant), places, &outcome);
                report(mutant, places, outcome);
            }
            progress.advance(1);
        };
        (batch.run)(&missing, &keep).map_err(|why| Error::Harness(why.to_string()))?;
        self.shards.keep(table.into_inner().unwrap_or_else(PoisonError::into_inner));
        Ok(())
    }

    /// Joins what shards found to what is stored, and stores what is new.
    fn recall(
        &self,
        cache: Option<&Cache<'_>>,
        mutant: &str,
        merged: MutantResult,
    ) -> Result<MutantResult> {
        let stored = cache.map(|cache| cache.known(mutant)).transpose()?;
        let mut cells = match merged {
            MutantResult::Row(cells) => cells,
            refusal => {
                if !matches!(stored, Some(MutantResult::NotViable(_))) {
                    self.store_row(cache, mutant, &[], &refusal);
                }
                return Ok(refusal);
            }
        };
        if !self.is_shard() {
            let failed = cells.iter_mut().filter(|cell| **cell == Cell::HarnessError);
            failed.for_each(|cell| *cell = Cell::NotRun);
        }
        match stored {
            Some(MutantResult::Row(stored)) => {
                let is_new = |&it: &usize| cells[it] != Cell::NotRun && cells[it] != stored[it];
                let new: Vec<_> = (0..cells.len()).filter(is_new).collect();
                let row = MutantResult::Row(new.iter().map(|&it| cells[it]).collect());
                self.store_row(cache, mutant, &new, &row);
                for (cell, stored) in cells.iter_mut().zip(stored) {
                    if *cell == Cell::NotRun && !self.is_fresh {
                        *cell = stored;
                    }
                }
            }
            Some(refusal) if !self.is_fresh => return Ok(refusal),
            _ => {}
        }
        Ok(MutantResult::Row(cells))
    }

    fn store_row(
        &self,
        cache: Option<&Cache<'_>>,
        mutant: &str,
        places: &[usize],
        row: &MutantResult,
    ) {
        if let Some(Err(error)) = cache.map(|it| it.put_row(mutant, places, row)) {
            self.warn(&error);
        }
    }

    fn warn(&self, error: &Error) {
        if let (Error::Input(why), false) = (error, self.has_failed.swap(true, Ordering::Relaxed)) {
            self.progress.warn(&format!("results are not kept for a rerun: {why}"));
        }
    }
}

pub(crate) fn texts_of(model: &Model) -> String {
    format!("{:?}", Vec::from_iter(model.sources.iter().map(|source| source.text())))
}

fn hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_string()
}
