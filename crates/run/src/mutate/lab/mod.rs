//! Runs tests against mutants, on several workers.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use sneakpath_engine::Cell;

use super::baseline::{self, Baseline};
use super::bench::{Bench, Run};
use super::build::{Build, build, build_most};
use super::copy::ProjectCopy;
use super::error::LabError;
use super::harness::{Harness, Verdict};
use super::loom::{Probe, ProbeKind};
use super::mutants::Mutants;
use crate::control::{Orders, Tracing};
use crate::quote::abridged;

/// A test is taken to loop for ever after this many times its usual ticks, and so many more.
const TICK_FACTOR: u64 = 10;
const TICK_MARGIN: u64 = 10_000;
/// The clock is only a backstop, for code that waits instead of looping.
const TIME_FACTOR: u32 = 10;
const TIME_MARGIN: Duration = Duration::from_secs(3);
const LONE_BUILDS_KEPT: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub workers: usize,
    /// Builds each mutant by itself, which is slow and the measure of all else.
    pub is_isolated: bool,
    /// Whether the baseline keeps the tests' calls into the mutated code.
    pub records_calls: bool,
}

impl Plan {
    fn tracing(self) -> Tracing {
        if self.records_calls { Tracing::Calls } else { Tracing::All }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It does not compile, in these words.
    NotViable(String),
    /// A cell for each test that was asked for.
    Row(Vec<Cell>),
}

/// Takes a mutant, the places of its tests, and what came of them.
pub type Report<'a> = dyn Fn(usize, &[usize], Outcome) -> Result<(), String> + Sync + 'a;

pub struct Lab<'a, H: Harness> {
    harness: &'a H,
    pub(super) mutants: &'a Mutants,
    plan: Plan,
    shared: Build<H::Built>,
    /// For a search, which comes back to its mutants.
    lone_builds: Mutex<HashMap<usize, Arc<Build<H::Built>>>>,
}

/// The tests of one row, and what is known of them.
struct Trial<'t, T> {
    mutant: usize,
    tests: &'t [&'t T],
    baseline: &'t Baseline,
}

impl<'a, H: Harness> Lab<'a, H> {
    /// Builds the mutants, and runs the tests on the unmutated code. `list` finds the tests, which
    /// a framework can do only once they are built.
    pub fn open(
        harness: &'a H,
        mutants: &'a Mutants,
        plan: Plan,
        list: impl Fn(&H::Built) -> Result<Vec<H::Test>, String>,
    ) -> Result<(Self, Vec<H::Test>, Baseline), LabError> {
        let check = |built: &H::Built, tracing| {
            let tests = list(built)?;
            let baseline = baseline::measure(harness, built, &Vec::from_iter(&tests), tracing)?;
            Ok::<_, LabError>((tests, baseline))
        };
        let changes = mutants.list.iter().flat_map(|mutant| &mutant.changes);
        let switched = changes.copied().filter(|_| !plan.is_isolated).collect();
        let (shared, (tests, baseline)) =
            build_most(harness, mutants, switched, |build| check(&build.built, plan.tracing()))
                .map_err(|why| {
                    // On the user's own text, the lines in a message are right.
                    let plain = ProjectCopy::of(&mutants.root)
                        .map_err(LabError::Harness)
                        .and_then(|copy| check(&harness.build(&copy)?, Tracing::Watched));
                    let doubt = "it fails only with the probes that mutation adds, or is flaky";
                    let woven = || why.reworded(|why| format!("{doubt}: {why}"));
                    plain.err().unwrap_or_else(woven).reworded(abridged)
                })?;
        if tests.is_empty() {
            return Err(LabError::Harness("there are no tests to run".to_owned()));
        }
        if baseline.once.is_empty() && baseline.tests.iter().all(|test| test.probes.is_empty()) {
            let why = "no test reaches the mutated files; do the tests use another copy of them?";
            return Err(LabError::Harness(why.to_owned()));
        }
        Ok((
            Self { harness, mutants, plan, shared, lone_builds: Mutex::default() },
            tests,
            baseline,
        ))
    }

    /// What the numbers in a [`Baseline`] stand for.
    pub fn probes(&self) -> &[Probe] {
        &self.shared.probes
    }

    /// For further tests.
    pub fn baseline(&self, tests: &[&H::Test]) -> Result<Baseline, LabError> {
        baseline::measure(self.harness, &self.shared.built, tests, self.plan.tracing())
    }

    /// Whether a test may run what a mutant changes.
    pub fn reaches(&self, baseline: &Baseline, test: usize, mutant: usize) -> bool {
        let reaches =
            |probe: usize| baseline.once.contains(&probe) || baseline.tests[test].hits(probe);
        self.mutants.list[mutant]
            .changes
            .iter()
            .any(|&change| self.probe_of(change).is_none_or(reaches))
    }

    /// The site of a change. One that has no switch may be a constant, which acts where no probe is.
    fn probe_of(&self, change: usize) -> Option<usize> {
        self.shared.sites.get(&change).copied()
    }

    /// Runs, for each mutant, the tests at the given places, and reports each row as it ends.
    /// An error from `report` ends the run.
    pub fn run(
        &self,
        tests: &[&H::Test],
        baseline: &Baseline,
        wanted: &[(usize, Vec<usize>)],
        report: &Report<'_>,
    ) -> Result<(), String> {
        let next = AtomicUsize::new(0);
        let work = || {
            let mut bench = Bench::new(self.harness, &self.shared.built)?;
            while let Some((mutant, places)) = wanted.get(next.fetch_add(1, Ordering::Relaxed)) {
                let outcome =
                    self.row(&mut bench, &Trial { mutant: *mutant, tests, baseline }, places);
                outcome
                    .and_then(|outcome| report(*mutant, places, outcome))
                    .inspect_err(|_| next.store(wanted.len(), Ordering::Relaxed))?;
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let helpers: Vec<_> =
                (1..self.plan.workers.min(wanted.len())).map(|_| scope.spawn(work)).collect();
            let own = work();
            helpers
                .into_iter()
                .try_for_each(|helper| {
                    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .and(own)
        })
    }

    fn row(
        &self,
        bench: &mut Bench<'_, H>,
        trial: &Trial<'_, H::Test>,
        places: &[usize],
    ) -> Result<Outcome, String> {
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
                self.cells(bench, trial, &reaching, &sites, false)?
            }
            Some(_) => self.cells(
                &mut Bench::new(self.harness, &self.shared.built)?,
                trial,
                &reaching,
                &[],
                true,
            )?,
            None => match self.lone_build(mutant) {
                Ok(build) => {
                    let cells = self.cells(
                        &mut Bench::new(self.harness, &build.built)?,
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
                Err(why) => return Ok(Outcome::NotViable(why)),
            },
        };
        let mut cells = reaching.iter().zip(cells).peekable();
        let cell = |place| {
            cells.next_if(|&(test, _)| test == place).map_or(Cell::NotReached, |(_, cell)| cell)
        };
        Ok(Outcome::Row(places.iter().map(cell).collect()))
    }

    fn lone_build(&self, mutant: usize) -> Result<Arc<Build<H::Built>>, String> {
        let kept = self.lone_builds.lock().unwrap_or_else(PoisonError::into_inner).remove(&mutant);
        let fresh =
            || build(self.harness, self.mutants, &self.mutants.files_of(mutant), &BTreeSet::new());
        kept.map_or_else(|| fresh().map(Arc::new).map_err(|refusal| refusal.why.to_string()), Ok)
    }

    /// With `from_load`, the process has the mutant from its start, and serves no other.
    fn cells(
        &self,
        bench: &mut Bench<'_, H>,
        trial: &Trial<'_, H::Test>,
        places: &[usize],
        sites: &[usize],
        from_load: bool,
    ) -> Result<Vec<Cell>, String> {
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

        let is_used = bench.is_running();
        let runs =
            bench.run(&chosen, &orders, if from_load { &orders } else { &plain }, patience)?;
        let failures = runs
            .iter()
            .zip(places)
            .filter(|((verdict, _), _)| matches!(verdict, Verdict::Failed { .. }));
        // A kill counts only if the test passes without the mutant. In a process of the mutant's own,
        // nothing but a failure to run at all is in doubt.
        let doubtful = failures.filter(|((verdict, _), _)| !from_load || verdict.ends_process());
        if let Some((_, &test)) = doubtful.min_by_key(|&(_, &test)| baseline.tests[test].ticks) {
            let passes = |bench: &mut Bench<'_, H>| {
                let runs = bench.run(
                    &[tests[test]],
                    &Orders { limit, ..Orders::default() },
                    &plain,
                    patience,
                )?;
                Ok::<_, String>(matches!(runs[0].0, Verdict::Passed))
            };
            if from_load || !passes(bench)? {
                bench.stop();
                if is_used {
                    // An earlier mutant may have left something behind.
                    return self.cells(bench, trial, places, sites, from_load);
                }
                if !passes(&mut Bench::new(self.harness, &self.shared.built)?)? {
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

    fn cell(&self, (verdict, trace): Run, usual: &baseline::TestTrace, sites: &[usize]) -> Cell {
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
