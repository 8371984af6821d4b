//! Runs monitors along whole tests, each only from the first step that concerns it.

use rustc_hash::FxHashMap;
use sneakpath_model::Mark;

use super::matrix::{Cause, Cell, Row};
use crate::explore::monitor::{Monitor, Phase};
use crate::explore::parallel::map_with_walker;
use crate::explore::space::{Edge, Node, Walker};
use crate::progress::Progress;

/// Tests as the model runs them, with the places where the cues of some monitors occur.
pub(crate) struct Recording<'p> {
    paths: &'p [Vec<Edge>],
    monitors: &'p [Monitor<'p>],
    /// Pairs of a test and a step, in order.
    places: FxHashMap<Mark, Vec<(u32, u32)>>,
}

impl<'p> Recording<'p> {
    pub fn new(walker: &Walker<'_>, paths: &'p [Vec<Edge>], monitors: &'p [Monitor<'p>]) -> Self {
        let mut places: FxHashMap<_, Vec<_>> =
            monitors.iter().map(|each| (each.cue(), Vec::new())).collect();
        for (test, path) in (0..).zip(if monitors.is_empty() { &[] } else { paths }) {
            let steps =
                (0..).zip(path).map(|(step, edge)| (step, &walker.label(edge.label).marks[..]));
            // A test of no steps sees nothing, not even what the reset did.
            let reset = (!path.is_empty()).then_some((0, walker.space.start_marks()));
            for (step, marks) in reset.into_iter().chain(steps) {
                for mark in marks.iter().filter(|mark| !matches!(mark, Mark::Clause(_))) {
                    if let Some(places) = places.get_mut(mark) {
                        places.push((test, step));
                    }
                }
            }
        }
        Self { paths, monitors, places }
    }

    /// One row for each monitor, on all workers.
    pub fn rows(&self, walker: &Walker<'_>, progress: &dyn Progress) -> Vec<Row> {
        map_with_walker(walker, self.monitors, progress, |walker, monitor| {
            self.cells(walker, monitor).collect()
        })
    }

    /// The rows without the tests that do not meet their monitor.
    pub fn meetings(&self, walker: &Walker<'_>, progress: &dyn Progress) -> Vec<Row> {
        map_with_walker(walker, self.monitors, progress, |walker, monitor| {
            self.cells(walker, monitor).filter(|(_, cell)| cell.is_kill()).collect()
        })
    }

    /// For each monitor, whether any test meets it.
    pub fn met(&self, walker: &Walker<'_>, progress: &dyn Progress) -> Vec<bool> {
        map_with_walker(walker, self.monitors, progress, |walker, monitor| {
            self.cells(walker, monitor).any(|(_, cell)| cell.is_kill())
        })
    }

    fn cells(
        &self,
        walker: &mut Walker<'_>,
        monitor: &Monitor<'_>,
    ) -> impl Iterator<Item = (u32, Cell)> {
        let start = monitor.start(walker);
        let places = self.places.get(&monitor.cue()).map_or(&[][..], Vec::as_slice);
        places.chunk_by(|a, b| a.0 == b.0).map(move |cues| {
            let test = cues[0].0;
            (test, replay(walker, monitor, start, &self.paths[test as usize], cues))
        })
    }
}

/// Skips from cue to cue while the monitor is idle.
fn replay(
    walker: &mut Walker<'_>,
    monitor: &Monitor<'_>,
    start: Phase,
    path: &[Edge],
    cues: &[(u32, u32)],
) -> Cell {
    let (mut phase, mut step) = (start, 0);
    let mut cues = cues.iter().map(|&(_, step)| step as usize);
    loop {
        if phase == Phase::Idle {
            step = cues.find(|&cue| cue >= step).unwrap_or(path.len());
        }
        let Some(&edge) = path.get(step) else { return Cell::Passed };
        let from = step.checked_sub(1).map_or(Node::START, |before| path[before].target);
        phase = monitor.advance(walker, phase, from, edge);
        match phase {
            Phase::Met => return Cell::Killed { step: step as u32, cause: Cause::Wrong },
            Phase::Lost => return Cell::Passed,
            _ => step += 1,
        }
    }
}
