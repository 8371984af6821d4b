//! Checks a few verdicts against the project's own command, with the mutant as a plain edit.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use sneakpath_engine::{Cause, Cell};
use sneakpath_process::BuildError;
use tracing::debug;

use super::{OwnLab, Way};
use crate::harness::{MutantResult, on_workers};

/// How many of each kind of verdict are checked.
const SAMPLES: [(Fate, usize); 4] =
    [(Fate::Killed, 3), (Fate::Survived, 2), (Fate::Unreached, 1), (Fate::NotViable, 1)];
/// A mutant of a file that tests run unseen may survive too, so a second is tried.
const TRIES_PER_UNREACHED_FILE: usize = 2;

/// A mutant with its verdict.
pub struct Judged<'a> {
    pub mutant: usize,
    pub result: &'a MutantResult,
    /// Whether that is from an earlier run.
    pub is_reused: bool,
}

/// What the project's own command says of a sample.
#[derive(Debug, Default)]
pub struct Audit {
    /// How many mutants were applied as plain edits.
    pub checked: usize,
    /// Those on which it disagrees.
    pub wrong: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Killed,
    /// A check would wait for a time limit. If no test failed in another way, it has had one.
    Stalled,
    Survived,
    Unreached,
    NotViable,
}

impl Judged<'_> {
    fn fate(&self) -> Fate {
        let MutantResult::Row(cells) = self.result else { return Fate::NotViable };
        let stalls =
            |cell: &Cell| matches!(cell, Cell::Killed { cause: Cause::Endless | Cause::Hang, .. });
        match () {
            () if cells.iter().any(stalls) => Fate::Stalled,
            () if cells.iter().any(|cell| cell.is_kill()) => Fate::Killed,
            () if cells.iter().all(|cell| *cell == Cell::NotReached) => Fate::Unreached,
            () => Fate::Survived,
        }
    }

    /// Whether the tests pass with it.
    pub fn survives(&self) -> bool {
        matches!(self.fate(), Fate::Survived | Fate::Unreached)
    }
}

impl OwnLab<'_> {
    /// The sample depends on the verdicts alone, and so not on the number of workers.
    pub fn audit(&self, way: Way, judged: &[Judged<'_>]) -> Result<Audit, BuildError> {
        let mut open = Vec::from_iter(judged.iter().filter(|it| {
            (way == Way::Fast || it.is_reused)
                && !self.uncompiled.holds_mutant(self.mutants, it.mutant)
        }));
        // An id is a hash, so this shuffles them.
        open.sort_by_key(|it| &self.mutants.list[it.mutant].id);
        let mut sample = self.sample(&open);
        let mut checked = sample.len();
        for group in self.of_unreached_files(&open) {
            checked += group.len();
            if !self.all_survive(&Vec::from_iter(group.iter().map(|it| it.mutant)))? {
                sample.extend(group);
            }
        }
        let wrong = Mutex::new(Vec::new());
        on_workers(
            self.plan.workers,
            &sample,
            || Ok(()),
            |(), judged| {
                if self.survives_as_edit(judged.mutant, judged.survives())? != judged.survives() {
                    debug!(
                        "the audit disagrees on the mutant {}",
                        self.mutants.list[judged.mutant].id
                    );
                    wrong.lock().unwrap_or_else(PoisonError::into_inner).push(judged.mutant);
                }
                Ok::<_, BuildError>(())
            },
        )?;
        let mut wrong = wrong.into_inner().unwrap_or_else(PoisonError::into_inner);
        wrong.sort_unstable();
        wrong.dedup();
        Ok(Audit { checked, wrong })
    }

    fn sample<'j>(&self, open: &[&'j Judged<'j>]) -> Vec<&'j Judged<'j>> {
        let mut sample = Vec::new();
        for (fate, count) in SAMPLES {
            let alike = || open.iter().copied().filter(|it| it.fate() == fate);
            // A fault is often one file's, so each gets a turn before any gets two.
            let mut files = HashSet::new();
            let (firsts, others): (Vec<_>, Vec<_>) =
                alike().partition(|it| files.insert(self.file_of(it.mutant)));
            let chosen = Vec::from_iter(firsts.into_iter().chain(others).take(count));
            let has_reused = chosen.iter().any(|it| it.is_reused);
            sample.extend(chosen.into_iter().chain(alike().find(|it| it.is_reused && !has_reused)));
        }
        sample
    }

    /// Groups that have one mutant of each file in which no probe was hit.
    fn of_unreached_files<'j>(&self, open: &[&'j Judged<'j>]) -> Vec<Vec<&'j Judged<'j>>> {
        let hit = self.coverage().hit(self.probes());
        let reached = HashSet::<usize>::from_iter(hit.iter().map(|probe| probe.file));
        let (mut groups, mut tries) =
            (vec![Vec::new(); TRIES_PER_UNREACHED_FILE], vec![0; self.mutants.files.len()]);
        for &judged in open.iter().filter(|it| it.survives()) {
            let file = self.file_of(judged.mutant);
            let is_single = self.mutants.list[judged.mutant].changes.len() == 1;
            if let Some(group) =
                groups.get_mut(tries[file]).filter(|_| is_single && !reached.contains(&file))
            {
                group.push(judged);
                tries[file] += 1;
            }
        }
        groups.retain(|group| !group.is_empty());
        groups
    }

    fn file_of(&self, mutant: usize) -> usize {
        self.mutants.changes[self.mutants.list[mutant].changes[0]].file
    }

    /// One run serves for them all, as long as it passes.
    fn all_survive(&self, mutants: &[usize]) -> Result<bool, BuildError> {
        let files = self.mutants.files_with(mutants);
        Ok(self.as_own_edit(&files, None, |trial| trial.fails())?.is_ok_and(|fails| !fails))
    }

    /// A failure that was not expected has to repeat, as any kill does.
    fn survives_as_edit(&self, mutant: usize, is_expected: bool) -> Result<bool, BuildError> {
        if !is_expected {
            return self.all_survive(&[mutant]);
        }
        let result = &self.own_result(mutant, None)?;
        Ok(Judged { mutant, result, is_reused: false }.survives())
    }
}
