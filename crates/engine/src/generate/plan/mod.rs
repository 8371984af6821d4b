//! The one search that covers any mix of goals in few steps.
//!
//! It is greedy: each round takes whichever meets most per step, a continuation of the current
//! test or a new test that starts with some monitor's witness. The witnesses guarantee the end.

mod extend;
mod fresh;
mod polish;
mod prune;
mod watcher;

use extend::Extender;
use fixedbitset::FixedBitSet;
use fresh::FreshTests;
pub(crate) use prune::prune;
use watcher::Watcher;

use crate::explore::monitor::Monitor;
use crate::explore::space::{Edge, Walker};
use crate::explore::witness::SearchResult;
use crate::progress::Progress;
use crate::score::replay::Recording;

/// A continuation is preferred to a new test unless that is this many times as good: the new test
/// will still be there afterwards, while this place would have to be reached again.
const STAYING_BONUS: f32 = 20.0;
const READABLE_STEPS: usize = 25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    /// Only the total counts.
    Any,
    /// A long test ends where starting another costs little, since people read these.
    Readable,
}

/// How hard each round looks. It falls as work is done, so that large jobs still end soon.
#[derive(Clone, Copy)]
struct Effort {
    /// The branches that the beam keeps.
    width: usize,
    lookahead: usize,
}

impl Effort {
    fn after(work: usize) -> Self {
        let (width, lookahead) = match work / 20_000_000 {
            0 | 1 => (6, 6),
            2 => (3, 5),
            3 => (1, 4),
            _ => (1, 1),
        };
        Self { width, lookahead }
    }
}

/// Some steps, and the weight that they meet per step.
struct Proposal {
    path: Vec<Edge>,
    worth: f32,
}

impl Proposal {
    fn or_better(self, other: Option<Self>) -> Self {
        other.filter(|other| other.worth >= self.worth).unwrap_or(self)
    }
}

/// New tests that meet each monitor which has a witness and which the given tests do not meet.
pub(crate) fn cover(
    walker: &mut Walker<'_>,
    monitors: &[Monitor<'_>],
    outcomes: &[SearchResult],
    given: &[Vec<Edge>],
    length: Length,
    progress: &dyn Progress,
) -> Vec<Vec<Edge>> {
    let met = Recording::new(walker, given, monitors).met(walker, &crate::Silent);
    let is_wanted = |&monitor: &usize| !met[monitor] && outcomes[monitor].witness().is_some();
    let mut wanted = FixedBitSet::with_capacity(monitors.len());
    wanted.extend((0..monitors.len()).filter(is_wanted));

    progress.begin("planning", Some(wanted.count_ones(..) as u64));
    let mut watcher = Watcher::new(walker, monitors, wanted.clone());
    let mut fresh_tests = FreshTests::new(&mut watcher, outcomes);
    let mut extender = Extender::default();
    let (mut paths, mut cursor) = (Vec::<Vec<Edge>>::new(), watcher.reset());
    loop {
        let effort = Effort::after(watcher.work);
        let Some(fresh) = fresh_tests.best(&mut watcher, 2 * effort.width) else { break };
        let is_long = |path: &Vec<Edge>| {
            length == Length::Readable && path.len() >= READABLE_STEPS.max(4 * fresh.path.len())
        };
        let current = paths.last_mut().filter(|path| !is_long(path));
        let extension = current.as_ref().and_then(|_| extender.best(&mut watcher, &cursor, effort));
        match current
            .zip(extension.filter(|extension| STAYING_BONUS * extension.worth >= fresh.worth))
        {
            Some((path, extension)) => {
                cursor = watcher.follow(&cursor, &extension.path);
                path.extend(extension.path);
            }
            None => {
                let start = watcher.reset();
                cursor = watcher.follow(&start, &fresh.path);
                paths.push(fresh.path);
            }
        }
        progress.advance(watcher.commit(&mut cursor) as u64);
    }
    prune::prune(walker, monitors, &wanted, &mut paths, progress);
    paths
}
