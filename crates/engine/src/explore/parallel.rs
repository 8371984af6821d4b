//! Spreads independent jobs over all workers, with the same result on any number of them.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::explore::space::Walker;
use crate::progress::Progress;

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
    // Enough chunks to even out the load. A walker can be large, so each thread copies it only once.
    let chunk = items.len().div_ceil(32 * rayon::current_num_threads()).max(1);
    let (checkpoint, spare) = (walker.checkpoint(), Mutex::new(Vec::new()));
    let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
    let results = items.par_chunks(chunk).with_max_len(1).flat_map_iter(|items| {
        let idle = spare().pop();
        let mut own = idle.unwrap_or_else(|| walker.fork());
        progress.advance(items.len() as u64);
        let run = |item| {
            own.rewind(checkpoint);
            own.exact = walker.exact;
            job(&mut own, item)
        };
        let results: Vec<_> = items.iter().map(run).collect();
        spare().push(own);
        results
    });
    results.collect()
}
