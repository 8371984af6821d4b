//! What a woven copy does with no mutant active.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use sneakpath_connect::mutant_switch::Orders;
use sneakpath_process::BuildError;
use tracing::debug;

use super::bench::{Bench, Choice, Sitting, Task};
use super::benches::Benches;
use super::columns::Columns;
use super::judge::{Judge, insist, pass_unmutated, run_unmutated};
use super::usual::{FIRST_PATIENCE, Reach, Times};
use crate::harness::{LabError, Plan, map_on_workers};
use crate::mutants::Mutants;
use crate::own_tests::{OwnTests, Role, Warmth};
use crate::weaving::{Setback, Weave, with_most_switches};

/// A woven copy whose tests have all passed, once.
pub(super) struct FirstRun {
    pub bench: Bench,
    pub switched: BTreeSet<usize>,
    pub weave: Weave,
    pub built_in: Vec<usize>,
    pub sittings: Vec<Sitting>,
}

#[derive(Default)]
pub(super) struct Baseline {
    pub columns: Columns,
    pub weave: Weave,
    pub reach: Reach,
    pub times: Times,
    /// The probes that the build hits. A mutant there needs a build of its own.
    pub built_in: HashSet<usize>,
    /// Whether each unit passes without the others.
    pub can_select: bool,
    /// For each part, whether its runner can run some tests of a unit.
    pub can_choose_tests: Vec<bool>,
    /// The units that take little longer than their sandbox does, so that to choose tests saves nothing.
    pub light_units: HashSet<usize>,
}

impl FirstRun {
    /// It builds at once, but runs no test until `may_run` has answered.
    pub fn of(
        tests: &OwnTests,
        mutants: &Mutants,
        plan: Plan,
        may_run: &dyn Fn() -> bool,
    ) -> Result<Self, LabError> {
        let mut bench = Bench::new(tests, mutants, Role::Woven)?;
        let changes = mutants.list.iter().flat_map(|mutant| &mutant.changes);
        let switched = changes.copied().filter(|_| !plan.is_isolated).collect();
        let attempt = |switched: &BTreeSet<usize>| {
            let weave = bench.weave(mutants, switched)?;
            let run = bench.build().and_then(|built_in| {
                let run = || run_unmutated(&mut bench, &Choice::default(), plan.tracing());
                Ok((built_in, may_run().then(run).transpose()?.unwrap_or_default()))
            });
            let (built_in, sittings) = run.map_err(|why| Setback {
                blamed: match why.is_refusal() {
                    true => weave.blame(&why.to_string(), &mutants.files),
                    false => Vec::new(),
                },
                why: why.into(),
            })?;
            Ok((switched.clone(), weave, built_in, insist(&bench, sittings)?))
        };
        let (switched, weave, built_in, sittings) = with_most_switches(mutants, switched, attempt)?;
        Ok(Self { bench, switched, weave, built_in, sittings })
    }
}

impl Baseline {
    /// Goes on from a [`FirstRun`], whose bench is among the others by now. `start` is what a warm
    /// runner takes to start.
    pub fn measure(
        benches: &Benches<'_>,
        (weave, built_in, whole): (Weave, Vec<usize>, Vec<Sitting>),
        (warmth, start): (Warmth, Duration),
        plan: Plan,
    ) -> Result<Self, LabError> {
        let columns = Columns::of(&whole);
        let mut units = Vec::from_iter(0..columns.units.len());
        if plan.is_brief {
            let (reach, sites) = (Reach::of(&columns, &[], &whole), weave.all_sites());
            let reaches =
                |&test: &usize| sites.iter().any(|&it| reach.coverage.tests[test].hits(it));
            units.retain(|&unit| columns.tests_of(unit).iter().any(reaches));
        }
        let (mut alone, mut light_units) = (None, HashSet::new());
        if matches!(warmth, Warmth::Sandboxes | Warmth::Framework) {
            alone = run_each_unit(benches, &columns, &units, plan, true)?;
            if let (Some(alone), Warmth::Sandboxes) = (&alone, warmth) {
                light_units = find_light_units(benches, &columns, alone, plan)?;
            }
            // The limits of time have to serve cold runs too.
            alone.iter_mut().flatten().for_each(|sitting| sitting.time += start);
        }
        if alone.is_none() {
            alone = run_each_unit(benches, &columns, &units, plan, false)?;
        }
        let can_select = alone.is_some();
        let again = match alone {
            Some(alone) => alone,
            None => benches.lend(Role::Woven, |it| Ok(pass_unmutated(it, plan.tracing())))??,
        };
        Ok(Self {
            reach: Reach::of(&columns, &whole, &again),
            times: Times::of(&Vec::from_iter(whole.into_iter().chain(again))),
            built_in: built_in.into_iter().collect(),
            can_choose_tests: benches.lend(Role::Woven, |bench| Ok(bench.can_choose_tests()))?,
            columns,
            weave,
            can_select,
            light_units,
        })
    }

    /// Roughly how long a test of this unit takes.
    pub fn pace_of(&self, unit: usize) -> Duration {
        // Most of the quickest unit's time is likely to be its start.
        let start = self.times.quickest().mul_f32(0.9);
        let tests = self.times.of_unit(&self.columns.units[unit]).saturating_sub(start);
        tests / self.columns.tests_of(unit).len() as u32
    }

    /// Where probes cannot judge, they may still tell what the judge's tests reach.
    pub fn for_coverage(tests: &OwnTests, mutants: &Mutants, judge: &Judge, plan: Plan) -> Self {
        let run = || {
            let mut bench = Bench::new(tests, mutants, Role::Woven)?;
            let weave = bench.weave(mutants, &BTreeSet::new())?;
            bench.build()?;
            Ok((weave, run_unmutated(&mut bench, &Choice::default(), plan.tracing())?))
        };
        let (weave, whole) = run().unwrap_or_else(|_: BuildError| Default::default());
        let columns = Columns::of(&judge.sittings);
        Self { reach: Reach::of(&columns, &[], &whole), columns, weave, ..Self::default() }
    }
}

fn run_woven(
    benches: &Benches<'_>,
    choice: &Choice,
    plan: Plan,
    is_warm: bool,
) -> Result<Vec<Sitting>, BuildError> {
    let orders = Orders { tracing: plan.tracing(), ..Orders::default() };
    let patience = &|_, _: Option<&_>| FIRST_PATIENCE;
    let task = Task { choice, orders, patience, may_stop_early: false, is_warm };
    benches.lend(Role::Woven, |bench| bench.run(&task))
}

/// Those whose warm run `alone` took at most twice as long as that of a single test.
fn find_light_units(
    benches: &Benches<'_>,
    columns: &Columns,
    alone: &[Sitting],
    plan: Plan,
) -> Result<HashSet<usize>, BuildError> {
    let single = run_woven(benches, &columns.choice_of(&[0]), plan, true)?;
    let least = alone.iter().chain(&single).map(|it| it.time).min().unwrap_or_default();
    let light = alone.iter().filter(|sitting| sitting.time <= 2 * least);
    Ok(light.flat_map(|sitting| columns.units_in(sitting)).collect())
}

/// `None` if one needs another.
fn run_each_unit(
    benches: &Benches<'_>,
    columns: &Columns,
    units: &[usize],
    plan: Plan,
    is_warm: bool,
) -> Result<Option<Vec<Sitting>>, BuildError> {
    let run = |&unit: &usize| {
        let choice = Choice::of_units([columns.units[unit].clone()]);
        let own = run_woven(benches, &choice, plan, is_warm).map_err(Some)?;
        let count: usize = own.iter().map(|sitting| sitting.report.results.len()).sum();
        if count < columns.tests_of(unit).len() || own.iter().any(|it| it.failure().is_some()) {
            let name = &columns.units[unit].name;
            match is_warm {
                true => debug!("{name} does not pass by itself in a warm runner"),
                false => debug!("{name} does not pass by itself, so each mutant meets all tests"),
            }
            return Err(None);
        }
        Ok(own)
    };
    match map_on_workers(plan.workers, units, run) {
        Ok(sittings) => Ok(Some(sittings.into_iter().flatten().collect())),
        Err(error) => error.map_or(Ok(None), Err),
    }
}
