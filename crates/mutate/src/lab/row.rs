//! One mutant against its tests: where it runs, and what its cells say.

use std::collections::BTreeSet;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use sneakpath_connect::mutant_switch::Orders;
use sneakpath_engine::Cell;
use tracing::debug;

use super::baseline::{Baseline, TestTrace};
use super::build::{Build, Refusal, build};
use super::worker::{Run, Worker};
use super::{Lab, MutantResult};
use crate::change::{Change, covers};
use crate::harness::{Harness, HarnessError, Verdict};
use crate::placer::ProbeKind;

/// A test is taken to loop for ever after this many times its usual ticks, and so many more.
const TICK_FACTOR: u64 = 10;
const TICK_MARGIN: u64 = 10_000;
/// The clock is only a backstop, for code that waits instead of looping.
const TIME_FACTOR: u32 = 10;
const TIME_MARGIN: Duration = Duration::from_secs(3);
const LONE_BUILDS_KEPT: usize = 64;

/// The tests of one row, and what is known of them.
pub(super) struct Trial<'t, T> {
    pub mutant: usize,
    pub tests: &'t [&'t T],
    pub baseline: &'t Baseline,
}

impl<H: Harness> Lab<'_, H> {
    pub(super) fn row(
        &self,
        worker: &mut Worker<'_, H>,
        trial: &Trial<'_, H::Test>,
        places: &[usize],
    ) -> Result<MutantResult, HarnessError> {
        let &Trial { mutant, baseline, .. } = trial;
        let reaching: Vec<_> =
            places.iter().copied().filter(|&test| self.reaches(baseline, test, mutant)).collect();
        let changes = &self.mutants.list[mutant].changes;
        let sites: Option<Vec<_>> = changes.iter().map(|&change| self.probe_of(change)).collect();
        // A switch may span more than its change, and then cannot hold a second one.
        let sites = sites.filter(|sites| match sites[..] {
            [one, other] => !self.shared.probes[one].overlaps(&self.shared.probes[other]),
            _ => true,
        });
        let cells = match sites {
            _ if reaching.is_empty() => Vec::new(),
            Some(sites)
                if baseline.is_warm && sites.iter().all(|site| !baseline.once.contains(site)) =>
            {
                self.cells(worker, trial, &reaching, &sites, false)?
            }
            Some(_) => self.cells(
                &mut Worker::new(self.harness, &self.shared.built)?,
                trial,
                &reaching,
                &[],
                true,
            )?,
            None => match self.lone_build(mutant) {
                Ok(build) => {
                    let cells = self.cells(
                        &mut Worker::new(self.harness, &build.built)?,
                        trial,
                        &reaching,
                        &[],
                        true,
                    )?;
                    let mut kept = self.lone_builds.lock().unwrap_or_else(PoisonError::into_inner);
                    if kept.len() < LONE_BUILDS_KEPT {
                        kept.insert(mutant, build);
                    }
                    cells
                }
                Err(Refusal::Rejected { why, .. }) => {
                    return Ok(MutantResult::NotViable(why.to_string()));
                }
                Err(Refusal::Unprepared(why)) => return Err(why.into()),
            },
        };
        let statements = self.statements_around(changes);
        let misses = |test| {
            let mut around = statements.iter().flatten();
            statements.is_some() && !around.any(|&probe| baseline.reaches(test, probe))
        };
        let mut cells = reaching.into_iter().zip(cells).peekable();
        let cell = |&place: &usize| match cells.next_if(|&(test, _)| test == place) {
            Some((_, cell)) if cell != Cell::Passed || !misses(place) => cell,
            _ => Cell::NotReached,
        };
        Ok(MutantResult::Row(places.iter().map(cell).collect()))
    }

    /// Whether a test may run what a mutant changes.
    fn reaches(&self, baseline: &Baseline, test: usize, mutant: usize) -> bool {
        let reaches = |probe| baseline.reaches(test, probe);
        self.mutants.list[mutant]
            .changes
            .iter()
            .any(|&change| self.probe_of(change).is_none_or(reaches))
    }

    /// The site of a change. One that has no switch may be a constant, which acts where no probe is.
    fn probe_of(&self, change: usize) -> Option<usize> {
        self.shared.sites.get(&change).copied()
    }

    /// The probes of the innermost statements that hold these changes. They tell whether a test
    /// reached one that has no switch; every test is run on it all the same.
    fn statements_around(&self, changes: &[usize]) -> Option<Vec<usize>> {
        let around = |&change: &usize| {
            let Change { file, range, .. } = &self.mutants.changes[change];
            let holders = self.shared.probes.iter().enumerate().filter(|(_, probe)| {
                probe.kind == ProbeKind::Statement
                    && probe.file == *file
                    && covers(&probe.range, range)
            });
            holders.min_by_key(|(_, probe)| probe.range.len()).map(|(number, _)| number)
        };
        let has_no_switch = changes.iter().any(|&change| self.probe_of(change).is_none());
        has_no_switch.then(|| changes.iter().map(around).collect()).flatten()
    }

    fn lone_build(&self, mutant: usize) -> Result<Arc<Build<H::Built>>, Refusal> {
        let kept = self.lone_builds.lock().unwrap_or_else(PoisonError::into_inner).remove(&mutant);
        let fresh = || {
            debug!(
                "building the mutant {} alone, since no switch serves it",
                self.mutants.list[mutant].id
            );
            build(self.harness, self.mutants, &self.mutants.files_of(mutant), &BTreeSet::new())
        };
        kept.map_or_else(|| fresh().map(Arc::new), Ok)
    }

    /// With `from_load`, the process has the mutant from its start, and serves no other.
    fn cells(
        &self,
        worker: &mut Worker<'_, H>,
        trial: &Trial<'_, H::Test>,
        places: &[usize],
        sites: &[usize],
        from_load: bool,
    ) -> Result<Vec<Cell>, HarnessError> {
        let &Trial { mutant, tests, baseline } = trial;
        let ticks = baseline.tests.iter().map(|test| test.ticks);
        let ticks = if baseline.is_warm { ticks.max().unwrap_or(0) } else { ticks.sum() };
        let limit = TICK_FACTOR * (ticks + baseline.load_ticks) + TICK_MARGIN;
        let slowest =
            places.iter().map(|&test| baseline.tests[test].time).max().unwrap_or_default();
        let patience = slowest * TIME_FACTOR + TIME_MARGIN;
        let (plain, active) = (Orders::default(), &self.mutants.list[mutant].changes);
        let orders = Orders { limit, active, watched: sites, ..Orders::default() };
        let chosen: Vec<_> = places.iter().map(|&test| tests[test]).collect();

        let is_used = worker.is_running() && !baseline.is_stateful;
        if baseline.is_stateful {
            worker.renew();
        }
        let runs =
            worker.run(&chosen, &orders, if from_load { &orders } else { &plain }, patience)?;
        // A kill counts only if the test passes without the mutant. In a process of the mutant's own,
        // nothing but a failure to run at all is in doubt.
        let mut doubtful = (0..runs.len()).filter(|&at| {
            let verdict = &runs[at].0;
            matches!(verdict, Verdict::Failed { .. }) && (!from_load || verdict.ends_process())
        });
        // Where tests leave state behind, one may need those before it.
        let checked = match baseline.is_stateful {
            true => doubtful.next().map(|first| 0..=first),
            false => doubtful.min_by_key(|&at| baseline.tests[places[at]].ticks).map(|at| at..=at),
        };
        if let Some(checked) = checked.map(|range| &chosen[range]) {
            let passes = |worker: &mut Worker<'_, H>| {
                if baseline.is_stateful {
                    worker.renew();
                }
                let orders = Orders { limit, ..Orders::default() };
                let runs = worker.run(checked, &orders, &plain, patience)?;
                Ok::<_, HarnessError>(runs.iter().all(|run| matches!(run.0, Verdict::Passed)))
            };
            if from_load || !passes(worker)? {
                worker.stop();
                if is_used {
                    debug!(
                        "replacing a worker's process: an earlier mutant may have left something in it"
                    );
                    return self.cells(worker, trial, places, sites, from_load);
                }
                if !passes(&mut Worker::new(self.harness, &self.shared.built)?)? {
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
            .map(|(run, &test)| self.cell(run, &baseline.tests[test], sites))
            .collect())
    }

    fn cell(&self, (verdict, trace): Run, usual: &TestTrace, sites: &[usize]) -> Cell {
        if let Verdict::Failed { step, cause, .. } = verdict {
            return Cell::Killed { step, cause };
        }
        // Until a value at its site differs, a mutant does exactly as the original does.
        let differs = |&site: &usize| {
            let tracks =
                self.shared.probes[site].kind == ProbeKind::Site { tracks_infection: true };
            let seen = trace.as_ref()?.hits.get(&site).copied();
            if !usual.hits(site) {
                Some(seen.is_some())
            } else {
                tracks.then_some(seen? != usual.values_at(site)?)
            }
        };
        let verdicts: Vec<_> = sites.iter().map(differs).collect();
        if verdicts.contains(&Some(true)) {
            Cell::Unseen
        } else if verdicts.is_empty() || verdicts.contains(&None) {
            Cell::Passed
        } else {
            Cell::Uninfected
        }
    }
}
