//! Cuts from a planned suite what later tests have made redundant.

use fixedbitset::FixedBitSet;

use super::polish::Polisher;
use crate::explore::monitor::Monitor;
use crate::explore::space::{Edge, Walker};
use crate::progress::Progress;
use crate::score::matrix::Cell;
use crate::score::replay::Recording;

/// Each test keeps only what it takes to meet the wanted monitors that no other test meets.
pub(crate) fn prune(
    walker: &mut Walker<'_>,
    monitors: &[Monitor<'_>],
    wanted: &FixedBitSet,
    paths: &mut Vec<Vec<Edge>>,
    progress: &dyn Progress,
) {
    progress.begin("pruning", Some(monitors.len() as u64));
    let rows = Recording::new(walker, paths, monitors).meetings(walker, progress);
    let mut met_by_test = vec![Vec::new(); paths.len()];
    let mut meetings = vec![0_usize; monitors.len()];
    for monitor in wanted.ones() {
        for &(test, cell) in &rows[monitor] {
            if let Cell::Killed { step, .. } = cell {
                met_by_test[test as usize].push((monitor, step as usize));
                meetings[monitor] += 1;
            }
        }
    }
    let mut polisher = Polisher::new();
    for (path, met) in paths.iter_mut().zip(met_by_test) {
        let own: Vec<_> = met.iter().filter(|(monitor, _)| meetings[*monitor] == 1).collect();
        path.truncate(own.iter().map(|(_, step)| step + 1).max().unwrap_or(0));
        let mut own: Vec<_> = own.iter().map(|(monitor, _)| &monitors[*monitor]).collect();
        let plain = path.clone();
        polisher.polish(walker, &mut own, path);
        let changed = *path != plain;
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
