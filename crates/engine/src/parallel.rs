//! Spreads independent jobs over all workers, with the same result on any number of them.

use rayon::prelude::*;

use crate::progress::Progress;
use crate::space::Walker;

/// For a worker. Expressions are read, compiled and evaluated by recursion,
/// as deep as the readers allow.
pub const STACK_BYTES: usize = 64 << 20;

/// Runs a job for each item, each on the walker as it is now.
pub(crate) fn map_with_walker<'s, T: Sync, R: Send>(
    walker: &Walker<'s>,
    items: &[T],
    progress: &dyn Progress,
    job: impl Fn(&mut Walker<'s>, &T) -> R + Sync,
) -> Vec<R> {
    // Enough chunks to even out the load, and few enough that copying the walker does not count.
    let chunk = items.len().div_ceil(32 * rayon::current_num_threads()).max(1);
    let results = items.par_chunks(chunk).with_max_len(1).flat_map_iter(|items| {
        let mut walker = walker.clone();
        let (checkpoint, job) = (walker.checkpoint(), &job);
        progress.advance(items.len() as u64);
        items.iter().map(move |item| {
            walker.rewind(checkpoint);
            job(&mut walker, item)
        })
    });
    results.collect()
}
