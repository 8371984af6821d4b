//! The project's own command, on the unmutated code.

use sneakpath_connect::mutant_switch::{Orders, Tracing};
use sneakpath_process::{BuildError, abridged};
use tracing::debug;

use super::bench::{Bench, Choice, Sitting, Task};
use super::usual::FIRST_PATIENCE;
use crate::harness::LabError;
use crate::mutants::Mutants;
use crate::own_tests::{OwnTests, Role};
use crate::placer::SourceFile;

/// How often the project's command runs again to tell a flaky test from one that probes break.
const SECOND_OPINIONS: usize = 3;

/// The project's own command, which passes.
pub(super) struct Judge {
    pub bench: Bench,
    pub sittings: Vec<Sitting>,
}

pub(super) fn run_unmutated(
    bench: &mut Bench,
    choice: &Choice,
    tracing: Tracing,
) -> Result<Vec<Sitting>, BuildError> {
    let (orders, patience) =
        (Orders { tracing, ..Orders::default() }, &|_, _: Option<&_>| FIRST_PATIENCE);
    bench.run(&Task { choice, orders, patience, may_stop_early: false, is_warm: false })
}

/// All tests. The first failure is an error.
pub(super) fn pass_unmutated(
    bench: &mut Bench,
    tracing: Tracing,
) -> Result<Vec<Sitting>, LabError> {
    let sittings = run_unmutated(bench, &Choice::default(), tracing)?;
    insist(bench, sittings)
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
    /// The error also tells a flaky command, or one that only its confinement stops.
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

    pub fn attempt(tests: &OwnTests, mutants: &Mutants) -> Result<Self, LabError> {
        let mut bench = Bench::new(tests, mutants, Role::Own)?;
        bench.build()?;
        let sittings = pass_unmutated(&mut bench, Tracing::Watched)?;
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
            pass_unmutated(&mut self.bench, Tracing::Watched).map(drop).map_err(as_flaky)
        })
    }

    /// The error is all that the command says.
    pub fn passes_with(&mut self, mutants: &Mutants, files: &[SourceFile]) -> Result<(), String> {
        let run = |bench: &mut Bench| {
            bench.edit(mutants, files)?;
            run_unmutated(bench, &Choice::default(), Tracing::Watched)
        };
        let sittings = run(&mut self.bench).map_err(|why| why.to_string())?;
        let failed = sittings.iter().filter(|sitting| sitting.failure().is_some());
        let accounts = Vec::from_iter(failed.map(|Sitting { report, .. }| report.account.as_str()));
        if accounts.is_empty() { Ok(()) } else { Err(accounts.join("\n")) }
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
