//! The verdicts of the user's own tests: found the fast way, audited, and found again where wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use sneakpath_connect::Settings;
use sneakpath_engine::{Cell, Progress};
use sneakpath_model::counted;
use sneakpath_mutate::own_tests::{Judged, Way};
use sneakpath_mutate::{Keep, LabError, MutantResult, OwnLab, OwnSuite, OwnTests, Plan, Wanted};

use super::Mutation;
use super::cell_cache::{Batch, CellCache};
use super::lineage::Lineage;
use crate::error::{Error, Result};

/// How a suite's verdicts were checked against its own command.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Audited {
    /// The mutants that were applied as plain edits for that. It depends on what is reused.
    #[serde(skip)]
    pub checked: usize,
    /// Why some or all mutants took the slow way.
    pub fallback: Option<String>,
    /// The tests that failed on some mutant and then passed.
    pub flaky_tests: Vec<String>,
}

impl Mutation {
    pub(super) fn own_tests(&self, suite: &OwnSuite, usual: Settings) -> OwnTests {
        OwnTests { suite: suite.clone(), settings: self.settings(usual) }
    }

    /// Runs the tests with no mutant.
    pub(super) fn own_lab<'a>(
        &'a self,
        tests: &'a OwnTests,
        records_calls: bool,
    ) -> std::result::Result<OwnLab<'a>, LabError> {
        OwnLab::open(tests, &self.mutants, Plan { records_calls, ..self.plan(false) })
    }
}

pub(super) struct OwnRows<'a> {
    mutation: &'a Mutation,
    cell_cache: &'a CellCache<'a>,
    lab: &'a OwnLab<'a>,
    /// From [`CellCache::context`].
    context: String,
    lineage: Option<Lineage>,
    progress: &'a dyn Progress,
}

/// By the mutant.
type Results = BTreeMap<usize, MutantResult>;

#[derive(Default)]
struct Rows {
    results: Results,
    /// Those that no earlier run has given.
    new: BTreeSet<usize>,
}

impl Rows {
    fn judged(&self) -> Vec<Judged<'_>> {
        let judged =
            |(&mutant, result)| Judged { mutant, result, is_reused: !self.new.contains(&mutant) };
        self.results.iter().map(judged).collect()
    }

    fn killers(&self, mutant: usize) -> Vec<usize> {
        let Some(MutantResult::Row(cells)) = self.results.get(&mutant) else { return Vec::new() };
        (0..cells.len()).filter(|&test| cells[test].is_kill()).collect()
    }
}

impl<'a> OwnRows<'a> {
    pub fn new(
        mutation: &'a Mutation,
        cell_cache: &'a CellCache<'a>,
        (tests, lab): (&OwnTests, &'a OwnLab<'a>),
        lineage: Option<Lineage>,
    ) -> Self {
        let context = cell_cache.context(&tests.suite, &tests.settings);
        Self { mutation, cell_cache, lab, context, lineage, progress: mutation.progress }
    }

    /// `None` if the tests run none of the code: they hit no probe, and kill no mutant. A shard gives
    /// no audit, since the merge sees all rows.
    pub fn judge(&self, mutants: &[usize]) -> Result<Option<(Results, Audited)>> {
        let (lab, reused_before) = (self.lab, self.cell_cache.reused_cells());
        let (mut rows, mut audited, way) = (Rows::default(), Audited::default(), lab.way());
        if let Some(why) = lab.obstacle() {
            self.fall_back(&mut audited, why, "every mutant");
        }
        self.settle(&mut rows, mutants, way, false)?;
        if self.cell_cache.is_shard() {
            return Ok(Some((rows.results, audited)));
        }

        let mut wrong = self.audit(&rows, way, &mut audited)?;
        let is_stale = wrong.iter().any(|mutant| !rows.new.contains(mutant))
            && !self.has_fallen_back_before(&wrong);
        if is_stale {
            self.progress.warn(
                "a result of an earlier run no longer holds, so all mutants run again. \
                 The tests depend on something outside the project, which has changed",
            );
            self.cell_cache.set_reused_cells(reused_before);
            self.settle(&mut rows, mutants, way, true)?;
            wrong = self.audit(&rows, way, &mut audited)?;
        }
        if way == Way::Fast && !wrong.is_empty() {
            let again = self.in_doubt(&rows, &wrong, &mut audited);
            self.settle(&mut rows, &again, Way::Plain, is_stale)?;
        }
        if !lab.reaches_code() && mutants.iter().all(|&mutant| rows.killers(mutant).is_empty()) {
            return Ok(None);
        }
        audited.flaky_tests = self.flaky_tests();
        Ok(Some((rows.results, audited)))
    }

    /// The mutants whose verdict is that of one on which the audit disagrees.
    fn in_doubt(&self, rows: &Rows, wrong: &[usize], audited: &mut Audited) -> Vec<usize> {
        let doubted = BTreeSet::from_iter(wrong.iter().map(|it| rows.results[it].survives()));
        let why = format!(
            "the project's own command disagrees with the fast way on the mutant {}",
            self.mutation.mutants.list[wrong[0]].id
        );
        let whom = match (doubted.contains(&true), doubted.contains(&false)) {
            (true, true) => "every mutant",
            (true, false) => "every survivor",
            (false, _) => "every killed mutant",
        };
        self.fall_back(audited, &why, whom);
        let again = rows.results.iter().filter(|(_, result)| doubted.contains(&result.survives()));
        again.map(|(&mutant, _)| mutant).collect()
    }

    fn flaky_tests(&self) -> Vec<String> {
        let names = self.lab.flaky_tests().into_iter().map(|test| self.lab.names()[test].clone());
        let names = Vec::from_iter(names);
        if let Some(first) = names.first() {
            self.progress.warn(&format!(
                "{} failed on a mutant and then passed, such as `{first}`; \
                 only failures that kept repeating count as kills",
                counted(names.len(), "test")
            ));
        }
        names
    }

    fn audit(&self, rows: &Rows, way: Way, audited: &mut Audited) -> Result<Vec<usize>> {
        self.progress.begin("checking a sample as plain edits", None);
        let audit =
            self.lab.audit(way, &rows.judged()).map_err(|why| Error::Harness(why.to_string()))?;
        audited.checked = audit.checked;
        Ok(audit.wrong)
    }

    /// Then the stored rows are not stale, but wrong in the same way as they were.
    fn has_fallen_back_before(&self, wrong: &[usize]) -> bool {
        let (context, ids) = (&self.context_of(Way::Plain), self.lab.names());
        let is_known = |&mutant: &usize| {
            self.cell_cache.knows(context, ids, &self.mutation.mutants.list[mutant].id)
        };
        self.lab.way() == Way::Fast && wrong.iter().all(is_known)
    }

    fn fall_back(&self, audited: &mut Audited, why: &str, whom: &str) {
        let told = format!("{why}, so {whom} is run as a plain edit, which is slower");
        self.progress.warn(&told);
        audited.fallback = Some(told);
    }

    /// A test may have killed before it came into doubt, so such mutants run once more.
    fn settle(&self, rows: &mut Rows, mutants: &[usize], way: Way, is_fresh: bool) -> Result<()> {
        self.fill(rows, mutants, way, is_fresh)?;
        let doubted = self.lab.doubted_tests();
        let is_doubtful = |&mutant: &usize| {
            let killers = rows.killers(mutant);
            !killers.is_empty() && killers.iter().all(|test| doubted.contains(test))
        };
        let doubtful = Vec::from_iter(mutants.iter().copied().filter(is_doubtful));
        if doubtful.is_empty() { Ok(()) } else { self.fill(rows, &doubtful, way, true) }
    }

    fn context_of(&self, way: Way) -> String {
        format!("{} {way:?} {}", self.context, self.mutation.request.stops_at_kill)
    }

    fn fill(&self, rows: &mut Rows, mutants: &[usize], way: Way, is_fresh: bool) -> Result<()> {
        // The record's ids hold the suite's name, which may be an absolute path.
        let ids = self.lab.names().to_vec();
        let count = ids.len();
        for &mutant in mutants {
            rows.results.insert(mutant, MutantResult::Row(vec![Cell::NotRun; count]));
        }
        let rows = Mutex::new(rows);
        let rows = || rows.lock().unwrap_or_else(PoisonError::into_inner);
        let run = &|wanted: &Wanted, keep: &Keep<'_>| {
            rows().new.extend(wanted.iter().map(|(mutant, _)| mutant));
            self.lab.run(way, wanted, keep)
        };
        let keep = &|mutant: usize, places: &[usize], result: MutantResult| {
            let mut rows = rows();
            match (rows.results.get_mut(&mutant), result) {
                (Some(MutantResult::Row(row)), MutantResult::Row(cells)) => {
                    places.iter().zip(cells).for_each(|(&place, cell)| row[place] = cell);
                }
                (_, result) => drop(rows.results.insert(mutant, result)),
            }
        };
        let (context, stops_at_kill) = (&self.context_of(way), self.mutation.request.stops_at_kill);
        let lab = self.lab;
        let is_steady: &(dyn Fn(usize) -> bool + Sync) = &|mutant| lab.is_steady(mutant);
        let lineage = self.lineage.as_ref().filter(|_| way == Way::Fast).zip(Some(is_steady));
        let batch = Batch { context, ids, is_fresh, stops_at_kill, lineage, run };
        let wanted = mutants.iter().map(|&mutant| (mutant, Vec::from_iter(0..count)));
        self.cell_cache.run(
            self.mutation,
            &batch,
            wanted,
            (self.progress, "running the mutants"),
            keep,
        )
    }
}
