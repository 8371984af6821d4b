//! Runs the user's own tests against mutants. Each worker has copies of the project to itself.
//!
//! [`opening`] learns what the tests do with no mutant. [`row`] decides where a mutant is judged, and
//! a [`trial`] judges it there. [`audit`] checks a few verdicts.

mod audit;
mod baseline;
mod bench;
mod benches;
mod columns;
mod dependence;
mod judge;
mod killers;
mod opening;
mod outcome;
mod row;
mod trial;
mod usual;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Mutex, OnceLock, RwLock};
use std::thread;

use sneakpath_process::BuildError;
use tracing::debug;

pub use self::audit::{Audit, Judged};
use self::baseline::Baseline;
use self::benches::Benches;
pub use self::dependence::Dependence;
use self::dependence::Functions;
use self::killers::Killers;
use self::usual::Times;
use super::{OwnTests, Warmth};
use crate::harness::{Coverage, HarnessError, Keep, MutantResult, Plan, Wanted, map_on_workers};
use crate::mutants::Mutants;
use crate::placer::Probe;
use crate::weaving::Uncompiled;

/// So many mutants share the builds that check their survivors. An interrupted run loses no more.
const WAVE: usize = 500;

/// How a mutant is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// Behind a switch if it has one, by the tests that reach it.
    Fast,
    /// As a plain edit, by the project's own command.
    Plain,
}

/// The user's tests, which pass, ready to be run against each mutant.
pub struct OwnLab<'a> {
    tests: &'a OwnTests,
    mutants: &'a Mutants,
    plan: Plan,
    /// The workers of the audit. Should they get in each other's way, that only costs time.
    auditors: usize,
    benches: Benches<'a>,
    baseline: Baseline,
    names: Vec<String>,
    /// In which the tests pass.
    warmth: Warmth,
    uncompiled: Uncompiled,
    /// Why the fast way cannot be taken.
    obstacle: Option<String>,
    is_strict: bool,
    /// Whether a runner loads all files of tests, whichever it runs.
    loads_all_units: bool,
    /// `None` if no verdict can outlast an edit.
    functions: Option<Functions>,
    killers: Killers,
    own_times: Times,
    /// `None` inside if a framework's faster way for plain edits does not pass.
    edited_times: OnceLock<Option<Times>>,
    /// Of single units with no probes, as far as they were needed. `None` for one that fails so.
    unit_times: Mutex<HashMap<usize, Option<Times>>>,
    /// A run that must not meet another takes it for itself.
    machine: RwLock<()>,
}

impl OwnLab<'_> {
    /// The fastest that gives right verdicts, as far as the unmutated code tells.
    pub fn way(&self) -> Way {
        if self.plan.is_isolated || self.obstacle.is_some() { Way::Plain } else { Way::Fast }
    }

    /// Why mutants cannot stand behind switches here.
    pub fn obstacle(&self) -> Option<&str> {
        self.obstacle.as_deref()
    }

    /// Of the tests, in the order of a row's cells.
    pub fn names(&self) -> &[String] {
        &self.names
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
        self.killers.flaky()
    }

    /// Those, and the tests that cannot be relied on without the rest of their unit.
    pub fn doubted_tests(&self) -> BTreeSet<usize> {
        self.killers.doubted()
    }

    /// Judges each mutant, and gives its cells at the wanted places, and all its kills, once they are known.
    pub fn run(&self, way: Way, wanted: &Wanted, keep: &Keep<'_>) -> Result<(), HarnessError> {
        debug!("running {} mutants on at most {} workers", wanted.len(), self.plan.workers);
        let places = HashMap::<_, _>::from_iter(wanted.iter().map(|(it, places)| (*it, places)));
        let keep = |mutant, result| {
            let MutantResult::Row(cells) = result else { return keep(mutant, &[], result) };
            let kills = (0..cells.len()).filter(|&place| cells[place].is_kill());
            let places = BTreeSet::from_iter(places[&mutant].iter().copied().chain(kills));
            let chosen = places.iter().map(|&place| cells[place]).collect();
            keep(mutant, &Vec::from_iter(places), MutantResult::Row(chosen));
        };
        wanted.chunks(WAVE).try_for_each(|wave| self.run_wave(way, wave, &keep))?;
        Ok(())
    }

    /// Where the compiler is strict, the survivors are kept only once it has seen them.
    fn run_wave(
        &self,
        way: Way,
        wanted: &Wanted,
        keep: &(dyn Fn(usize, MutantResult) + Sync),
    ) -> Result<(), BuildError> {
        let unchecked = self.on_workers(wanted, |&(mutant, ref places)| {
            let result = self.result(mutant, places, way)?;
            if way == Way::Fast && self.is_strict && result.survives() {
                return Ok(Some((mutant, result)));
            }
            keep(mutant, result);
            Ok(None)
        })?;
        let survivors = BTreeMap::from_iter(unchecked.into_iter().flatten());
        let check = |group: &Vec<usize>| {
            let mut refused = self.refused_among(group)?;
            for mutant in group {
                let refusal = refused.remove(mutant).map(MutantResult::NotViable);
                keep(*mutant, refusal.unwrap_or_else(|| survivors[mutant].clone()));
            }
            Ok(())
        };
        self.on_workers(&self.mutants.apart(survivors.keys().copied()), check).map(drop)
    }

    fn on_workers<T: Sync, R: Send>(
        &self,
        items: &[T],
        each: impl Fn(&T) -> Result<R, BuildError> + Sync,
    ) -> Result<Vec<R>, BuildError> {
        map_on_workers(self.plan.workers, items, each)
    }

    /// How many workers share a core.
    fn crowding(&self) -> u32 {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from));
        self.plan.workers.div_ceil(*cores) as u32
    }
}
