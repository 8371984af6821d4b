//! Counts what suites kill of all the transfer mutants of a plain Mealy machine, without listing them.
//!
//! In a complete machine, moving a reachable transition from `q` to `r` is harmless exactly when the
//! model's `q` and `r` are equivalent. If they are, the mutant's state stays equivalent to the
//! model's. If it is harmless, the mutant's `r` behaves as the model's `q`, so each state of the
//! mutant behaves as it does in the model; `r` too, which therefore behaves as `q` in the model.

mod partial;
mod state_sets;
mod table;

use fixedbitset::FixedBitSet;
use partial::Product;
use rayon::prelude::*;
use state_sets::{StateSets, Trace};
pub(crate) use table::Table;

use crate::explore::space::StateSpace;
use crate::progress::Progress;
use crate::score::arithmetic::{Fate, Overlap, Share};
use crate::suite::Test;

/// Transitions in one worker's turn.
const BATCH: usize = 256;

/// Exact counts over all transfer mutants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TransferCount {
    pub total: usize,
    pub equivalent: usize,
    /// Only a partial machine can have any of these two.
    pub unspecified: usize,
    pub unknown: usize,
    pub killed_by_any: usize,
    /// For each two suites, how many both kill.
    killed: Vec<Vec<usize>>,
}

impl TransferCount {
    /// Nothing unless the model is a plain Mealy machine.
    pub fn of(space: &StateSpace<'_>, suites: &[&[Test]], progress: &dyn Progress) -> Option<Self> {
        Some(Self::take(&Table::of(space.model())?, space, suites, progress))
    }

    pub(crate) fn take(
        table: &Table,
        space: &StateSpace<'_>,
        suites: &[&[Test]],
        progress: &dyn Progress,
    ) -> Self {
        let traces: Vec<_> = suites.iter().map(|suite| Trace::new(table, suite)).collect();
        let transitions = Vec::from_iter(0..table.targets.len() as u32);
        let steps = space.budget().transfer_steps(table.states());
        progress.begin("counting transfer mutants", Some(transitions.len() as u64));
        let batches = transitions.par_chunks(BATCH).map(|batch| {
            let (mut counts, mut sets) = (Self::empty(suites.len()), StateSets::new(table));
            for &transition in batch {
                counts.count(table, transition, &traces, &mut sets, steps);
            }
            progress.advance(batch.len() as u64);
            counts
        });
        batches.reduce(|| Self::empty(suites.len()), Self::plus)
    }

    /// MS.
    pub fn score(&self, suite: usize) -> Share {
        Share { killed: self.killed[suite][suite], of: self.scored() }
    }

    pub fn overlap(&self, suites: [usize; 2]) -> Overlap {
        let both = self.killed[suites[0]][suites[1]];
        let only = suites.map(|suite| self.score(suite).killed - both);
        Overlap { both, only, neither: self.scored() - both - only[0] - only[1] }
    }

    fn scored(&self) -> usize {
        self.total - self.equivalent - self.unspecified
    }

    pub(crate) fn with_fate(&self, fate: Fate) -> usize {
        match fate {
            Fate::Killable => self.scored() - self.unknown,
            Fate::Equivalent => self.equivalent,
            Fate::Unspecified => self.unspecified,
            Fate::Unknown => self.unknown,
        }
    }

    fn empty(suites: usize) -> Self {
        let killed = vec![vec![0; suites]; suites];
        Self { total: 0, equivalent: 0, unspecified: 0, unknown: 0, killed_by_any: 0, killed }
    }

    fn count(
        &mut self,
        table: &Table,
        transition: u32,
        traces: &[Trace],
        sets: &mut StateSets<'_>,
        steps: usize,
    ) {
        let others = table.states() - 1;
        self.total += others;
        let Some(target) = table.targets[transition as usize] else {
            self.equivalent += others;
            return;
        };
        let mut mutants = FixedBitSet::with_capacity(table.states());
        mutants.extend((0..table.states()).filter(|&state| !table.are_alike(target, state as u32)));
        let count = mutants.count_ones(..);
        self.equivalent += others - count;

        let survivors: Vec<_> =
            traces.iter().map(|trace| sets.survivors(trace, transition, &mutants)).collect();
        for (row, one) in self.killed.iter_mut().zip(&survivors) {
            for (both, other) in row.iter_mut().zip(&survivors) {
                *both += count - one.union_count(other);
            }
            mutants.intersect_with(one);
        }
        self.killed_by_any += count - mutants.count_ones(..);

        if table.is_partial {
            let mut product = Product::new(table, transition, steps);
            for fate in mutants.ones().map(|mutant| product.fate(target, mutant as u32)) {
                self.equivalent += usize::from(fate == Fate::Equivalent);
                self.unspecified += usize::from(fate == Fate::Unspecified);
                self.unknown += usize::from(fate == Fate::Unknown);
            }
        }
    }

    fn plus(mut self, other: Self) -> Self {
        self.total += other.total;
        self.equivalent += other.equivalent;
        self.unspecified += other.unspecified;
        self.unknown += other.unknown;
        self.killed_by_any += other.killed_by_any;
        let cells = self.killed.iter_mut().flatten().zip(other.killed.iter().flatten());
        cells.for_each(|(sum, more)| *sum += more);
        self
    }
}
