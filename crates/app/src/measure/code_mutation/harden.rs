//! Finds the mutants of the code that a suite leaves alive, and tests that kill them.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use sneakpath_connect::Target;
use sneakpath_engine::{CandidateTests, Progress, StateSpace, Test};
use sneakpath_model::Model;
use sneakpath_mutate::{Hardening, Lab, LabError, ModelTests, MutantResult};

use super::Mutation;
use super::cell_cache::{CellCache, ModelBatch};
use crate::error::{Error, Result};
use crate::project::suite_file;

/// In steps of a built-in driver. A command or a server takes each step by itself.
const COST_OF_A_ROUND_TRIP: usize = 100;

#[derive(Default)]
pub struct Hardened {
    pub tests: Vec<Test>,
    /// Proved, or marked by the user.
    pub equivalent: usize,
    pub not_viable: usize,
    pub killed_before: usize,
    pub killed_now: usize,
    /// By their places among the mutants.
    pub survivors: Vec<usize>,
}

impl Mutation {
    pub fn harden<'a>(
        &'a self,
        (harness, cell_cache): (&'a ModelTests<'a>, &CellCache<'_>),
        space: &'a StateSpace<'a>,
        suite: &[Test],
        progress: &'a dyn Progress,
    ) -> Result<Hardened> {
        let mut survivors = self.open_mutants();
        let equivalent = self.mutants.list.len() - survivors.len();
        if self.is_idle() {
            return Ok(Hardened { equivalent, ..Hardened::default() });
        }

        progress.begin("building the mutants", None);
        let plan = self.plan_for(&harness.target);
        let (lab, baseline) = &Lab::open(harness, &self.mutants, plan, suite)?;
        let context = &cell_cache.model_context(harness);
        let batch =
            ModelBatch { lab, model: harness.machine.model(), context, tests: suite, baseline };
        let settled = Mutex::new((BTreeSet::new(), BTreeSet::new()));
        let note = |mutant: usize, _: &[usize], outcome| {
            let (broken, killed) = &mut *settled.lock().unwrap_or_else(PoisonError::into_inner);
            match outcome {
                MutantResult::NotViable(_) => broken.insert(mutant),
                MutantResult::Row(cells) => {
                    cells.iter().any(|it| it.is_kill()) && killed.insert(mutant)
                }
            };
        };
        cell_cache.run_model_tests(
            self,
            &batch,
            survivors.iter().map(|&mutant| (mutant, Vec::from_iter(0..suite.len()))),
            (progress, "running the mutants"),
            &note,
        )?;
        let (broken, killed) = settled.into_inner().unwrap_or_else(PoisonError::into_inner);
        survivors.retain(|mutant| !broken.contains(mutant) && !killed.contains(mutant));
        let (not_viable, killed_before) = (broken.len(), killed.len());
        let mut hardened =
            Hardened { equivalent, not_viable, killed_before, survivors, ..Hardened::default() };

        let candidates = CandidateTests::new(space, self.request.seed);
        let is_direct = matches!(harness.target, Target::Code(_));
        let budget = candidates.budget() / if is_direct { 1 } else { COST_OF_A_ROUND_TRIP };
        let mut search = Hardening { lab, budget, candidates, progress };
        let killers = search.run(&hardened.survivors);
        for (test, victims) in killers.map_err(|error| with_replay(error, space.model()))? {
            hardened.survivors.retain(|mutant| !victims.contains(mutant));
            hardened.killed_now += victims.len();
            hardened.tests.push(test);
        }
        Ok(hardened)
    }
}

fn with_replay(error: LabError, model: &Model) -> Error {
    let LabError::Discovery(test) = &error else { return error.into() };
    match suite_file::save_failure(model, "harden", (**test).clone()) {
        Ok(path) => Error::Finding(format!(
            "{error}. To shrink and show it, give `sneakpath test` the same model and \
             implementation, and --suite {}",
            path.display()
        )),
        Err(unsaved) => unsaved,
    }
}
