//! Where one mutant is judged: behind its switch, or as a plain edit.

use sneakpath_connect::mutant_switch::Tracing;
use sneakpath_engine::Cell;
use sneakpath_process::BuildError;
use tracing::debug;

use super::bench::Bench;
use super::opening::{insist, run_unmutated};
use super::trial::{Finding, Trial};
use super::usual::Times;
use super::{OwnLab, Way};
use crate::harness::{LabError, MutantResult};
use crate::own_tests::Role;
use crate::placer::SourceFile;
use crate::weaving::Uncompiled;

/// What came of an edit that compiles, or the compiler's words.
type Compiled<T> = Result<T, String>;

impl OwnLab<'_> {
    pub(super) fn result(&self, mutant: usize, way: Way) -> Result<MutantResult, BuildError> {
        if self.uncompiled.holds_mutant(self.mutants, mutant) {
            return Ok(MutantResult::NotViable(Uncompiled::REASON.to_owned()));
        }
        let (weave, changes) = (&self.baseline.weave, &self.mutants.list[mutant].changes);
        let is_built_in =
            |sites: &Vec<usize>| sites.iter().any(|it| self.baseline.built_in.contains(it));
        let around = || weave.statements_around(self.mutants, changes);
        match (way, weave.sites_of(changes).filter(|sites| !is_built_in(sites))) {
            (Way::Fast, Some(sites)) => self.switched_result(mutant, &sites),
            (Way::Fast, None) => {
                debug!(
                    "the mutant {} is a plain edit, since no switch serves it",
                    self.mutants.list[mutant].id
                );
                self.edited_result(mutant, around().as_deref(), |trial| trial.cells())
            }
            // The probes are in doubt, unless this way was asked for.
            (Way::Plain, _) => {
                self.own_result(mutant, self.plan.is_isolated.then(around).flatten().as_deref())
            }
        }
    }

    fn switched_result(&self, mutant: usize, sites: &[usize]) -> Result<MutantResult, BuildError> {
        let (baseline, active) = (&self.baseline, &self.mutants.list[mutant].changes);
        let units = baseline.columns.units.iter().enumerate();
        let reaching = units.filter(|&(unit, _)| baseline.reach.by_unit(unit, sites));
        let reaching = Vec::from_iter(reaching.map(|(_, unit)| unit.clone()));
        let mut cells = vec![Cell::NotReached; baseline.columns.len()];
        if !reaching.is_empty() {
            let run = self.with_woven(|bench| {
                let mut trial =
                    Trial { lab: self, bench, times: &baseline.times, active, probes: Some(sites) };
                let can_select = baseline.can_select && !baseline.reach.needs_whole(sites);
                trial.finding(can_select.then_some(&reaching))
            });
            cells = match run {
                // What a test printed has passed for a compiler's words.
                Err(why) if why.is_refusal() => return self.own_result(mutant, None),
                Ok(Finding { cells, is_stalled: true }) => {
                    let is_killed = cells.iter().any(|cell| cell.is_kill());
                    return self.edited_result(mutant, Some(sites), |trial| {
                        if is_killed && trial.fails()? { Ok(cells) } else { trial.cells() }
                    });
                }
                run => run?.cells,
            };
        }
        if self.is_strict && !cells.iter().any(|cell| cell.is_kill()) {
            let files = self.mutants.files_of(mutant);
            if let Err(why) = self.as_own_edit(&files, None, |trial| trial.bench.check())? {
                return Ok(MutantResult::NotViable(why));
            }
        }
        Ok(MutantResult::Row(cells))
    }

    /// In the fastest way that a plain edit can be run.
    fn edited_result(
        &self,
        mutant: usize,
        around: Option<&[usize]>,
        work: impl FnOnce(&mut Trial<'_>) -> Result<Vec<Cell>, BuildError>,
    ) -> Result<MutantResult, BuildError> {
        let files = &self.mutants.files_of(mutant);
        let cells = match self.edited_times.get_or_init(|| self.time_faster_edits()) {
            None => self.as_own_edit(files, around, work)?,
            Some(times) => self.edited.lend(
                || self.unmutated_bench(Role::Edited),
                |bench| self.on_edit(bench, times, files, around, work),
            )?,
        };
        Ok(cells.map_or_else(MutantResult::NotViable, MutantResult::Row))
    }

    /// `None` unless a framework has such a way, and the unmutated code passes in it.
    fn time_faster_edits(&self) -> Option<Times> {
        self.tests.suite.parts().iter().find(|(framework, _)| framework.has_faster_edits())?;
        let attempt = || {
            let mut bench = self.unmutated_bench(Role::Edited)?;
            let sittings = run_unmutated(&mut bench, None, Tracing::Watched)?;
            let times = Times::of(&insist(&bench, sittings)?);
            self.edited.add(bench);
            Ok::<_, LabError>(times)
        };
        attempt()
            .inspect_err(|why| debug!("plain edits take the project's own command: {why}"))
            .ok()
    }

    pub(super) fn own_result(
        &self,
        mutant: usize,
        around: Option<&[usize]>,
    ) -> Result<MutantResult, BuildError> {
        let cells =
            self.as_own_edit(&self.mutants.files_of(mutant), around, |trial| trial.cells())?;
        Ok(cells.map_or_else(MutantResult::NotViable, MutantResult::Row))
    }

    pub(super) fn as_own_edit<T>(
        &self,
        files: &[SourceFile],
        around: Option<&[usize]>,
        work: impl FnOnce(&mut Trial<'_>) -> Result<T, BuildError>,
    ) -> Result<Compiled<T>, BuildError> {
        self.with_own(|bench| self.on_edit(bench, &self.own_times, files, around, work))
    }

    fn on_edit<T>(
        &self,
        bench: &mut Bench,
        times: &Times,
        files: &[SourceFile],
        around: Option<&[usize]>,
        work: impl FnOnce(&mut Trial<'_>) -> Result<T, BuildError>,
    ) -> Result<Compiled<T>, BuildError> {
        let result = (bench.edit(self.mutants, files)).and_then(|()| {
            work(&mut Trial { lab: self, bench, times, active: &[], probes: around })
        });
        match result {
            Err(why) if why.is_refusal() => Ok(Err(bench.as_original(&why.to_string()))),
            result => result.map(Ok),
        }
    }

    pub(super) fn with_own<T>(
        &self,
        work: impl FnOnce(&mut Bench) -> Result<T, BuildError>,
    ) -> Result<T, BuildError> {
        self.own.lend(|| self.unmutated_bench(Role::Own), work)
    }

    pub(super) fn with_woven<T>(
        &self,
        work: impl FnOnce(&mut Bench) -> Result<T, BuildError>,
    ) -> Result<T, BuildError> {
        self.woven.lend(|| self.unmutated_bench(Role::Woven), work)
    }

    fn unmutated_bench(&self, role: Role) -> Result<Bench, BuildError> {
        let mut bench = Bench::new(self.tests, self.mutants, role)?;
        if role == Role::Woven {
            bench.weave(self.mutants, &self.baseline.switched)?;
        }
        bench.build().map(|_| bench)
    }
}
