//! Explores some of the code for another job, and hands over all that ran.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use sneakpath_connect::calls::{Catalogue, Run, Script};
use sneakpath_mutate::CallLab;

use crate::budget::Budget;
use crate::exploring::Patience;
use crate::{Result, Search};

/// Its budget ends it.
const PATIENCE: Patience = Patience { idle_rounds: 1000, share: 1.0 };

/// A script, and what it did.
pub struct Sample {
    pub script: Script,
    pub run: Run,
    /// Whether each argument is of the sort that its input most likely has.
    pub is_trusted: bool,
}

/// The catalogue is the lab's, perhaps with narrower sorts, and only the `wanted` are called. The
/// scripts that did something new come first.
pub fn sample(
    lab: &mut CallLab<'_>,
    (catalogue, wanted): (Catalogue, &[usize]),
    seed: u64,
    budget: &Budget,
) -> Result<Vec<Sample>> {
    let others = Vec::from_iter((0..catalogue.callables.len()).filter(|it| !wanted.contains(it)));
    let mut search = Search::new(catalogue.into(), &lab.mutants().files, seed).with_waits();
    others.into_iter().for_each(|it| search.retire(it));
    let mut all = Vec::new();
    search.explore((lab, budget), PATIENCE, |_, entry| all.push(entry.clone()))?;
    let novel = FxHashSet::from_iter(search.corpus.entries.iter().map(Rc::as_ptr));
    all.sort_by_key(|it| !novel.contains(&Rc::as_ptr(it)));
    let samples = all.into_iter().map(|it| Sample {
        is_trusted: search.trusts(&it.script),
        script: it.script.clone(),
        run: it.seen.run.clone(),
    });
    Ok(samples.collect())
}
