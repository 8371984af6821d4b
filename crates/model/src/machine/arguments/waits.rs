//! The waits worth sending where variables hold timers.

use smallvec::{SmallVec, smallvec};

use super::Side;

/// While no timer has more milliseconds left, time passes one at a time.
const BRIEF: i64 = 16;
/// Timers whose milliseconds differ by a multiple of this are in step.
const BEAT: i64 = 10;

/// Until the next timer runs out or meets what it is compared with, and until just
/// before. Also returns whether they are exhaustive, as they are if one is a single millisecond:
/// every longer wait is a row of those.
///
/// A timer that starts after a wait until just before is a millisecond out of step with the others.
/// If that could happen again and again, every combination of values would be reached. So such a
/// wait is sent only while all timers are in step.
pub(super) fn with_countdowns(sides: &[Side<'_>]) -> (SmallVec<[i64; 4]>, bool) {
    let model = sides[0].machine.model;
    let (layout, thresholds) = (&model.program.layout, &model.program.countdowns.thresholds);
    let values = sides.iter().flat_map(|side| model.countdowns(side.config));
    let values: SmallVec<[i64; 8]> = values.filter(|&ms| ms > 0).collect();
    let clocks = || {
        sides.iter().flat_map(|side| match model.window(side.config) {
            Some(window) => smallvec![window.closes],
            None => SmallVec::<[i64; 4]>::from_iter(layout.remaining(side.config)),
        })
    };
    let running = || values.iter().copied().chain(clocks());

    let to_thresholds = values.iter().flat_map(|ms| thresholds.iter().map(move |at| ms - at));
    let crossings = sides.iter().flat_map(|side| side.machine.crossings(side.config));
    let (leaving, ahead): (Vec<_>, Vec<_>) = crossings.partition(|it| it.leaves_boundary);
    let to_boundaries = to_thresholds.filter(|&ms| ms > 0).chain(ahead.iter().map(|it| it.ms));
    let Some(next) = to_boundaries.chain(clocks()).min() else {
        return (SmallVec::new(), true);
    };
    let mut waits: SmallVec<[i64; 4]> = smallvec![next.max(1)];
    let is_in_step = running().zip(running().skip(1)).all(|(one, other)| (one - other) % BEAT == 0);
    let is_brief = running().all(|ms| ms <= BRIEF);
    if (is_in_step || is_brief) && next > 1 {
        waits.push(next - 1);
    }
    if is_brief || is_in_step && values.iter().any(|ms| thresholds.contains(ms)) {
        waits.push(1);
    }
    waits.extend(leaving.iter().map(|it| it.ms).filter(|&ms| is_in_step && ms < next));
    waits.sort_unstable();
    waits.dedup();
    let is_exhaustive = waits[0] == 1;
    (waits, is_exhaustive)
}
