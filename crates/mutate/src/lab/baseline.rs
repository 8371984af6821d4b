//! The tests with no mutant active: that they pass, and what they reach.

use sneakpath_connect::mutant_switch::{Orders, Trace, Tracing};
use sneakpath_engine::Test;
use tracing::debug;

use super::Build;
use super::ModelTests;
use super::worker::Worker;
use crate::harness::{Coverage, LabError, TestTrace, Verdict};

/// What a model's tests do to the unmutated code.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    pub coverage: Coverage,
    pub(super) load_ticks: u64,
    pub(super) is_warm: bool,
}

/// Runs each test twice, in one process if that can be done.
pub(super) fn measure(
    harness: &ModelTests<'_>,
    build: &Build,
    tests: &[&Test],
    tracing: Tracing,
) -> Result<Baseline, LabError> {
    let orders = Orders { tracing, ..Orders::default() };
    debug!("running {} tests on the unmutated code", tests.len());
    let mut worker = Worker::new(harness, build)?;
    worker.start(&orders)?;
    let (load_ticks, is_warm) = (worker.load.ticks, worker.is_warm);
    let mut coverage = Coverage::default();
    coverage.once.extend(worker.load.hits.keys().filter(|_| is_warm));

    let mut pass = |has_passed: bool| {
        let trace = |(place, &test): (usize, &&Test)| match trace_of(test, &mut worker, &orders)? {
            (Verdict::Passed, trace) => Ok(trace),
            (Verdict::Failed { why, .. }, _) if has_passed => {
                Err(LabError::FlakyTest { place, name: harness.name(test), why })
            }
            (Verdict::Failed { why, .. }, _) => {
                Err(LabError::FailingTest { place, name: harness.name(test), why })
            }
        };
        tests.iter().enumerate().map(trace).collect::<Result<Vec<_>, LabError>>()
    };
    for (first, second) in pass(false)?.into_iter().zip(pass(true)?) {
        let mut probes: Vec<_> = first.hits.keys().chain(second.hits.keys()).copied().collect();
        probes.sort_unstable();
        probes.dedup();
        let values = |trace: &Trace, probe: &usize| trace.hits.get(probe).map(|hits| hits.values);
        // A probe that was hit has a count, even if the process ended before it wrote one.
        let count = |trace, probe| values(trace, probe).map_or(0, |(count, _)| count.max(1));
        coverage.once.extend(probes.iter().filter(|it| count(&first, it) > count(&second, it)));
        let steady = |probe| {
            values(&first, probe).filter(|it| is_warm && values(&second, probe) == Some(*it))
        };
        let (values, ticks) = (probes.iter().map(steady).collect(), first.ticks.max(second.ticks));
        let Trace { calls, recorded, .. } = first;
        coverage.tests.push(TestTrace { probes, values, ticks, calls, recorded });
    }
    debug!(
        "the tests pass, and {}",
        if is_warm { "they can share a process" } else { "each needs a process" }
    );
    Ok(Baseline { coverage, load_ticks, is_warm })
}

fn trace_of(
    test: &Test,
    worker: &mut Worker<'_>,
    orders: &Orders<'_>,
) -> Result<(Verdict, Trace), LabError> {
    let (verdict, trace) = worker.run(&[test], orders, orders)?.swap_remove(0);
    let mut trace = trace.unwrap_or_default();
    // Only a process of its own shows what a test reaches by itself.
    if !worker.is_warm && !matches!(orders.tracing, Tracing::Watched) {
        for part in [std::mem::take(&mut worker.load), worker.finish()?] {
            trace.hits.extend(part.hits.into_keys().map(|probe| (probe, Default::default())));
            (trace.ticks, trace.calls) = (trace.ticks.max(part.ticks), trace.calls.max(part.calls));
        }
    }
    Ok((verdict, trace))
}
