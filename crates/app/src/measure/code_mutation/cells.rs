//! Chosen cells of the matrix, where a whole one is not needed.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use sneakpath_engine::{Cell, Progress, Test};
use sneakpath_mutate::{Lab, ModelTests, MutantResult};

use super::Mutation;
use super::cell_cache::{CellCache, ModelBatch};
use crate::error::Result;

impl Mutation {
    /// Runs each mutant on the tests at its places. The cells are keyed by mutant and place.
    pub fn cells(
        &self,
        (harness, cell_cache): (&ModelTests<'_>, &CellCache<'_>),
        tests: &[Test],
        wanted: Vec<(usize, Vec<usize>)>,
        progress: &dyn Progress,
    ) -> Result<HashMap<(usize, usize), Cell>> {
        if tests.is_empty() {
            return Ok(HashMap::new());
        }
        progress.begin("building the mutants", None);
        let plan = self.plan_for(&harness.target);
        let (lab, baseline) = &Lab::open(harness, &self.mutants, plan, tests)?;
        let context = &cell_cache.model_context(harness);
        let batch = ModelBatch { lab, model: harness.machine.model(), context, tests, baseline };
        let cells = Mutex::new(HashMap::new());
        let keep = |mutant: usize, places: &[usize], outcome| {
            if let MutantResult::Row(row) = outcome {
                let keys = places.iter().map(|&place| (mutant, place));
                cells.lock().unwrap_or_else(PoisonError::into_inner).extend(keys.zip(row));
            }
        };
        cell_cache.run_model_tests(
            self,
            &batch,
            wanted.into_iter(),
            (progress, "running the mutants"),
            &keep,
        )?;
        Ok(cells.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}
