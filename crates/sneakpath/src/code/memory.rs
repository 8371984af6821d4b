//! Runs only the cells that no earlier run has stored.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use sneakpath_engine::{Cell, Progress};
use sneakpath_run::Settings;
use sneakpath_run::mutate::{Baseline, Harness, Lab, ModelTests, Outcome};

use super::{Mutation, lab_error};
use crate::error::{Error, Result};
use crate::store::Store;
use crate::terminal;

pub struct Memory<'a> {
    store: Option<&'a Store>,
    is_fresh: bool,
    /// What every result depends on, whatever runs the tests.
    project: String,
    reused: AtomicUsize,
    has_failed: AtomicBool,
}

/// Tests that are ready to run in a lab.
pub struct Batch<'a, H: Harness> {
    pub lab: &'a Lab<'a, H>,
    /// From [`Memory::context`].
    pub context: &'a str,
    pub tests: &'a [H::Test],
    pub ids: Vec<String>,
    pub baseline: &'a Baseline,
}

impl<'a> Memory<'a> {
    /// No test reads the `unread` files, so a change in them keeps the stored cells.
    pub fn new(
        store: Option<&'a Store>,
        is_fresh: bool,
        mutation: &Mutation,
        unread: &[PathBuf],
    ) -> Result<Self> {
        let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
        let streams = ["/dev/stdout", "/dev/stderr"].map(PathBuf::from);
        let unread = unread.iter().chain(&mutation.marks.path).chain(&streams);
        let unread: Vec<_> = unread.filter_map(|path| identity(path)).collect();
        let is_unread = |path: &Path| identity(path).is_some_and(|it| unread.contains(&it));
        let files = store.map(|_| mutation.mutants.fingerprint(&is_unread));
        let files = files.transpose().map_err(Error::Input)?;
        // Two builds of one version may differ.
        let binary = std::env::current_exe().and_then(|path| path.metadata()?.modified()).ok();
        let mutated: Vec<_> = mutation.mutants.files.iter().map(|file| &file.path).collect();
        let (version, is_isolated) = (env!("CARGO_PKG_VERSION"), mutation.request.is_isolated);
        let project = format!("{version} {binary:?} {files:?} {mutated:?} {is_isolated}");
        Ok(Self { store, is_fresh, project, reused: 0.into(), has_failed: false.into() })
    }

    pub fn reused_cells(&self) -> usize {
        self.reused.load(Ordering::Relaxed)
    }

    /// For work that reads back its own cells, which no earlier run has to do with.
    pub(super) fn uncounted<T>(&self, work: impl FnOnce() -> T) -> T {
        let (before, result) = (self.reused_cells(), work());
        self.reused.store(before, Ordering::Relaxed);
        result
    }

    /// `harness` says all else that its verdicts depend on.
    pub(super) fn context(&self, harness: &str, settings: &Settings) -> String {
        let settings = Settings { cache: None, ..settings.clone() };
        blake3::hash(format!("{} {harness} {settings:?}", self.project).as_bytes()).to_string()
    }

    pub(super) fn model_context(&self, harness: &ModelTests<'_>) -> String {
        let sources = &harness.machine.model().sources;
        let texts: Vec<_> = sources.iter().map(|source| source.text()).collect();
        let about = format!("{texts:?} {:?} {:?}", harness.oracle, harness.target);
        self.context(&about, &harness.settings)
    }

    /// As [`Lab::run`], but a row may come in two parts: what was stored, and what had to be run.
    pub(super) fn run<H: Harness>(
        &self,
        mutation: &Mutation,
        batch: &Batch<'_, H>,
        wanted: impl Iterator<Item = (usize, Vec<usize>)>,
        (progress, stage): (&dyn Progress, &str),
        report: &(dyn Fn(usize, &[usize], Outcome) + Sync),
    ) -> Result<()> {
        let cache = self.store.map(|store| store.cache(batch.context, &batch.ids));
        let cache = cache.and_then(|cache| cache.map_err(|error| self.warn(&error)).ok());
        let id = |mutant: usize| mutation.mutants.list[mutant].id.as_str();
        let mut missing = Vec::new();
        for (mutant, mut places) in wanted {
            let known = cache.as_ref().filter(|_| !self.is_fresh).map(|it| it.known(id(mutant)));
            match known.transpose()? {
                None => {}
                Some(Outcome::Row(cells)) => {
                    let known: Vec<_> =
                        places.extract_if(.., |place| cells[*place] != Cell::NotRun).collect();
                    self.reused.fetch_add(known.len(), Ordering::Relaxed);
                    report(
                        mutant,
                        &known,
                        Outcome::Row(known.iter().map(|&it| cells[it]).collect()),
                    );
                }
                Some(refusal) => report(mutant, &std::mem::take(&mut places), refusal),
            }
            missing.extend((!places.is_empty()).then_some((mutant, places)));
        }
        progress.begin(stage, Some(missing.len() as u64));
        let keep = |mutant: usize, places: &[usize], outcome: Outcome| {
            if let Some(Err(error)) =
                cache.as_ref().map(|it| it.put_row(id(mutant), places, &outcome))
            {
                self.warn(&error);
            }
            report(mutant, places, outcome);
            progress.advance(1);
            Ok(())
        };
        batch
            .lab
            .run(&Vec::from_iter(batch.tests), batch.baseline, &missing, &keep)
            .map_err(lab_error)
    }

    fn warn(&self, error: &Error) {
        if let (Error::Input(why), false) = (error, self.has_failed.swap(true, Ordering::Relaxed)) {
            terminal::warn(&format!("results are not kept for a rerun: {why}"));
        }
    }
}
