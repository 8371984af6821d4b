//! The tests with no mutant active: that they pass, what they reach, and how long they take.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use sneakpath_connect::mutant_switch::{Orders, Trace, Tracing};
use tracing::debug;

use super::error::LabError;
use super::worker::Worker;
use crate::harness::{Harness, HarnessError, Verdict};

/// No test framework says in advance how long a test takes.
const FIRST_PATIENCE: Duration = Duration::from_secs(600);

/// What one test does to the unmutated code.
#[derive(Clone, Debug, Default)]
pub struct TestTrace {
    /// The probes that it hits, in order of their numbers.
    pub probes: Vec<usize>,
    /// Its calls into the mutated code.
    pub calls: u64,
    /// Those calls, as `[function, argument...]`, if they were asked for.
    pub recorded: Vec<serde_json::Value>,
    pub(crate) ticks: u64,
    pub(crate) time: Duration,
    /// For each of `probes`, its count and hash, if they are the same on every run.
    pub(crate) values: Vec<Option<(u64, u64)>>,
}

impl TestTrace {
    /// Whether the test passes that probe.
    pub fn hits(&self, probe: usize) -> bool {
        self.probes.binary_search(&probe).is_ok()
    }

    pub(crate) fn values_at(&self, probe: usize) -> Option<(u64, u64)> {
        self.values[self.probes.binary_search(&probe).ok()?]
    }
}

/// What the tests do to the unmutated code.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    pub tests: Vec<TestTrace>,
    /// The probes that a process hits only once: as it loads, or to fill a cache. What happens there
    /// can show in any test, and only in a process that has the mutant from its start.
    pub once: HashSet<usize>,
    pub(crate) load_ticks: u64,
    pub(crate) is_warm: bool,
    /// Whether tests leave state behind, which one mutant must not hand to the next.
    pub(crate) is_stateful: bool,
}

impl Baseline {
    pub(crate) fn reaches(&self, test: usize, probe: usize) -> bool {
        self.once.contains(&probe) || self.tests[test].hits(probe)
    }
}

/// Each test once, in one process.
#[derive(Default)]
struct Pass {
    traces: Vec<(Trace, Duration)>,
    /// The place of the first test that failed, and why it did.
    failure: Option<(usize, String)>,
}

impl Pass {
    /// With `goes_on`, a failure does not end it.
    fn run<H: Harness>(
        worker: &mut Worker<'_, H>,
        tests: &[&H::Test],
        orders: &Orders<'_>,
        goes_on: bool,
    ) -> Result<Self, HarnessError> {
        let mut pass = Self::default();
        for (place, test) in tests.iter().enumerate() {
            let start = Instant::now();
            let (verdict, trace) =
                worker.run(&[test], orders, orders, FIRST_PATIENCE)?.swap_remove(0);
            let (mut trace, time) = (trace.unwrap_or_default(), start.elapsed());
            if let Verdict::Failed { why, .. } = verdict {
                pass.failure.get_or_insert((place, why));
                if !goes_on {
                    break;
                }
            }
            // Only a process of its own shows what a test reaches by itself.
            if !worker.is_warm && !matches!(orders.tracing, Tracing::Watched) {
                for part in [std::mem::take(&mut worker.load), worker.finish()?] {
                    trace.hits.extend(part.hits);
                    (trace.ticks, trace.calls) =
                        (trace.ticks.max(part.ticks), trace.calls.max(part.calls));
                }
            }
            pass.traces.push((trace, time));
        }
        Ok(pass)
    }
}

/// Runs each test twice, and twice more if what the first run left may be why it then fails.
pub(crate) fn measure<H: Harness>(
    harness: &H,
    built: &H::Built,
    tests: &[&H::Test],
    tracing: Tracing,
) -> Result<Baseline, LabError> {
    let orders = Orders { tracing, ..Orders::default() };
    debug!("running {} tests on the unmutated code", tests.len());
    let mut worker = Worker::new(harness, built)?;
    worker.start(&orders)?;
    let mut baseline =
        Baseline { load_ticks: worker.load.ticks, is_warm: worker.is_warm, ..Baseline::default() };
    baseline.once.extend(worker.load.hits.keys().filter(|_| worker.is_warm));

    let insist = |pass: &Pass, has_passed: bool| {
        let Some((place, why)) = pass.failure.clone() else { return Ok(()) };
        let name = harness.name(tests[place]);
        Err(match has_passed {
            true => LabError::FlakyTest { place, name, why },
            false => LabError::FailingTest { place, name, why },
        })
    };
    let first = Pass::run(&mut worker, tests, &orders, false)?;
    insist(&first, false)?;
    baseline.is_stateful = worker.has_changed();
    let second = Pass::run(&mut worker, tests, &orders, H::SHARES_STATE)?;
    if second.failure.is_some() && H::SHARES_STATE {
        debug!("a test failed on its second run, so the tests run twice more from a fresh state");
        baseline.is_stateful = true;
        // Twice, or a test that fails every other time would get through.
        for _ in 0..2 {
            worker.renew();
            insist(&Pass::run(&mut worker, tests, &orders, false)?, true)?;
        }
    } else {
        insist(&second, true)?;
    }

    for ((first, time), (second, _)) in first.traces.into_iter().zip(second.traces) {
        let mut probes: Vec<_> = first.hits.keys().chain(second.hits.keys()).copied().collect();
        probes.sort_unstable();
        probes.dedup();
        let count = |trace: &Trace, probe| trace.hits.get(probe).map_or(0, |&(count, _)| count);
        baseline
            .once
            .extend(probes.iter().filter(|probe| count(&first, *probe) > count(&second, *probe)));
        let steady = |probe| {
            first
                .hits
                .get(probe)
                .copied()
                .filter(|value| baseline.is_warm && second.hits.get(probe) == Some(value))
        };
        let values = probes.iter().map(steady).collect();
        let ticks = first.ticks.max(second.ticks);
        baseline.tests.push(TestTrace {
            probes,
            values,
            ticks,
            time,
            calls: first.calls,
            recorded: first.recorded,
        });
    }
    debug!(
        "the tests pass in {:.1?}; {}, and {}",
        baseline.tests.iter().map(|test| test.time).sum::<Duration>(),
        if baseline.is_warm { "they can share a process" } else { "each needs a process" },
        if baseline.is_stateful { "they leave state behind" } else { "they leave no state" },
    );
    Ok(baseline)
}
