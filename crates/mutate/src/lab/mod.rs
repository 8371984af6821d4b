//! Runs tests against mutants, on several workers.

mod baseline;
mod build;
mod error;
mod row;
mod worker;

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use sneakpath_connect::mutant_switch::Tracing;
use sneakpath_engine::Cell;
use tracing::debug;

pub use self::baseline::{Baseline, TestTrace};
use self::build::{Build, build_most};
pub use self::error::LabError;
use self::row::Trial;
use self::worker::Worker;
use crate::copy::ProjectCopy;
use crate::harness::{Harness, HarnessError};
use crate::mutants::Mutants;
use crate::placer::Probe;

/// How a [`Lab`] works.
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

/// What came of one mutant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MutantResult {
    /// It does not compile, in these words.
    NotViable(String),
    /// A cell for each test that was asked for.
    Row(Vec<Cell>),
}

/// Takes a mutant, the places of its tests, and what came of them.
pub type Report<'a> = dyn Fn(usize, &[usize], MutantResult) + Sync + 'a;

/// All mutants in one build, ready to have tests run against each.
pub struct Lab<'a, H: Harness> {
    harness: &'a H,
    pub(crate) mutants: &'a Mutants,
    plan: Plan,
    shared: Build<H::Built>,
    /// For a search, which comes back to its mutants.
    lone_builds: Mutex<HashMap<usize, Arc<Build<H::Built>>>>,
}

impl<'a, H: Harness> Lab<'a, H> {
    /// Builds the mutants, and runs the tests on the unmutated code. `list` finds the tests, which
    /// a framework can do only once they are built.
    pub fn open(
        harness: &'a H,
        mutants: &'a Mutants,
        plan: Plan,
        list: impl Fn(&H::Built) -> Result<Vec<H::Test>, HarnessError>,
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
                    debug!(
                        "building the code as it is, to see whether this is mutation's fault: {why}"
                    );
                    let plain = ProjectCopy::of(&mutants.root, &mutants.foreign)
                        .map_err(|error| LabError::Harness(error.into()))
                        .and_then(|copy| check(&harness.build(&copy)?, Tracing::Watched));
                    let why = plain.err().unwrap_or_else(|| LabError::OnlyWithProbes(why.into()));
                    LabError::Opening(why.into())
                })?;
        if tests.is_empty() {
            return Err(LabError::NoTests);
        }
        if baseline.once.is_empty() && baseline.tests.iter().all(|test| test.probes.is_empty()) {
            return Err(LabError::NothingReached);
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

    /// Runs, for each mutant, the tests at the given places, and reports each row as it ends.
    pub fn run(
        &self,
        tests: &[&H::Test],
        baseline: &Baseline,
        wanted: &[(usize, Vec<usize>)],
        report: &Report<'_>,
    ) -> Result<(), HarnessError> {
        debug!("running {} mutants on at most {} workers", wanted.len(), self.plan.workers);
        let next = AtomicUsize::new(0);
        let work = || {
            let mut worker = Worker::new(self.harness, &self.shared.built)?;
            while let Some((mutant, places)) = wanted.get(next.fetch_add(1, Ordering::Relaxed)) {
                let row =
                    self.row(&mut worker, &Trial { mutant: *mutant, tests, baseline }, places);
                // An error leaves no work for the other workers.
                let row = row.inspect_err(|_| next.store(wanted.len(), Ordering::Relaxed))?;
                report(*mutant, places, row);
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
}
