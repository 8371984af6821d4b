//! Enumerates sequences depth first, within a budget.

use std::sync::Arc;

use crate::budget::Budget;

/// Which sequences are wanted.
pub(super) trait Shape {
    /// What may come next, if [`Self::admits`] agrees.
    fn successors(&self, path: &[u32]) -> &[u32];

    fn admits(&self, _path: &[u32], _next: u32) -> bool {
        true
    }

    fn is_wanted(&self, path: &[u32]) -> bool;
}

pub(super) struct Walks {
    /// In ascending order.
    pub listed: Vec<Arc<[u32]>>,
    pub counted: usize,
    /// Whether the count came to an end.
    pub is_all: bool,
}

/// All the sequences listed have at most this many symbols for each goal of the budget.
const SYMBOLS_PER_GOAL: usize = 4;
/// Looking along a path costs one more unit of work for this many of its symbols.
const SYMBOLS_PER_WORK: usize = 8;
/// How much work one first symbol gets at a time.
const TURN: usize = 4096;

/// The search below one first symbol.
struct Descent {
    path: Vec<u32>,
    /// For each symbol of the path, how many of its successors have been tried.
    tried: Vec<usize>,
}

impl Descent {
    /// Makes one move. Returns whether that made the path longer.
    fn advance(&mut self, shape: &impl Shape) -> bool {
        let Some(tried) = self.tried.last_mut() else { return false };
        let Some(&next) = shape.successors(&self.path).get(*tried) else {
            self.path.pop();
            self.tried.pop();
            return false;
        };
        *tried += 1;
        let is_admitted = shape.admits(&self.path, next);
        if is_admitted {
            self.path.push(next);
            self.tried.push(0);
        }
        is_admitted
    }
}

impl Walks {
    /// The first symbols take turns, so that what fits in the list is spread over all of them.
    pub fn of(shape: &impl Shape, firsts: &[u32], most: usize, budget: Budget) -> Self {
        let mut walks = Self { listed: Vec::new(), counted: 0, is_all: false };
        let mut room = budget.mutants() * SYMBOLS_PER_GOAL;
        let mut offer = |path: &[u32]| {
            let is_wanted = shape.is_wanted(path);
            walks.counted += usize::from(is_wanted);
            if is_wanted && walks.listed.len() < most && path.len() <= room {
                room -= path.len();
                walks.listed.push(path.into());
            }
            is_wanted
        };
        let mut descents = Vec::new();
        for &first in firsts {
            offer(&[first]);
            descents.push(Descent { path: vec![first], tried: vec![0] });
        }
        let mut work = 0;
        while !descents.is_empty() && work < budget.search_steps() {
            descents.retain_mut(|descent| {
                let end = budget.search_steps().min(work + TURN);
                while work < end && !descent.path.is_empty() {
                    work += 1 + descent.path.len() / SYMBOLS_PER_WORK;
                    if descent.advance(shape) && offer(&descent.path) {
                        break;
                    }
                }
                !descent.path.is_empty()
            });
        }
        walks.is_all = descents.is_empty();
        walks.listed.sort_unstable();
        walks
    }
}
