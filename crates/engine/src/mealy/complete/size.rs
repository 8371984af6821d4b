//! How large a complete suite will be, known before it is built.

use super::mealy::State;
use super::problem::Problem;

/// Past this many inputs, any branching at all is beyond every limit.
const DEPTH_COUNTED: usize = 1000;

/// The steps of the tests that end traversals. `cost` gives those for one test, from the depth of
/// its transition's source, the length of the word and the state that this ends in.
/// Counting stops soon after `limit`.
pub(super) fn estimate(
    problem: &Problem,
    limit: usize,
    cost: impl Fn(usize, usize, State) -> f64,
) -> f64 {
    let Problem { mealy, traversal, .. } = problem;
    let depth = mealy.states().map(|state| mealy.depth(state)).sum::<usize>() / mealy.len();
    let mut arrivals = vec![0.0; mealy.len()];
    mealy.chords().for_each(|(from, input)| arrivals[mealy.target(from, input).index()] += 1.0);

    // The words of the least length are counted without listing them.
    let length = traversal.least_depth();
    let mut ends = arrivals.clone();
    for _ in 0..length.min(DEPTH_COUNTED) {
        let mut next = vec![0.0; mealy.len()];
        mealy.exits().for_each(|(from, input)| {
            next[mealy.target(from, input).index()] += ends[from.index()]
        });
        ends = next;
    }
    let reached = mealy.states().filter(|state| ends[state.index()] > 0.0);
    let least: f64 = reached
        .map(|state| ends[state.index()] * cost(depth, length.saturating_add(1), state))
        .sum();

    let mut listed = 0.0;
    for state in
        mealy.states().filter(|state| least <= limit as f64 && arrivals[state.index()] > 0.0)
    {
        for stop in traversal.stops(mealy, state) {
            let is_end = stop.is_last || mealy.moves(stop.state).next().is_none();
            listed += if is_end {
                arrivals[state.index()] * cost(depth, stop.depth + 1, stop.state)
            } else {
                0.0
            };
            if listed + stop.depth as f64 > limit as f64 {
                return listed + stop.depth as f64;
            }
        }
    }
    least.max(listed)
}
