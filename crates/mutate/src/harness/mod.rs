//! What holds for any way to run tests on mutants: with a model as oracle, or the user's own.

mod error;
mod lab_error;

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use sneakpath_connect::mutant_switch::{Trace, Tracing};
use sneakpath_engine::{Cause, Cell};

pub use self::error::{CommandError, HarnessError, ReportError};
pub use self::lab_error::LabError;
use crate::placer::{Probe, ProbeKind};

/// A test is taken to loop for ever after this many times its usual ticks, and so many more.
const TICK_FACTOR: u64 = 10;
const TICK_MARGIN: u64 = 10_000;

/// How mutants are run.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub workers: usize,
    /// Builds each mutant by itself, which is slow and the measure of all else.
    pub is_isolated: bool,
    /// Whether the baseline keeps the tests' calls into the mutated code.
    pub records_calls: bool,
    /// Whether a mutant meets no more of the user's own tests once one has killed it.
    pub stops_at_kill: bool,
    /// Whether the mutants are too few to repay the runs that find the fastest way for own tests.
    pub is_brief: bool,
}

/// What came of one mutant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MutantResult {
    /// It does not compile, in these words.
    NotViable(String),
    /// A cell for each test that was asked for.
    Row(Vec<Cell>),
}

/// Mutants, each with the places of the tests that it is to meet.
pub type Wanted = [(usize, Vec<usize>)];

/// Takes a mutant, the places of its tests, and what came of them.
pub type Keep<'a> = dyn Fn(usize, &[usize], MutantResult) + Sync + 'a;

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
    /// For each of `probes`, its count and hash, if they are the same on every run.
    pub(crate) values: Vec<Option<(u64, u64)>>,
}

/// What the tests do to the unmutated code.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    pub tests: Vec<TestTrace>,
    /// The probes that a process hits only once: as it loads, or to fill a cache. What happens there
    /// can show in any test, and only in a process that has the mutant from its start.
    pub once: HashSet<usize>,
}

/// How one test ended.
#[derive(Clone, Debug, Default)]
pub enum Verdict {
    #[default]
    Passed,
    Failed {
        /// Counted from 0; always 0 for a test that has no steps of the model.
        step: u32,
        cause: Cause,
        why: String,
    },
}

impl MutantResult {
    /// Whether it compiles, and no test is known to kill it.
    pub fn survives(&self) -> bool {
        matches!(self, Self::Row(cells) if !cells.iter().any(|cell| cell.is_kill()))
    }
}

impl Plan {
    pub(crate) fn tracing(self) -> Tracing {
        if self.records_calls { Tracing::Calls } else { Tracing::All }
    }
}

impl TestTrace {
    /// Whether the test passes that probe.
    pub fn hits(&self, probe: usize) -> bool {
        self.probes.binary_search(&probe).is_ok()
    }

    /// The count and the hash of what passes a probe, if they are the same on every run.
    pub(crate) fn values_at(&self, probe: usize) -> Option<(u64, u64)> {
        self.values[self.probes.binary_search(&probe).ok()?]
    }

    /// Whether another run of the test has hit the same probes, with the same values.
    pub(crate) fn is_like(&self, other: &Trace) -> bool {
        let is_same = |(probe, usual): (&usize, &Option<_>)| {
            other.hits.get(probe).is_some_and(|hits| usual.is_none() || hits.whole() == *usual)
        };
        self.probes.len() == other.hits.len() && self.probes.iter().zip(&self.values).all(is_same)
    }

    /// The cell of a mutant that has passed this test. `seen` gives what passed each of its sites:
    /// `None` if that is not known, and `Some(None)` if nothing did.
    pub(crate) fn infection(
        &self,
        sites: &[usize],
        probes: &[Probe],
        seen: impl Fn(usize) -> Option<Option<(u64, u64)>>,
    ) -> Cell {
        // Until a value at its site differs, a mutant does exactly as the original does.
        let differs = |&site: &usize| match self.probes.binary_search(&site) {
            Err(_) => Some(seen(site)?.is_some()),
            Ok(at) if probes[site].kind == (ProbeKind::Site { tracks_infection: true }) => {
                Some(seen(site)?? != self.values[at]?)
            }
            Ok(_) => None,
        };
        let verdicts: Vec<_> = sites.iter().map(differs).collect();
        if verdicts.contains(&Some(true)) {
            Cell::Unseen
        } else if verdicts.is_empty() || verdicts.contains(&None) {
            Cell::Passed
        } else {
            Cell::Uninfected
        }
    }
}

impl Coverage {
    pub(crate) fn reaches(&self, test: usize, probe: usize) -> bool {
        self.once.contains(&probe) || self.tests[test].hits(probe)
    }

    /// Those of the probes that any test hits.
    pub(crate) fn hit<'a>(&self, probes: &'a [Probe]) -> Vec<&'a Probe> {
        let by_tests = self.tests.iter().flat_map(|test| &test.probes);
        let hit: HashSet<_> = by_tests.chain(&self.once).collect();
        hit.into_iter().filter_map(|&probe| probes.get(probe)).collect()
    }
}

impl Verdict {
    /// For a test that has no steps of the model.
    pub fn failed(cause: Cause, why: impl Into<String>) -> Self {
        Self::Failed { step: 0, cause, why: why.into() }
    }

    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Failed { .. })
    }

    pub(crate) fn ends_process(&self) -> bool {
        matches!(self, Self::Failed { cause: Cause::Crash | Cause::Hang, .. })
    }
}

pub(crate) fn tick_limit(usual: u64) -> u64 {
    TICK_FACTOR * usual + TICK_MARGIN
}

/// As [`on_workers`], with a result for each item.
pub(crate) fn map_on_workers<T: Sync, R: Send, E: Send>(
    workers: usize,
    items: &[T],
    each: impl Fn(&T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let results = Mutex::new(BTreeMap::new());
    let keep = |(): &mut (), &place: &usize| {
        let result = each(&items[place])?;
        results.lock().unwrap_or_else(PoisonError::into_inner).insert(place, result);
        Ok(())
    };
    on_workers(workers, &Vec::from_iter(0..items.len()), || Ok(()), keep)?;
    Ok(results.into_inner().unwrap_or_else(PoisonError::into_inner).into_values().collect())
}

/// Shares out the items among threads. Each has a `state` of its own, and an error stops them all.
pub(crate) fn on_workers<T: Sync, S, E: Send>(
    workers: usize,
    items: &[T],
    state: impl Fn() -> Result<S, E> + Sync,
    each: impl Fn(&mut S, &T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut state = state()?;
        while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
            each(&mut state, item).inspect_err(|_| next.store(items.len(), Ordering::Relaxed))?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter((0..workers.min(items.len())).map(|_| scope.spawn(work)));
        let join = |thread: thread::ScopedJoinHandle<'_, _>| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        threads.into_iter().try_for_each(join)
    })
}
