//! Finds out, with no mutant, in which way the tests can be run: behind switches, side by side, warm.

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use sneakpath_connect::mutant_switch::{Orders, Tracing};
use sneakpath_process::BuildError;
use tracing::debug;

use super::OwnLab;
use super::baseline::{Baseline, FirstRun};
use super::bench::{Bench, Choice, Sitting, Task};
use super::benches::Benches;
use super::columns::Columns;
use super::dependence::Functions;
use super::judge::Judge;
use super::killers::Killers;
use super::usual::{Limit, Times};
use crate::harness::{LabError, Plan};
use crate::mutants::Mutants;
use crate::own_tests::{OwnTests, Role, Warmth};
use crate::weaving::Uncompiled;

impl<'a> OwnLab<'a> {
    /// Runs the tests on the unmutated code, with and without probes.
    pub fn open(
        tests: &'a OwnTests,
        mutants: &'a Mutants,
        mut plan: Plan,
    ) -> Result<Self, LabError> {
        let auditors = plan.workers;
        let (mut judge, first) = first_runs(tests, mutants, plan)?;
        let mut benches = Benches::new(tests, mutants);
        let fast = first.map_err(as_obstacle).and_then(|first| {
            insist_on_all_tests(&first.sittings, &judge)?;
            measure(first, &mut benches, &mut plan).map_err(as_obstacle)
        });
        let ((baseline, warmth), obstacle) = match fast {
            Ok(fast) => (fast, None),
            Err(why) => {
                judge.insist_on_steady()?;
                ((Baseline::for_coverage(tests, mutants, &judge, plan), Warmth::Nothing), Some(why))
            }
        };
        let hit = baseline.reach.coverage.hit(&baseline.weave.probes);
        let known = Vec::from_iter(mutants.files.iter().map(|it| judge.bench.has_compiled(it)));
        // Where no probe is hit, the command may compile nothing at all.
        let uncompiled = match hit.is_empty() {
            true => Uncompiled::default(),
            false => {
                Uncompiled::find(mutants, &hit, &known, |files| judge.passes_with(mutants, files))
            }
        };
        let (is_strict, loads_all_units) = (judge.bench.is_strict(), judge.bench.loads_all_units());
        let knows_units = baseline.can_select && !plan.is_isolated && !plan.is_brief;
        let functions = knows_units.then(|| Functions::of(&mutants.files, &baseline.weave.probes));
        benches.add(Role::Own, judge.bench);
        if obstacle.is_some() {
            let rehearsal = Rehearsal::new(&benches, Role::Own, &judge.sittings);
            rehearsal.settle(&mut plan)?;
        }
        Ok(Self {
            names: names_of(&baseline.columns, tests, mutants),
            auditors: if plan.is_brief { auditors } else { plan.workers },
            killers: Killers::default(),
            own_times: Times::of(&judge.sittings),
            edited_times: OnceLock::new(),
            unit_times: Mutex::default(),
            machine: RwLock::default(),
            tests,
            mutants,
            plan,
            benches,
            baseline,
            warmth,
            uncompiled,
            obstacle,
            is_strict,
            loads_all_units,
            functions: functions.flatten(),
        })
    }
}

/// With two workers, the woven copy is built while the judge runs. Its tests wait, since they may
/// share a port with the judge's.
fn first_runs(
    tests: &OwnTests,
    mutants: &Mutants,
    plan: Plan,
) -> Result<(Judge, Result<FirstRun, LabError>), LabError> {
    let has_judged = OnceLock::new();
    let judge = || {
        let judge = Judge::open(tests, mutants).map_err(|why| LabError::Opening(why.into()));
        has_judged.get_or_init(|| judge.is_ok());
        judge
    };
    let woven = || FirstRun::of(tests, mutants, plan, &|| *has_judged.wait());
    let learns = tests.suite.parts().iter().any(|(framework, _)| framework.learns_from_own_run());
    if plan.workers == 1 || learns {
        return Ok((judge()?, woven()));
    }
    let (judge, first) = side_by_side(judge, woven);
    Ok((judge?, first))
}

fn side_by_side<A: Send, B>(one: impl FnOnce() -> A + Send, other: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let (beside, own) = (scope.spawn(one), other());
        (beside.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), own)
    })
}

fn measure(
    FirstRun { bench, switched, weave, built_in, sittings }: FirstRun,
    benches: &mut Benches<'_>,
    plan: &mut Plan,
) -> Result<(Baseline, Warmth), LabError> {
    benches.switched = switched;
    benches.add(Role::Woven, bench);
    let rehearsal = Rehearsal::new(benches, Role::Woven, &sittings);
    let warmth = rehearsal.settle(plan)?;
    let start = rehearsal.start.into_inner().unwrap_or_default();
    Ok((Baseline::measure(benches, (weave, built_in, sittings), (warmth, start), *plan)?, warmth))
}

/// Why probes cannot serve here.
fn as_obstacle(why: LabError) -> String {
    if let LabError::FailingCommand { test: Some(test), .. } = &why {
        return format!("the test `{test}` fails with the probes that mutation adds");
    }
    debug!("the woven copy is of no use: {why}");
    "the tests do not run with the probes that mutation adds".to_owned()
}

fn insist_on_all_tests(woven: &[Sitting], judge: &Judge) -> Result<(), String> {
    let (own, woven) = (Columns::of(&judge.sittings).len(), Columns::of(woven).len());
    if woven < own {
        return Err(format!("with the probes that mutation adds, only {woven} of {own} tests run"));
    }
    Ok(())
}

/// Where a suite has several projects, a name starts with its own.
fn names_of(columns: &Columns, tests: &OwnTests, mutants: &Mutants) -> Vec<String> {
    let parts = tests.suite.parts();
    let name = |(part, name): &(usize, String)| {
        let folder = parts.get(*part).and_then(|it| it.1.strip_prefix(&mutants.original.root).ok());
        match folder.filter(|folder| parts.len() > 1 && !folder.as_os_str().is_empty()) {
            Some(folder) => format!("{}: {name}", folder.display()),
            None => name.clone(),
        }
    };
    columns.names().map(name).collect()
}

/// Runs all tests as the workers would.
struct Rehearsal<'a> {
    benches: &'a Benches<'a>,
    role: Role,
    columns: Columns,
    times: Times,
    /// The probes that are hit outside the tests, as where the code loads.
    outside: HashSet<usize>,
    /// How long a warm runner took to start.
    start: OnceLock<Duration>,
}

impl<'a> Rehearsal<'a> {
    /// In those `sittings`, all tests have passed.
    fn new(benches: &'a Benches<'a>, role: Role, sittings: &[Sitting]) -> Self {
        let outside = sittings.iter().flat_map(|it| it.outside.hits.keys().copied()).collect();
        let (columns, times) = (Columns::of(sittings), Times::of(sittings));
        Self { benches, role, columns, times, outside, start: OnceLock::new() }
    }

    /// Gives the warmth in which the tests pass. They get one worker if they share what no copy
    /// holds, such as a port or a database.
    fn settle(&self, plan: &mut Plan) -> Result<Warmth, BuildError> {
        let warmth = self.benches.lend(self.role, |bench| Ok(bench.warmth()))?;
        if plan.is_brief {
            plan.workers = 1;
            // Only such a runner saves enough on a few mutants to pay for one more run.
            if warmth != Warmth::Sandboxes {
                return Ok(Warmth::Nothing);
            }
        }
        let can_be_warm = self.role == Role::Woven && warmth != Warmth::Nothing;
        if plan.workers > 1 {
            if can_be_warm && self.passes_twice_at_once(true)? {
                return Ok(warmth);
            }
            if self.passes_twice_at_once(false)? {
                return Ok(Warmth::Nothing);
            }
            debug!("the tests fail when two copies run them at once, so they get one worker");
            plan.workers = 1;
        }
        let is_warm = can_be_warm && self.benches.lend(self.role, |it| self.passes(it, true))?;
        Ok(if is_warm { warmth } else { Warmth::Nothing })
    }

    fn passes_twice_at_once(&self, is_warm: bool) -> Result<bool, BuildError> {
        self.benches.lend(self.role, |one| {
            self.benches.lend(self.role, |other| {
                let both =
                    side_by_side(|| self.passes(one, is_warm), || self.passes(other, is_warm));
                Ok(both.0? && both.1?)
            })
        })
    }

    fn passes(&self, bench: &mut Bench, is_warm: bool) -> Result<bool, BuildError> {
        let patience = &|part, _: Option<&_>| Limit::LENIENT.after(self.times.usual(part, None));
        if self.role == Role::Own {
            bench.edit(self.benches.mutants, &self.benches.mutants.files)?;
        }
        let (first, all) = (self.columns.choice_of(&[0]), Choice::default());
        let mut run = |choice| {
            let tracing = if is_warm { Tracing::All } else { Tracing::Watched };
            let orders = Orders { tracing, ..Orders::default() };
            bench.run(&Task { choice, orders, patience, may_stop_early: true, is_warm })
        };
        if is_warm {
            // Only a second run shows what the first has left, or what was lost as files were put back.
            let start = Instant::now();
            run(&first)?;
            self.start.get_or_init(|| start.elapsed());
        }
        let sittings = run(&all)?;
        let passes = sittings.iter().all(|sitting| sitting.failure().is_none())
            && Columns::of(&sittings).len() >= self.columns.len()
            && (!is_warm || self.loads_anew(bench.warmth(), &sittings));
        if is_warm && !passes {
            debug!("the tests do not pass in a runner that is kept warm");
            bench.cool();
        }
        Ok(passes)
    }

    /// Whether a warm run has loaded all that it should. Code that stays would hide its mutants.
    fn loads_anew(&self, warmth: Warmth, sittings: &[Sitting]) -> bool {
        let traces = sittings.iter().flat_map(Sitting::all_traces);
        let hit = HashSet::from_iter(traces.flat_map(|trace| trace.hits.keys().copied()));
        match warmth {
            // It has found out that it cannot be kept.
            Warmth::Nothing => false,
            Warmth::Sandboxes | Warmth::Framework => self.outside.is_subset(&hit),
            Warmth::Project => true,
        }
    }
}
