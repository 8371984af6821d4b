//! One mutant against its tests: where it runs, and what its cells say.

use std::collections::BTreeSet;
use std::sync::{Arc, PoisonError};

use sneakpath_connect::mutant_switch::Orders;
use sneakpath_engine::{Cell, Test};
use tracing::debug;

use super::Build;
use super::Lab;
use super::baseline::Baseline;
use super::worker::{Run, Worker};
use crate::harness::{HarnessError, MutantResult, TestTrace, Verdict, tick_limit};
use crate::weaving::Refusal;

const LONE_BUILDS_KEPT: usize = 64;

/// The tests of one row, and what is known of them.
pub(super) struct Trial<'t> {
    pub mutant: usize,
    pub tests: &'t [&'t Test],
    pub baseline: &'t Baseline,
}

impl Lab<'_> {
    pub(super) fn row(
        &self,
        worker: &mut Worker<'_>,
        trial: &Trial<'_>,
        places: &[usize],
    ) -> Result<MutantResult, HarnessError> {
        let &Trial { mutant, baseline: Baseline { coverage, is_warm, .. }, .. } = trial;
        let (weave, changes) = (&self.shared.weave, &self.mutants.list[mutant].changes);
        let may_reach = |&test: &usize| {
            let reaches = |site| coverage.reaches(test, site);
            changes.iter().any(|&change| weave.site_of(change).is_none_or(reaches))
        };
        let reaching: Vec<_> = places.iter().copied().filter(may_reach).collect();
        let from_load =
            |build| self.cells(&mut Worker::new(self.harness, build)?, trial, &reaching, &[], true);
        let lone;
        let cells = match weave.sites_of(changes) {
            _ if reaching.is_empty() => Vec::new(),
            Some(sites) if *is_warm && sites.iter().all(|site| !coverage.once.contains(site)) => {
                self.cells(worker, trial, &reaching, &sites, false)?
            }
            Some(_) => from_load(&self.shared)?,
            None => {
                lone = match self.lone_build(mutant) {
                    Ok(build) => build,
                    Err(Refusal::Rejected { why, .. }) => {
                        return Ok(MutantResult::NotViable(why.to_string()));
                    }
                    Err(Refusal::Unprepared(why)) => return Err(why.into()),
                };
                let cells = from_load(&lone)?;
                let mut kept = self.lone_builds.lock().unwrap_or_else(PoisonError::into_inner);
                if kept.len() < LONE_BUILDS_KEPT && !self.writes_files {
                    kept.insert(mutant, lone.clone());
                }
                cells
            }
        };
        let has_no_switch = changes.iter().any(|&change| weave.site_of(change).is_none());
        let statements =
            has_no_switch.then(|| weave.statements_around(self.mutants, changes)).flatten();
        let misses = |test| {
            let mut around = statements.iter().flatten();
            statements.is_some() && !around.any(|&probe| coverage.reaches(test, probe))
        };
        let mut cells = reaching.iter().copied().zip(cells).peekable();
        let cell = |&place: &usize| match cells.next_if(|&(test, _)| test == place) {
            Some((_, cell)) if cell != Cell::Passed || !misses(place) => cell,
            _ => Cell::NotReached,
        };
        Ok(MutantResult::Row(places.iter().map(cell).collect()))
    }

    fn lone_build(&self, mutant: usize) -> Result<Arc<Build>, Refusal> {
        let kept = self.lone_builds.lock().unwrap_or_else(PoisonError::into_inner).remove(&mutant);
        let fresh = || {
            debug!(
                "building the mutant {} alone, since no switch serves it",
                self.mutants.list[mutant].id
            );
            Build::woven(
                self.harness,
                self.mutants,
                &self.mutants.files_of(mutant),
                &BTreeSet::new(),
            )
        };
        kept.map_or_else(|| fresh().map(Arc::new), Ok)
    }

    /// With `from_load`, the process has the mutant from its start, and serves no other.
    fn cells(
        &self,
        worker: &mut Worker<'_>,
        trial: &Trial<'_>,
        places: &[usize],
        sites: &[usize],
        from_load: bool,
    ) -> Result<Vec<Cell>, HarnessError> {
        let &Trial { mutant, tests, baseline } = trial;
        let usual = &baseline.coverage.tests;
        let ticks = usual.iter().map(|test| test.ticks);
        let ticks = if baseline.is_warm { ticks.max().unwrap_or(0) } else { ticks.sum() };
        let limit = tick_limit(ticks + baseline.load_ticks);
        let (plain, active) = (Orders::default(), &self.mutants.list[mutant].changes);
        let orders = Orders { limit, active, watched: sites, ..Orders::default() };
        let chosen: Vec<_> = places.iter().map(|&test| tests[test]).collect();

        let is_used = worker.is_running();
        let runs = worker.run(&chosen, &orders, if from_load { &orders } else { &plain })?;
        // A kill counts only if the test passes without the mutant. In a process of the mutant's own,
        // nothing but a failure to run at all is in doubt.
        let doubtful = (0..runs.len()).filter(|&at| {
            let verdict = &runs[at].0;
            verdict.is_failure() && (!from_load || verdict.ends_process())
        });
        if let Some(checked) = doubtful.min_by_key(|&at| usual[places[at]].ticks) {
            let passes = |worker: &mut Worker<'_>| {
                if self.writes_files && self.restore_files()? {
                    worker.stop();
                }
                let orders = Orders { limit, ..Orders::default() };
                let runs = worker.run(&[chosen[checked]], &orders, &plain)?;
                Ok::<_, HarnessError>(runs.iter().all(|run| !run.0.is_failure()))
            };
            if from_load || !passes(worker)? {
                worker.stop();
                self.restore_files()?;
                if is_used {
                    debug!(
                        "replacing a worker's process: an earlier mutant may have left something in it"
                    );
                    return self.cells(worker, trial, places, sites, from_load);
                }
                if !passes(&mut Worker::new(self.harness, &self.shared)?)? {
                    debug!(
                        "the mutant {} has no verdict: a test fails without it too",
                        self.mutants.list[mutant].id
                    );
                    return Ok(vec![Cell::HarnessError; places.len()]);
                }
            }
        }
        Ok(runs
            .into_iter()
            .zip(places)
            .map(|(run, &test)| self.cell(run, &usual[test], sites))
            .collect())
    }

    fn cell(&self, (verdict, trace): Run, usual: &TestTrace, sites: &[usize]) -> Cell {
        match verdict {
            Verdict::Failed { step, cause, .. } => Cell::Killed { step, cause },
            Verdict::Passed => usual.infection(sites, self.probes(), |site| {
                Some(trace.as_ref()?.hits.get(&site).map(|hits| hits.values))
            }),
        }
    }
}
