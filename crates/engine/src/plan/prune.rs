//! Cuts from a planned suite what later tests have made redundant.

use fixedbitset::FixedBitSet;

use crate::matrix::Cell;
use crate::monitor::Monitor;
use crate::progress::Progress;
use crate::replay::Recording;
use crate::space::{Edge, Node, Walker};

/// Monitor steps to spend on trying to cut loops out of tests.
const LOOP_CUTTING_WORK: usize = 30_000_000;

/// Each test keeps only what it takes to meet the wanted monitors that no other test meets.
pub(super) fn prune(
    walker: &mut Walker<'_>,
    monitors: &[Monitor<'_>],
    wanted: &FixedBitSet,
    paths: &mut Vec<Vec<Edge>>,
    progress: &dyn Progress,
) {
    progress.begin("pruning", Some(monitors.len() as u64));
    let rows = Recording::new(walker, paths).rows(walker, monitors, progress);
    let mut met_by_test = vec![Vec::new(); paths.len()];
    let mut meetings = vec![0_usize; monitors.len()];
    for monitor in wanted.ones() {
        for &(test, cell) in &rows[monitor] {
            if let Cell::Killed { step } = cell {
                met_by_test[test as usize].push((monitor, step as usize));
                meetings[monitor] += 1;
            }
        }
    }
    let mut work = LOOP_CUTTING_WORK;
    for (path, met) in paths.iter_mut().zip(met_by_test) {
        let own: Vec<_> = met.iter().filter(|(monitor, _)| meetings[*monitor] == 1).collect();
        path.truncate(own.iter().map(|(_, step)| step + 1).max().unwrap_or(0));
        let mut own: Vec<_> = own.iter().map(|(monitor, _)| &monitors[*monitor]).collect();
        let changed = cut_loops(walker, &mut own, path, &mut work);
        for &(monitor, step) in &met {
            let kept = if changed {
                monitors[monitor].met_after(walker, path).is_some()
            } else {
                step < path.len()
            };
            meetings[monitor] -= usize::from(!kept);
        }
    }
    paths.retain(|path| !path.is_empty());
}

/// Removes stretches that come back to the node they left, where all monitors are still met.
fn cut_loops(
    walker: &mut Walker<'_>,
    monitors: &mut [&Monitor<'_>],
    path: &mut Vec<Edge>,
    work: &mut usize,
) -> bool {
    let length = path.len();
    let mut from = 0;
    while from < path.len() && *work > 0 {
        let node = from.checked_sub(1).map_or(Node::START, |before| path[before].target);
        let returns = (from..path.len()).filter(|&last| path[last].target == node).take(3);
        let shorter =
            returns.map(|last| [&path[..from], &path[last + 1..]].concat()).find(|shorter| {
                let missed = monitors
                    .iter()
                    .position(|monitor| monitor.met_after(walker, shorter).is_none());
                *work = work.saturating_sub(
                    shorter.len() * missed.map_or(monitors.len(), |tried| tried + 1),
                );
                // The monitor that one cut loses is the likeliest to be lost by the next.
                missed.inspect(|&missed| monitors[..=missed].rotate_right(1)).is_none()
            });
        match shorter {
            Some(shorter) => *path = shorter,
            None => from += 1,
        }
    }
    path.len() < length
}
