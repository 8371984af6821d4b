//! Runs a model's tests against mutants, on several workers.

mod baseline;
mod model_tests;
mod row;
mod worker;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use sneakpath_connect::mutant_switch::Tracing;
use sneakpath_engine::Test;
use tracing::debug;

pub use self::baseline::Baseline;
pub use self::model_tests::ModelTests;
use self::row::Trial;
use self::worker::Worker;
use crate::copy::Snapshot;
use crate::harness::{HarnessError, Keep, LabError, MutantResult, Plan, Wanted, on_workers};
use crate::mutants::Mutants;
use crate::placer::Probe;
use crate::weaving::{Uncompiled, with_most_switches};

type Build = crate::weaving::Build<sneakpath_connect::Program>;

/// All mutants in one build, ready to have tests run against each.
pub struct Lab<'a> {
    harness: &'a ModelTests<'a>,
    pub(crate) mutants: &'a Mutants,
    plan: Plan,
    shared: Build,
    /// What each mutant is to find in the copy.
    files: Mutex<Snapshot>,
    /// Whether the unmutated code writes there. If not, they are only put back when a test fails
    /// with no mutant, since looking takes longer than most mutants do.
    writes_files: bool,
    uncompiled: Uncompiled,
    /// For a search, which comes back to its mutants.
    lone_builds: Mutex<HashMap<usize, Arc<Build>>>,
}

impl<'a> Lab<'a> {
    /// Builds the mutants, and runs the tests on the unmutated code.
    pub fn open(
        harness: &'a ModelTests<'a>,
        mutants: &'a Mutants,
        mut plan: Plan,
        tests: &[Test],
    ) -> Result<(Self, Baseline), LabError> {
        if tests.is_empty() {
            return Err(LabError::NoTests);
        }
        let tests = &Vec::from_iter(tests);
        let changes = mutants.list.iter().flat_map(|mutant| &mutant.changes);
        let switched = changes.copied().filter(|_| !plan.is_isolated).collect();
        let opened = with_most_switches(mutants, switched, |switched| {
            let build = Build::woven(harness, mutants, &mutants.files, switched)?;
            let mut files = Snapshot::of(&build.copy, true).map_err(HarnessError::Files)?;
            let baseline = baseline::measure(harness, &build, tests, plan.tracing())?;
            let writes = files.has_other_entries()
                | files.restore(&build.copy).map_err(HarnessError::Files)?;
            Ok((build, baseline, files.into(), writes))
        });
        let (shared, baseline, files, writes_files) = opened
            .map_err(|why| LabError::Opening(true_reason(why, harness, mutants, tests).into()))?;
        let hit = baseline.coverage.hit(&shared.weave.probes);
        if hit.is_empty() {
            return Err(LabError::NothingReached);
        }
        let uncompiled = Uncompiled::find(mutants, &hit, &[], |files| {
            Build::plain(harness, mutants, files).map(drop).map_err(|why| why.to_string())
        });
        if writes_files {
            debug!("the code writes files in the copy, so it gets one worker");
            plan.workers = 1;
        }
        let lone_builds = Mutex::default();
        Ok((
            Self { harness, mutants, plan, shared, files, writes_files, uncompiled, lone_builds },
            baseline,
        ))
    }

    /// What the numbers in a [`Baseline`] stand for.
    pub fn probes(&self) -> &[Probe] {
        &self.shared.weave.probes
    }

    pub fn uncompiled(&self) -> &Uncompiled {
        &self.uncompiled
    }

    /// For further tests.
    pub fn baseline(&self, tests: &[&Test]) -> Result<Baseline, LabError> {
        let baseline = baseline::measure(self.harness, &self.shared, tests, self.plan.tracing());
        self.restore_files()?;
        baseline
    }

    /// Runs, for each mutant, the tests at the given places, and reports each row as it ends.
    pub fn run(
        &self,
        tests: &[&Test],
        baseline: &Baseline,
        wanted: &Wanted,
        keep: &Keep<'_>,
    ) -> Result<(), HarnessError> {
        debug!("running {} mutants on at most {} workers", wanted.len(), self.plan.workers);
        let worker = || Worker::new(self.harness, &self.shared);
        on_workers(self.plan.workers, wanted, worker, |worker, &(mutant, ref places)| {
            let row = if self.uncompiled.holds_mutant(self.mutants, mutant) {
                MutantResult::NotViable(Uncompiled::REASON.to_owned())
            } else {
                self.row(worker, &Trial { mutant, tests, baseline }, places)?
            };
            // A process may hold a file open that has just been replaced.
            if self.writes_files && self.restore_files()? {
                worker.stop();
            }
            keep(mutant, places, row);
            Ok(())
        })
    }

    /// Tells whether any had changed.
    fn restore_files(&self) -> Result<bool, HarnessError> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        files.restore(&self.shared.copy).map_err(HarnessError::Files)
    }
}

/// Whether a failure is the code's own. On the user's own text, the lines in a message are right.
fn true_reason(
    why: LabError,
    harness: &ModelTests<'_>,
    mutants: &Mutants,
    tests: &[&Test],
) -> LabError {
    debug!("building the code as it is, to see whether this is mutation's fault: {why}");
    let attempt = |mutants: &Mutants| {
        let build = Build::plain(harness, mutants, &[])?;
        baseline::measure(harness, &build, tests, Tracing::Watched)
    };
    match attempt(mutants) {
        Ok(_) => LabError::OnlyWithProbes(why.into()),
        Err(why) if mutants.unconfined().is_some_and(|it| attempt(&it).is_ok()) => {
            LabError::Confined(why.into())
        }
        Err(why) => why,
    }
}
