//! The cuts from which shorter tests are made. They work alike on stimuli and on edges.
//!
//! Each caller has its own loop and order, since what judges a candidate costs so differently: the
//! monitors of a goal, an implementation, or a run of mutants.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;
use sneakpath_model::{InputId, Stimulus};

/// The sizes of the cuts to try: from `size` down to 1.
pub(crate) fn halvings(size: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(size), |size| Some(size / 2)).take_while(|&size| size > 0)
}

/// The steps with `middle` in place of a range.
pub(crate) fn replaced<T: Clone>(steps: &[T], range: Range<usize>, middle: &[T]) -> Vec<T> {
    [&steps[..range.start], middle, &steps[range.end..]].concat()
}

/// For each place on a walk, the index of the last visit to it. The steps between are a loop.
pub(crate) fn last_visits<P: Eq + Hash>(places: impl Iterator<Item = P> + Clone) -> Vec<usize> {
    let last: FxHashMap<_, _> = places.clone().zip(0..).collect();
    places.map(|place| last[&place]).collect()
}

/// The steps in pieces that could each be one step: a run of waits, or any other step alone.
pub(crate) fn by_runs_of_waits(
    steps: &[Stimulus],
    wait: InputId,
) -> impl Iterator<Item = &[Stimulus]> {
    steps.chunk_by(move |one, next| one.input == wait && next.input == wait)
}
