//! Runs the tests with no mutant: first by the project's own command, and then with probes.

use std::collections::{BTreeSet, HashSet};
use std::slice;

use sneakpath_connect::mutant_switch::{Orders, Tracing};
use sneakpath_process::{BuildError, abridged};
use tracing::debug;

use super::bench::{Bench, Sitting, Task, Unit};
use super::columns::Columns;
use super::usual::{FIRST_PATIENCE, Reach, Times};
use crate::harness::{LabError, Plan};
use crate::mutants::Mutants;
use crate::own_tests::{OwnTests, Role};
use crate::weaving::{Setback, Weave, with_most_switches};

/// How often the project's command runs again to tell a flaky test from one that probes break.
const SECOND_OPINIONS: usize = 3;

/// The project's own command, which passes.
pub(super) struct Judge {
    pub bench: Bench,
    pub sittings: Vec<Sitting>,
}

/// What a woven copy does with no mutant active.
#[derive(Default)]
pub(super) struct Baseline {
    pub columns: Columns,
    pub weave: Weave,
    pub switched: BTreeSet<usize>,
    pub reach: Reach,
    pub times: Times,
    /// The probes that the build hits. A mutant there needs a build of its own.
    pub built_in: HashSet<usize>,
    /// Whether each unit passes without the others.
    pub can_select: bool,
}

pub(super) fn run_unmutated(
    bench: &mut Bench,
    units: Option<&[Unit]>,
    tracing: Tracing,
) -> Result<Vec<Sitting>, BuildError> {
    let orders = Orders { tracing, ..Orders::default() };
    bench.run(&Task { units, orders, patience: &|_, _| FIRST_PATIENCE, may_stop_early: false })
}

/// The first failure as an error.
pub(super) fn insist(bench: &Bench, sittings: Vec<Sitting>) -> Result<Vec<Sitting>, LabError> {
    let Some((sitting, (test, why))) = sittings.iter().find_map(|it| Some((it, it.failure()?)))
    else {
        return Ok(sittings);
    };
    Err(LabError::FailingCommand {
        command: bench.command(sitting.part),
        test: test.map(str::to_owned),
        why: abridged(&bench.as_original(why)),
    })
}

impl Judge {
    pub fn open(tests: &OwnTests, mutants: &Mutants) -> Result<Self, LabError> {
        let why = match Self::attempt(tests, mutants) {
            Ok(judge) => return Ok(judge),
            Err(why) => why,
        };
        debug!("trying again, to see why this is: {why}");
        if Self::attempt(tests, mutants).is_ok() {
            return Err(as_flaky(why));
        }
        match mutants.unconfined() {
            Some(free) if Self::attempt(tests, &free).is_ok() => {
                Err(LabError::Confined(why.into()))
            }
            _ => Err(why),
        }
    }

    fn attempt(tests: &OwnTests, mutants: &Mutants) -> Result<Self, LabError> {
        let mut bench = Bench::new(tests, mutants, Role::Own)?;
        bench.build()?;
        let sittings = run_unmutated(&mut bench, None, Tracing::Watched)?;
        let sittings = insist(&bench, sittings)?;
        if sittings.iter().all(|sitting| sitting.report.results.is_empty()) {
            let account = sittings.first().map_or("it lists none", |it| &it.report.account);
            let account = abridged(&bench.as_original(account));
            return Err(LabError::CommandRunsNothing { command: bench.command(0), account });
        }
        Ok(Self { bench, sittings })
    }

    /// For when the tests have failed with probes.
    pub fn insist_on_steady(&mut self) -> Result<(), LabError> {
        (0..SECOND_OPINIONS).try_for_each(|_| {
            let sittings = run_unmutated(&mut self.bench, None, Tracing::Watched)?;
            insist(&self.bench, sittings).map(drop).map_err(as_flaky)
        })
    }
}

fn as_flaky(failure: LabError) -> LabError {
    match failure {
        LabError::FailingCommand { command, test, why } => {
            LabError::FlakyCommand { command, test, why }
        }
        other => LabError::Unrepeated(other.into()),
    }
}

impl Baseline {
    /// It leaves the bench woven and built.
    pub fn measure(bench: &mut Bench, mutants: &Mutants, plan: Plan) -> Result<Self, LabError> {
        let changes = mutants.list.iter().flat_map(|mutant| &mutant.changes);
        let switched = changes.copied().filter(|_| !plan.is_isolated).collect();
        let attempt = |switched: &BTreeSet<usize>| {
            let weave = bench.weave(mutants, switched)?;
            let run = bench
                .build()
                .and_then(|built_in| Ok((built_in, run_unmutated(bench, None, plan.tracing())?)));
            let (built_in, whole) = run.map_err(|why| Setback {
                blamed: if why.is_refusal() {
                    weave.blame(&why.to_string(), &mutants.files)
                } else {
                    Vec::new()
                },
                why: why.into(),
            })?;
            Ok((switched.clone(), weave, built_in, insist(bench, whole)?))
        };
        let (switched, weave, built_in, whole) = with_most_switches(mutants, switched, attempt)?;

        let columns = Columns::of(&whole);
        let alone = Self::run_each_unit(bench, &columns, plan)?;
        let can_select = alone.is_some();
        let again = match alone {
            Some(alone) => alone,
            None => {
                let again = run_unmutated(bench, None, plan.tracing())?;
                insist(bench, again)?
            }
        };
        let reach = Reach::of(&columns, &whole, &again);
        let times = Times::of(&Vec::from_iter(whole.into_iter().chain(again)));
        let built_in = built_in.into_iter().collect();
        Ok(Self { columns, weave, switched, reach, times, built_in, can_select })
    }

    /// `None` if one needs another.
    fn run_each_unit(
        bench: &mut Bench,
        columns: &Columns,
        plan: Plan,
    ) -> Result<Option<Vec<Sitting>>, BuildError> {
        let mut sittings = Vec::new();
        for (number, unit) in columns.units.iter().enumerate() {
            let own = run_unmutated(bench, Some(slice::from_ref(unit)), plan.tracing())?;
            let count: usize = own.iter().map(|sitting| sitting.report.results.len()).sum();
            if count < columns.tests_of(number).len() || own.iter().any(|it| it.failure().is_some())
            {
                debug!("{} does not pass by itself, so each mutant meets all tests", unit.name);
                return Ok(None);
            }
            sittings.extend(own);
        }
        Ok(Some(sittings))
    }

    /// Where probes cannot judge, they may still tell what the judge's tests reach.
    pub fn for_coverage(
        bench: Option<&mut Bench>,
        mutants: &Mutants,
        judge: &Judge,
        plan: Plan,
    ) -> Self {
        let run = |bench: &mut Bench| {
            let weave = bench.weave(mutants, &BTreeSet::new()).ok()?;
            bench.build().ok()?;
            Some((weave, run_unmutated(bench, None, plan.tracing()).ok()?))
        };
        let (weave, whole) = bench.and_then(run).unwrap_or_default();
        let columns = Columns::of(&judge.sittings);
        Self { reach: Reach::of(&columns, &[], &whole), columns, weave, ..Self::default() }
    }
}
