//! Runs the user's own tests against mutants. Each worker has copies of the project to itself.

mod audit;
mod bench;
mod columns;
mod opening;
mod pool;
mod row;
mod trial;
mod usual;

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, RwLock};
use std::thread;

use sneakpath_connect::mutant_switch::Tracing;
use sneakpath_engine::Cell;
use sneakpath_process::BuildError;
use tracing::debug;

pub use self::audit::{Audit, Judged};
use self::bench::{Bench, Sitting};
use self::columns::Columns;
use self::opening::{Baseline, Judge, run_unmutated};
use self::pool::Pool;
use self::usual::Times;
use super::{OwnTests, Role};
use crate::harness::{
    Coverage, HarnessError, Keep, LabError, MutantResult, Plan, Wanted, on_workers,
};
use crate::mutants::Mutants;
use crate::placer::{Probe, SourceFile};
use crate::weaving::Uncompiled;

/// How a mutant is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// Behind a switch if it has one, by the units that reach it.
    Fast,
    /// As a plain edit, by the project's own command.
    Plain,
}

/// The user's tests, which pass, ready to be run against each mutant.
pub struct OwnLab<'a> {
    tests: &'a OwnTests,
    mutants: &'a Mutants,
    plan: Plan,
    /// How many workers share a core.
    crowding: u32,
    baseline: Baseline,
    uncompiled: Uncompiled,
    /// Why the fast way cannot be taken.
    obstacle: Option<String>,
    is_strict: bool,
    woven: Pool,
    own: Pool,
    own_times: Times,
    edited: Pool,
    /// `None` inside if a framework's faster way for plain edits does not pass.
    edited_times: OnceLock<Option<Times>>,
    /// A run that must not meet another takes it for itself.
    machine: RwLock<()>,
    /// The tests that have failed by chance.
    suspects: Mutex<BTreeSet<usize>>,
}

impl<'a> OwnLab<'a> {
    /// Runs the tests on the unmutated code, with and without probes.
    pub fn open(tests: &'a OwnTests, mutants: &'a Mutants, plan: Plan) -> Result<Self, LabError> {
        let mut judge = Judge::open(tests, mutants).map_err(|why| LabError::Opening(why.into()))?;
        let (baseline, bench, obstacle) = match Bench::new(tests, mutants, Role::Woven) {
            Ok(mut bench) => match agreed_baseline(&mut bench, mutants, &judge, plan) {
                Ok(baseline) => (baseline, Some(bench), None),
                Err(why) => {
                    judge.insist_on_steady()?;
                    (
                        Baseline::for_coverage(Some(&mut bench), mutants, &judge, plan),
                        None,
                        Some(why),
                    )
                }
            },
            Err(why) => {
                (Baseline::for_coverage(None, mutants, &judge, plan), None, Some(why.to_string()))
            }
        };
        let hit = baseline.reach.coverage.hit(&baseline.weave.probes);
        // Where no probe is hit, the command may compile nothing at all.
        let uncompiled = match hit.is_empty() {
            true => Uncompiled::default(),
            false => Uncompiled::find(mutants, &hit, |files| {
                passes_with(&mut judge.bench, mutants, files)
            }),
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut lab = Self {
            tests,
            mutants,
            plan,
            crowding: plan.workers.div_ceil(cores) as u32,
            baseline,
            uncompiled,
            obstacle,
            is_strict: judge.bench.is_strict(),
            woven: Pool::default(),
            own: Pool::default(),
            own_times: Times::of(&judge.sittings),
            edited: Pool::default(),
            edited_times: OnceLock::new(),
            machine: RwLock::default(),
            suspects: Mutex::default(),
        };
        lab.own.add(judge.bench);
        bench.into_iter().for_each(|bench| lab.woven.add(bench));
        if plan.workers > 1 && !lab.pass_side_by_side()? {
            debug!("the tests fail when two copies run them at once, so they get one worker");
            (lab.plan.workers, lab.crowding) = (1, 1);
        }
        Ok(lab)
    }

    /// Tests may share what no copy holds, such as a port or a database.
    fn pass_side_by_side(&self) -> Result<bool, BuildError> {
        let with_bench =
            |work: &mut dyn FnMut(&mut Bench) -> Result<bool, BuildError>| match self.way() {
                Way::Fast => self.with_woven(work),
                Way::Plain => self.with_own(|bench| {
                    bench.edit(self.mutants, &self.mutants.files)?;
                    work(bench)
                }),
            };
        let passes = |bench: &mut Bench| {
            let sittings = run_unmutated(bench, None, Tracing::Watched)?;
            Ok::<_, BuildError>(sittings.iter().all(|sitting| sitting.failure().is_none()))
        };
        with_bench(&mut |one| {
            with_bench(&mut |other| {
                thread::scope(|scope| {
                    let beside = scope.spawn(|| passes(one));
                    let own = passes(other)?;
                    Ok(beside.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?
                        && own)
                })
            })
        })
    }

    /// The fastest that gives right verdicts, as far as the unmutated code tells.
    pub fn way(&self) -> Way {
        if self.plan.is_isolated || self.obstacle.is_some() { Way::Plain } else { Way::Fast }
    }

    /// Why mutants cannot stand behind switches here.
    pub fn obstacle(&self) -> Option<&str> {
        self.obstacle.as_deref()
    }

    /// In the order of a row's cells. Where a suite has several projects, a name starts with its own.
    pub fn names(&self) -> Vec<String> {
        let parts = self.tests.suite.parts();
        let name = |(part, name): &(usize, String)| {
            let folder =
                parts.get(*part).and_then(|it| it.1.strip_prefix(&self.mutants.original.root).ok());
            match folder.filter(|folder| parts.len() > 1 && !folder.as_os_str().is_empty()) {
                Some(folder) => format!("{}: {name}", folder.display()),
                None => name.clone(),
            }
        };
        self.baseline.columns.names().map(name).collect()
    }

    pub fn coverage(&self) -> &Coverage {
        &self.baseline.reach.coverage
    }

    /// What the numbers in the [`Coverage`] stand for.
    pub fn probes(&self) -> &[Probe] {
        &self.baseline.weave.probes
    }

    pub fn uncompiled(&self) -> &Uncompiled {
        &self.uncompiled
    }

    /// Whether any probe was hit.
    pub fn reaches_code(&self) -> bool {
        !self.coverage().hit(self.probes()).is_empty()
    }

    /// The tests that have failed on some mutant and then passed, by their places.
    pub fn flaky_tests(&self) -> BTreeSet<usize> {
        self.suspects().clone()
    }

    fn suspects(&self) -> MutexGuard<'_, BTreeSet<usize>> {
        self.suspects.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Judges each mutant, and gives its cells at the wanted places as soon as they are known.
    pub fn run(&self, way: Way, wanted: &Wanted, keep: &Keep<'_>) -> Result<(), HarnessError> {
        debug!("running {} mutants on at most {} workers", wanted.len(), self.plan.workers);
        on_workers(
            self.plan.workers,
            wanted,
            || Ok(()),
            |(), (mutant, places)| {
                let result = match self.result(*mutant, way)? {
                    MutantResult::Row(cells) => MutantResult::Row(
                        places.iter().map(|&place| cells[place]).collect::<Vec<Cell>>(),
                    ),
                    refusal => refusal,
                };
                keep(*mutant, places, result);
                Ok(())
            },
        )
    }
}

/// The error says why probes cannot serve here.
fn agreed_baseline(
    bench: &mut Bench,
    mutants: &Mutants,
    judge: &Judge,
    plan: Plan,
) -> Result<Baseline, String> {
    let baseline = Baseline::measure(bench, mutants, plan).map_err(|why| match why {
        LabError::FailingCommand { test: Some(test), .. } => {
            format!("the test `{test}` fails with the probes that mutation adds")
        }
        other => {
            debug!("the woven copy is of no use: {other}");
            "the tests do not run with the probes that mutation adds".to_owned()
        }
    })?;
    let (own, woven) = (Columns::of(&judge.sittings).len(), baseline.columns.len());
    if woven < own {
        return Err(format!("with the probes that mutation adds, only {woven} of {own} tests run"));
    }
    Ok(baseline)
}

/// The error is all that the command says.
fn passes_with(bench: &mut Bench, mutants: &Mutants, files: &[SourceFile]) -> Result<(), String> {
    let run =
        bench.edit(mutants, files).and_then(|()| run_unmutated(bench, None, Tracing::Watched));
    let sittings = run.map_err(|why| why.to_string())?;
    let failed = sittings.iter().filter(|sitting| sitting.failure().is_some());
    let accounts = Vec::from_iter(failed.map(|Sitting { report, .. }| report.account.as_str()));
    if accounts.is_empty() { Ok(()) } else { Err(accounts.join("\n")) }
}
