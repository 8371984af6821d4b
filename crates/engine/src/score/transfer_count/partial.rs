//! Decides the survivors of a partial machine.
//!
//! No test sends what the model forbids, so a target that only allows more is harmless, and the
//! change itself can make it so. One that allows less may be unspecified. Classes of states do not
//! show that; the product does.

use super::table::Table;
use crate::explore::space::FastSet;
use crate::score::arithmetic::Fate;

/// The searches for one transition's mutants, which share a limit on their steps.
pub(super) struct Product<'t> {
    table: &'t Table,
    transition: u32,
    steps_left: usize,
    /// The model's state and the mutant's.
    pairs: FastSet<(u32, u32)>,
}

impl<'t> Product<'t> {
    pub fn new(table: &'t Table, transition: u32, steps: usize) -> Self {
        Self { table, transition, steps_left: steps, pairs: FastSet::default() }
    }

    pub fn fate(&mut self, own_target: u32, new_target: u32) -> Fate {
        let table = self.table;
        let differ =
            |one: u32, other: u32| table.colours[one as usize] != table.colours[other as usize];
        if differ(own_target, new_target) {
            return Fate::Killable;
        }
        self.pairs.clear();
        self.pairs.insert((own_target, new_target));
        let (mut next, mut fate) = (0, Fate::Equivalent);
        while let Some(&(model, mutant)) = self.pairs.get_index(next) {
            next += 1;
            let moves = table.row(model).zip(table.row(mutant));
            for (expected, own) in moves.filter(|(expected, _)| expected.is_possible()) {
                if table.is_unspecified(own) {
                    fate = Fate::Unspecified;
                    continue;
                }
                let to = if own.transition == self.transition { new_target } else { own.to };
                if own.output != expected.output || differ(expected.to, to) {
                    return Fate::Killable;
                }
                let Some(left) = self.steps_left.checked_sub(1) else { return Fate::Unknown };
                self.steps_left = left;
                // From equal states, the two part only into the first pair again.
                if expected.to != to {
                    self.pairs.insert((expected.to, to));
                }
            }
        }
        fate
    }
}
