//! Finds the mutants of the code that a suite leaves alive, and tests that kill them.

use std::sync::{Mutex, PoisonError};

use sneakpath_engine::{Progress, Prospector, StateSpace, Test};
use sneakpath_run::Target;
use sneakpath_run::mutate::{Hardening, Lab, ModelTests, Outcome};

use super::{Mutation, lab_error};
use crate::error::Result;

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
        harness: &'a ModelTests<'a>,
        space: &'a StateSpace<'a>,
        suite: &[Test],
        progress: &'a dyn Progress,
    ) -> Result<Hardened> {
        let is_open = |&mutant: &usize| {
            self.proof(mutant).is_none()
                && self.marks.reason(&self.mutants.list[mutant].id).is_none()
        };
        let open = (0..self.mutants.list.len()).filter(is_open);
        let wanted: Vec<_> = open.map(|mutant| (mutant, Vec::from_iter(0..suite.len()))).collect();
        let hardened =
            Hardened { equivalent: self.mutants.list.len() - wanted.len(), ..Hardened::default() };

        progress.begin("building the mutants", None);
        let plan = self.plan_for(&harness.target);
        let (lab, tests, baseline) =
            Lab::open(harness, &self.mutants, plan, |_| Ok(suite.to_vec())).map_err(lab_error)?;
        progress.begin("running the mutants", Some(wanted.len() as u64));
        let hardened = Mutex::new(hardened);
        let count = |mutant, _: &[usize], outcome| {
            let mut hardened = hardened.lock().unwrap_or_else(PoisonError::into_inner);
            match outcome {
                Outcome::NotViable(_) => hardened.not_viable += 1,
                Outcome::Row(cells) if cells.iter().any(|cell| cell.is_kill()) => {
                    hardened.killed_before += 1
                }
                Outcome::Row(_) => hardened.survivors.push(mutant),
            }
            progress.advance(1);
            Ok(())
        };
        lab.run(&Vec::from_iter(&tests), &baseline, &wanted, &count).map_err(lab_error)?;
        let mut hardened = hardened.into_inner().unwrap_or_else(PoisonError::into_inner);
        hardened.survivors.sort_unstable();

        let prospector = Prospector::new(space, self.request.seed);
        let is_direct = matches!(harness.target, Target::Code(_));
        let budget = prospector.budget() / if is_direct { 1 } else { COST_OF_A_ROUND_TRIP };
        let mut search = Hardening { lab: &lab, budget, prospector, progress };
        for (test, victims) in search.run(&hardened.survivors).map_err(lab_error)? {
            hardened.survivors.retain(|mutant| !victims.contains(mutant));
            hardened.killed_now += victims.len();
            hardened.tests.push(test);
        }
        Ok(hardened)
    }
}
